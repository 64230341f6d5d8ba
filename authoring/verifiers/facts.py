"""Show and read what a text has to say: the mentions that rules check, and the claims that a judge decides."""

from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from goldsmith_runtime.english import listed, quoted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.claims import TRUE
from goldsmith_runtime.judging.describe import SERVES, forms_of
from goldsmith_runtime.judging.prose.facts import is_fact
from goldsmith_runtime.task_file.spec import MAX_CLAIMS, Facts, TaskSpec
from worlds.inputs.fields import Option

EITHER = "|"
LONGEST_CLAIM = 1000


@dataclass(frozen=True)
class ShownFacts:
    mentions: list[Option]
    avoids: list[Option]
    by_rule: list[str]  # the mentions that are names, ids, numbers or dates
    for_judge: list[str]  # the claims, and the other mentions
    own_claims: list[str]
    has_default_claim: bool
    default_claim: str = SERVES
    standing_claim: str = TRUE


def shown_facts(facts: Facts) -> ShownFacts:
    groups = [group for group in map(forms_of, facts.mentions) if group]
    conveyed = [f"conveys {listed(map(quoted, group), 'or', most=3)}" for group in groups if not is_fact(group)]
    return ShownFacts(
        mentions=[Option(f" {EITHER} ".join(group), listed(group, "or", most=3), selected=True) for group in groups],
        avoids=[Option(phrase, phrase, selected=True) for phrase in facts.avoids],
        by_rule=[listed(group, "or", most=3) for group in groups if is_fact(group)],
        for_judge=[*(facts.claims or [SERVES]), *conveyed],
        own_claims=[claim for claim in facts.claims if claim != SERVES],
        has_default_claim=not facts.claims or SERVES in facts.claims,
    )


def read_facts(data: QueryDict, stored: object) -> dict[str, Any]:
    """Read the fields of `Facts` from a form, as arguments for it or any of its subclasses.

    The form has no box for key words, so they are taken from `stored`, which is what the form was opened on.
    """
    groups = [_phrases(mention.split(EITHER)) for mention in _phrases(data.getlist("mentions"))]
    kept = stored if isinstance(stored, Facts) and "drop_key_words" not in data else Facts()
    return {
        "mentions": [group[0] if len(group) == 1 else group for group in groups if group],
        "avoids": _phrases(data.getlist("avoids")),
        "claims": _read_claims(data),
        "key_words": kept.key_words,
        "at_least": kept.at_least,
    }


def read_reply_facts(data: QueryDict, spec: TaskSpec) -> Facts:
    facts = Facts(**read_facts(data, spec.demands.reply))
    if facts == Facts() and not spec.reply:
        raise UserError("Write a claim or a mention, since the gold has no reply to compare with.")
    return facts


def _read_claims(data: QueryDict) -> list[str]:
    own = _phrases([data.get(name, "") for name in data if name.startswith("claims.")])
    # The default claim stands by itself where there is no other. Beside others it has to be stored.
    claims = _phrases([SERVES, *own]) if own and "serves" in data else own
    if len(claims) > MAX_CLAIMS:
        raise UserError(f"A text may have up to {MAX_CLAIMS} claims. Keep those that decide whether it is right.")
    if any(len(claim) > LONGEST_CLAIM for claim in claims):
        raise UserError(f"A claim may have up to {LONGEST_CLAIM:,} characters. Say one thing in each.")
    return claims


def _phrases(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(phrase for text in texts if (phrase := " ".join(text.replace("\0", "").split()))))
