"""Show and read, as chips in a form, what a text must and must not mention."""

from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from goldsmith_runtime.english import listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import forms_of, has_facts
from goldsmith_runtime.task_file.spec import Facts
from worlds.inputs.fields import Option

EITHER = "|"


@dataclass(frozen=True)
class Chips:
    mentions: list[Option]
    avoids: list[Option]
    key_words: list[Option]
    at_least: int


def chips(facts: Facts) -> Chips:
    groups = map(forms_of, facts.mentions)
    return Chips(
        mentions=[Option(f" {EITHER} ".join(group), listed(group, "or", most=3), selected=True) for group in groups],
        avoids=[Option(phrase, phrase, selected=True) for phrase in facts.avoids],
        key_words=[Option(word, word, selected=True) for word in facts.key_words],
        at_least=facts.at_least,
    )


def read_facts(data: QueryDict) -> dict[str, Any]:
    """Read the fields of `Facts` from a form, as arguments for it or any of its subclasses."""
    groups = [_phrases(mention.split(EITHER)) for mention in _phrases(data.getlist("mentions"))]
    key_words = _phrases(data.getlist("key_words"))
    at_least = data.get("at_least", "").strip() or "1"
    if key_words and at_least not in map(str, range(1, len(key_words) + 1)):
        raise UserError(f"The number of key words to use has to be from 1 to {len(key_words)}.")
    return {
        "mentions": [group[0] if len(group) == 1 else group for group in groups if group],
        "avoids": _phrases(data.getlist("avoids")),
        "key_words": key_words,
        "at_least": int(at_least) if key_words else 1,
    }


def read_reply_facts(data: QueryDict) -> Facts:
    facts = Facts(**read_facts(data))
    if not has_facts(facts):
        raise UserError("Name at least one thing that the reply must or must not mention.")
    return facts


def _phrases(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(phrase for text in texts if (phrase := " ".join(text.replace("\0", "").split()))))
