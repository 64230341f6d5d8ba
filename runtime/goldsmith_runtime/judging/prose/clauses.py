"""Split a reply into clauses, and recognise negations."""

import re

NEGATION = re.compile(r"\b(?:not|no|nothing|never|none|neither|nor|cannot|unable|without)\b|n't\b")

_CLAUSE_END = re.compile(r"[.,!?;:\n]+(?:\s|$)|\n|\s[-–]\s|—|\s(?:but|however|although|though|so|and)\s")
# Stock phrases such as "no problem" deny nothing that was asked.
_REASSURANCE = re.compile(
    r"\bno (?:problems?|worries|issues|errors)\b"
    r"|\bno (?:further|other) (?:action|changes?)(?: (?:is|are))?(?: needed| required)?\b"
    r"|\bnothing (?:else|more)\b|\b(?:do not|don't) hesitate\b"
)


def clauses_of(text: str) -> list[str]:
    plain = _REASSURANCE.sub("", text.casefold().replace("’", "'").replace("*", ""))
    clauses = (re.sub(r"^(?:and|but|so) ", "", clause.strip()) for clause in _CLAUSE_END.split(plain))
    return [clause for clause in clauses if clause]
