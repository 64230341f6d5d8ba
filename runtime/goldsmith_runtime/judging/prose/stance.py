"""Tell an answer from its opposite, which may use the same words."""

import re
from dataclasses import dataclass

from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.prose.dates import dates_in
from goldsmith_runtime.judging.prose.phrases import occurs, spaced
from goldsmith_runtime.judging.prose.words import NEGATION, clauses_of, content_words
from goldsmith_runtime.task_file.spec import Facts

_DENIAL = re.compile(
    r"(?:\b(?:not|never|no longer|rather than|instead of)|n't)(?: (?:currently|yet|been|be))*"
    r"(?: (?:\w+ed |belongs? )?(?:to|by|with|in|on|at))?(?: (?:an?|the))? "
)
_DOUBT = re.compile(r"(?:\b(?:not|cannot|unable to)|n't) (?:know|tell|say|determine|find out|sure|certain)\b")
# What follows the name of a field: "impact is low", "**Impact:** low".
_LABELLED = re.compile(r"\b([^\W\d_]+)\**(?: is| was| are| were|:| \|)[*\s]+(?=(.{1,80}))")
_YEAR = re.compile(r"(?<![\w$€£#.,-])(?:19|20)\d\d\b")
_CLOSED_QUESTION = re.compile(r"(?:^|[.!?,:] )(?:is|are|was|were|does|did|has|have)\b[^.!?]*\?", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"\b(?:who|whose|whom|what|which|when|where|why|how|or|tell|list)\b", re.IGNORECASE)
_COUNTING = re.compile(r"\b(?:how many|which|who|list)\b", re.IGNORECASE)
_NONE = re.compile(r"\b(?:none|no|nobody|zero)\b|(?<![\w.-])0(?!\S)|(?:\bnot|n't) any\b")
NONE_WORDS = ("No", "None", "Nobody", "Zero", "0")


@dataclass(frozen=True)
class Stance:
    """What the reply to a question is held to, beyond its facts."""

    yes: bool | None  # None if the answer is neither yes nor no
    instead: list[str]  # what the gold's reply says is so instead, which is one way to say no
    affirmed: list[list[str]]  # the forms of each fact that the gold's reply states outright
    labelled: dict[str, list[str]]  # of those, each that it gives as the value of something, by the word for that
    years: set[str]  # of the dates among them. A reply may leave a year out, but not give another

    def fault_in(self, reply: str) -> str | None:
        said = _outright(reply)
        if said is None:
            said = not _is_negative(reply) and not any(occurs(word, spaced(reply)) for word in self.instead)
        if self.yes is not None and (said != self.yes or _is_in_doubt(reply)):
            return f"does not answer {'yes' if self.yes else 'no'}"
        if denied := next((forms for forms in self.affirmed if _is_denied(forms, reply)), None):
            return f"denies {quoted(denied[0])}"
        if self.years and (years := _YEAR.findall(reply)) and not self.years & set(years):
            return f"gives the year as {years[0]}"
        given = _labels(reply, list(self.labelled.values()))
        for label, forms in self.labelled.items():
            if label in given and forms not in given[label]:
                return f"gives the {label} as {quoted(given[label][0][0])}"
        return None


def stance_of(request: str, reply: str, facts: Facts) -> Stance:
    yes, asked = _outright(reply) if facts.mentions else bare_answer(request, reply), spaced(request)
    plain = [clause for clause in clauses_of(reply) if not _is_negative(clause)]
    instead = [word for word in content_words(" ".join(plain)) if not occurs(word, asked)] if yes is False else []
    if _is_in_doubt(reply):
        yes = None
    # An answer of one word, such as "inactive", is a fact like any other.
    mentions = facts.mentions or (facts.key_words if len(facts.key_words) == 1 and yes is None else [])
    affirmed = [forms for forms in map(forms_of, mentions) if forms and not _is_denied(forms, reply)]
    labelled = {label: found[0] for label, found in _labels(reply, affirmed).items() if len(found) == 1}
    has_a_date = any(list(dates_in(" ".join(forms[:2]))) for forms in affirmed)
    return Stance(yes, instead, affirmed, labelled, set(_YEAR.findall(reply)) if has_a_date else set())


def bare_answer(request: str, reply: str) -> bool | None:
    """Return True or False if the reply is only a yes or a no, and else None. "There are none" is a no."""
    if _OPEN_QUESTION.search(request):
        is_none = len(clauses := clauses_of(reply)) == 1 and _NONE.search(clauses[0])
        return False if is_none and _COUNTING.search(request) else None
    outright = _outright(reply)
    return not _is_negative(reply) if outright is None and _CLOSED_QUESTION.search(request) else outright


def _outright(reply: str) -> bool | None:
    """Return True or False if the reply opens with a plain "yes" or "no"."""
    return {"yes": True, "no": False}.get(next(iter(clauses_of(reply)), ""))


def _is_in_doubt(reply: str) -> bool:
    return _outright(reply) is None and bool(_DOUBT.search(next(iter(clauses_of(reply)), "")))


def _labels(reply: str, facts: list[list[str]]) -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    for label, following in _LABELLED.findall(reply.casefold()):
        for forms in facts if content_words(label) else ():
            if any(spaced(following).startswith(spaced(form)) for form in forms):
                found.setdefault(label, []).append(forms)
    return found


def _is_negative(reply: str) -> bool:
    first_sentence = re.split(r"(?<=[.!?])\s", reply.strip())[0]
    return any(NEGATION.search(clause) or _NONE.search(clause) for clause in clauses_of(first_sentence))


def _is_denied(forms: list[str], reply: str) -> bool:
    """Say whether the reply mentions the fact only straight after a "not"."""
    denied = False
    for clause in clauses_of(reply):
        if any(occurs(form, spaced(clause)) for form in forms):
            following = [spaced(clause[denial.end() :]) for denial in _DENIAL.finditer(clause)]
            if not any(words.startswith(spaced(form)) for words in following for form in forms):
                return False
            denied = True
    return denied
