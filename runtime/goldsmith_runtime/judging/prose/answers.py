"""Find the value that a question asks for, and recognise a reply that is just that value.

Only a plain question with one value of the right kind in the gold's reply has one. Any doubt leaves it to the judge.
"""

import re
from dataclasses import dataclass

from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.mentions import Kind, Mention, mentions_in
from goldsmith_runtime.judging.prose.words import content_words
from goldsmith_runtime.phrases import occurs, spaced, tokens, untypeset
from goldsmith_runtime.task_file.spec import TaskSpec

_QUESTION_WORD = re.compile(r"\b(?:who|whose|whom|what|which|when|where|why|how(?: many| much)?)\b")
_MORE = re.compile(r"\b(?:also|too|plus|explain|include|if so|if not)\b|\band (?:is|are|its|their|the|tell|give|say)\b")
_CLOSED = re.compile(r"(?:^|[.!,:] )(?:is|are|was|were|does|do|did|has|have|can|will)\b(?! you\b)[^.!?]*\?\s*$")
_NEGATION = re.compile(r"\b(?:not|no|none|nobody|nothing|never|neither|cannot)\b|n.t\b")
_THERE_IS_NONE = re.compile(r"\b(?:no|none|nobody)\b|(?:\bnot|n.t) any\b")
_NONE = {"how many": ["None", "0", "Zero"], "which": ["None"], "who": ["Nobody", "No one"]}
_SENTENCE_END = re.compile(r"[.!?;]\s+\S|\n\s*\S")
_YES_OR_NO = re.compile(r"\W*(yes|no)\s*(?:[.,:;!\u2013\u2014-]|$)", re.IGNORECASE)
# Any other mark can change a value, as in "-4", "<4" and "4?".
_TELLING_MARK = re.compile(r"[^\w\s.,;:!*'()&@-]|(?<!\w)-(?=\d)")
_KINDS: dict[str, tuple[Kind, ...]] = {
    "who": ("person",),
    "whom": ("person",),
    "whose": ("person",),
    "how many": ("number",),
    "how much": ("number",),
    "when": ("date", "time"),
}


@dataclass(frozen=True)
class Value:
    """What a question asks for."""

    mentions: list[Mention]
    context: str = ""  # what may stand beside it without adding anything: a date's year, an amount's currency
    opposite: str = ""  # of a yes or a no
    year: str = ""  # of a date, unless it is this year and so goes without saying

    def is_all_of(self, reply: str) -> bool:
        """Say whether a reply gives the value and nothing else."""
        own = " ".join([self.context, *(mention.forms[0] for mention in self.mentions)])
        if self.year not in reply or any(mark not in own for mark in _TELLING_MARK.findall(untypeset(reply))):
            return False
        rest = spaced(reply)
        for mention in self.mentions:
            if not (forms := [form for form in mention.forms if occurs(form, rest)]):
                return False
            rest = rest.replace(max(map(spaced, forms), key=len), " ", 1)
        return set(rest.split()) <= {"and", "on", "at", *tokens(self.context)}


def value_asked_for(directory: Directory, task: TaskSpec, reply: str, choices: list[str]) -> Value | None:
    """`choices` are those that the gold's lookups showed, such as "on hold"."""
    request, asked = task.request, task.request.lower()
    words = _QUESTION_WORD.findall(asked)
    if len(words) > 1 or asked.count("?") > 1 or _MORE.search(asked):
        return None
    if not words:
        said = _YES_OR_NO.match(reply) if _CLOSED.search(asked) and " or " not in asked else None
        return said and Value([Mention("choice", [said[1]])], opposite="no" if said[1].lower() == "yes" else "yes")
    if words[0] in ("why", "how"):
        return None
    found = mentions_in(directory, reply) + [Mention("choice", [c]) for c in choices if occurs(c, spaced(reply))]
    new = [each for each in found if not any(occurs(form, spaced(request)) for form in each.forms)]
    if _NEGATION.search(reply.lower()):
        is_none = words[0] in _NONE and _THERE_IS_NONE.search(reply.lower()) and not _SENTENCE_END.search(reply.strip())
        return Value([Mention("choice", _NONE[words[0]])]) if is_none and not new else None
    chosen = _of_the_kind_asked(directory, words[0], new, request, reply)
    years = re.findall(r"\b(?:19|20)\d\d\b", reply) if any(each.kind == "date" for each in chosen) else []
    context = " ".join([*re.findall("[$€£%]", reply), *years])
    return Value(chosen, context, year=next((y for y in years if y != task.clock[:4]), "")) if chosen else None


def _of_the_kind_asked(directory: Directory, word: str, new: list[Mention], request: str, reply: str) -> list[Mention]:
    if kinds := _KINDS.get(word):
        chosen = [each for each in new if each.kind in kinds]
        return chosen if len(chosen) == len({each.kind for each in chosen}) else []
    if len(new) == 1:
        # In "it was mended on 3 March", the date need not be the answer.
        echoed = spaced(" ".join([request, *new[0].forms]))
        return new if all(occurs(other, echoed) for other in content_words(reply)) else []
    numbers = [each for each in new if each.kind == "id" and directory.is_record_number(each.forms[0])]
    if word != "which" or _SENTENCE_END.search(reply.strip()):
        return []
    is_counted = any(each.kind == "number" and str(len(numbers)) in each.forms for each in new)
    return numbers if is_counted or len(numbers) == len(new) else []
