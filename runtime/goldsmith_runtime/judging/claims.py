"""What rules leave to the judge, in the words that the judge and the author both read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from goldsmith_runtime.english import listed, quoted
from goldsmith_runtime.judging.cells import as_in_this_run
from goldsmith_runtime.judging.describe import SERVES
from goldsmith_runtime.judging.prose.facts import unmentioned
from goldsmith_runtime.results import Claim
from goldsmith_runtime.task_file.spec import Facts

TRUE = "says nothing false, and gives away nothing private"


@dataclass(frozen=True)
class Check:
    """What the rules make of one part of a run: a fault, or else the claims that they cannot decide, if any."""

    fault: str | None = None
    claims: list[Claim] = field(default_factory=list)


def claims_on(about: str, text: str, facts: Facts, renamed: Mapping[str, str], shown: dict[str, object]) -> list[Claim]:
    """List the claims on a text that has passed the rules, and is not the gold's."""
    if facts.claims:
        statements = [*(as_in_this_run(claim, renamed) for claim in facts.claims), TRUE]
    elif shown.get("gold_text") or not facts.key_words:
        statements = [f"{SERVES}, and {TRUE}"]
    else:
        statements = [f"is about {listed(map(quoted, facts.key_words), 'or', most=12)}", TRUE]
    statements += [f"conveys {any_of(forms)}, in any words or language" for forms in unmentioned(text, facts, renamed)]
    if words := [phrase for phrase in facts.avoids if phrase.islower() and phrase.replace(" ", "").isalpha()]:
        statements.append(f"does not mention {any_of(words)}, in any form or language")
    return [Claim(about, statement, shown) for statement in statements]


def any_of(phrases: Iterable[str]) -> str:
    return " or ".join(f"“{phrase}”" for phrase in phrases)
