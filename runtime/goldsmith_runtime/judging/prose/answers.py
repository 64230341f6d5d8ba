"""Find the value that a question asks for, and recognise a reply that is just that value.

Only a plain question with one value of the right kind in the gold's reply has one. Any doubt leaves it to the judge.
"""

import re
from dataclasses import dataclass

from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.mentions import Kind, Mention, mentions_in
from goldsmith_runtime.judging.prose.words import content_words
from goldsmith_runtime.phrases import occurs, plain, spaced, tokens, untypeset
from goldsmith_runtime.task_file.spec import TaskSpec

_QUESTION_WORD = re.compile(r"\b(?:who|whose|whom|what|which|when|where|why|how(?: many| much)?)\b")
# The last sentence of a request, if it is one question. It may follow "tell me" or a few words and a comma.
_QUESTION = re.compile(
    r"(?:^|[.!,:] )(?:(?:(?:please|can you|could you|do you) )*(?:tell me|know) |(?:to|in|at|on|by|with|for) )?"
    r"(?P<word>who|whose|whom|what|which|when|where|how many|how much"
    r"|(?P<closed>is|are|was|were|does|do|did|has|have|can|will)(?! you\b))\b"
    r"(?:(?![.!?] | and ).)*?[.?]?(?: (?:thanks|thank you|please)[.!]?)?$"
)
_MORE = re.compile(r"\b(?:also|too|plus|explain|include|list|give|show|send|summari[sz]e|if so|if not)\b")
# With any of these, a value in the gold's reply may be other than the answer.
_DOUBT = re.compile(r"\b(?:but|though|although|could|would|should|might|instead|un[a-z]+ed)\b|(?<!\w)-[$€£]?\d")
_WEEKDAY = re.compile(r"day\b|tomorrow|tonight")
_NEGATION = re.compile(r"\b(?:not|no|none|nobody|nothing|never|neither|cannot)\b|n.t\b")
_THERE_IS_NONE = re.compile(r"\b(?:no|none|nobody)\b|(?:\bnot|n.t) any\b")
_NONE = {"how many": ["None", "0", "Zero"], "which": ["None"], "who": ["Nobody", "No one"]}
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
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
            if "@" in forms[0] and plain(forms[0]) not in plain(reply):
                return False
            rest = rest.replace(max(map(spaced, forms), key=len), " ", 1)
        return set(rest.split()) <= {"and", "on", "at", "st", "nd", "rd", "th", *tokens(self.context)}


def value_asked_for(directory: Directory, task: TaskSpec, reply: str, choices: list[str]) -> Value | None:
    """`choices` are those that the gold's lookups showed, such as "on hold"."""
    request, asked = task.request, " ".join(task.request.lower().split())
    question = _QUESTION.search(asked)
    if not question or asked.count("?") > 1 or _MORE.search(asked):
        return None
    word = question["word"]
    if len(_QUESTION_WORD.findall(question[0])) > (0 if question["closed"] else 1):
        return None
    if question["closed"]:
        said = _YES_OR_NO.match(reply) if "?" in question[0] and " or " not in question[0] else None
        return said and Value([Mention("choice", [said[1]])], opposite="no" if said[1].lower() == "yes" else "yes")
    found = mentions_in(directory, reply) + [Mention("choice", [c]) for c in choices if occurs(c, spaced(reply))]
    new = [each for each in found if not any(occurs(form, spaced(request)) for form in each.forms)]
    first_sentence = _SENTENCE_END.split(reply.strip())[0]
    if _NEGATION.search(reply.lower()):
        is_none = word in _NONE and _THERE_IS_NONE.search(reply.lower()) and first_sentence == reply.strip()
        return Value([Mention("choice", _NONE[word])]) if is_none and not new else None
    chosen = _of_the_kind_asked(directory, word, new, request, reply)
    is_up_front = all(occurs(each.forms[0], spaced(first_sentence)) for each in chosen)
    if not chosen or not is_up_front or _DOUBT.search(first_sentence.lower()):
        return None
    if word == "how many" and any(each.kind == "id" for each in new):  # To list the records is to count them.
        chosen = [Mention("choice", chosen[0].forms)]
    years = re.findall(r"\b(?:19|20)\d\d\b", reply) if any(each.kind == "date" for each in chosen) else []
    context = " ".join([*re.findall("[$€£%+]", reply), *years])
    return Value(chosen, context, year=next((year for year in years if year != task.clock[:4]), ""))


def _of_the_kind_asked(directory: Directory, word: str, new: list[Mention], request: str, reply: str) -> list[Mention]:
    if kinds := _KINDS.get(word):
        chosen = [each for each in new if each.kind in kinds]
        is_one_of_each = len(chosen) == len({each.kind for each in chosen})
        return chosen if is_one_of_each and all(_is_whole(each, chosen, reply) for each in chosen) else []
    if len(new) == 1:
        # In "it was mended on 3 March", the date need not be the answer.
        echoed = spaced(" ".join([request, *new[0].forms]))
        return new if all(occurs(other, echoed) for other in content_words(reply)) else []
    numbers = [each for each in new if each.kind == "id" and directory.is_record_number(each.forms[0])]
    is_counted = any(each.kind == "number" and str(len(numbers)) in each.forms for each in new)
    is_a_list = occurs(" ".join(each.forms[0] for each in numbers), spaced(reply).replace(" and ", " "))
    return numbers if word == "which" and (is_counted or (is_a_list and len(numbers) == len(new))) else []


def _is_whole(mention: Mention, chosen: list[Mention], reply: str) -> bool:
    """Say whether a mention is a value by itself, as the 4 of "Pier 4" and the March of "5 and 6 March" are not."""
    if mention.kind == "number":
        return not re.search(rf"[\w,] [A-Z]\w* {re.escape(mention.forms[0])}\b", reply)
    if mention.kind == "time":
        return len(chosen) > 1 or not _WEEKDAY.search(reply.lower())
    return mention.kind != "date" or not mention.forms[0].isalpha()
