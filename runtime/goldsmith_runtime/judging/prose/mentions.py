"""Extract the names, numbers and dates that a text mentions, and pick those that a question asks for."""

import re
from dataclasses import dataclass, field

from goldsmith_runtime.judging.prose.dates import dates_in, months_in, times_in
from goldsmith_runtime.judging.prose.directory import Directory
from goldsmith_runtime.judging.prose.phrases import occurs, spaced
from goldsmith_runtime.judging.prose.words import codes_in, names_in, numbers_in, quotations_in, spellings, without

MAX_NAMESAKES = 6

# A capital in the middle of a sentence marks a place, a product or a term, which has no synonym.
_TERM = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}\b(?<!day)")
_FIRST_NAME = re.compile(r"(?<=[\w,] )([^\W\d_]+)(?![\w@]| [A-Z])|^([^\W\d_]+),")

_QUESTION_WORD = re.compile(r"\b(?:who|whose|whom|what|which|when|where|why|how(?: many| much)?)\b", re.IGNORECASE)
_MORE = re.compile(r"\b(?:and|also|too|with|plus|tell|list|give|include|say|show)\b", re.IGNORECASE)
_ABOUT_TIME = re.compile(
    r"\b(?:dates?|days?|times?|months?|years?|period|hours?|deadline|due|slots?|start\w*|ends?|expir\w+|birth\w*"
    r"|schedule\w*|calendar|agenda|next|last|latest|earliest)\b",
    re.IGNORECASE,
)


@dataclass
class Reading:
    """The facts extracted from a text. `rest` is the text without them."""

    rest: str
    mentions: list[list[str]] = field(default_factory=list)
    avoids: list[str] = field(default_factory=list)
    moments: set[str] = field(default_factory=set)  # the mentions that are dates, years or times, by their first form
    people: set[str] = field(default_factory=set)  # the mentions that are people, by their first form

    def take(self, phrase: str, forms: list[str]) -> None:
        """Move a phrase from `rest` to the mentions, under all its forms."""
        self.rest = without(self.rest, phrase)
        if not any(forms[0] in known for known in self.mentions):
            self.mentions.append(list(dict.fromkeys(forms)))


def read(directory: Directory, told: str, text: str, old: str) -> Reading:
    """Extract a text's facts. `told` is all that the user says, and `old` is the text that this one adds to."""
    reading = Reading(text)
    for quotation in quotations_in(told):
        for clause in re.split(r"(?<=\w)[.,:;!?]\s+", quotation.rstrip(".,!?")) if quotation in text else ():
            reading.take(clause, [clause])
    if names_in(text):
        for name in directory.records_in(text):
            if name in reading.rest:
                reading.take(name, [name])
    _read_moments(reading, f"{text} {old}")
    _read_people(directory, reading, f"{text} {old}")
    for code in codes_in(reading.rest):
        reading.take(code, [*spellings(code), *directory.other_ids(code)])
    for word, number in numbers_in(reading.rest):
        # "One" is as often a pronoun as a count.
        if number != 1:
            reading.take(word, [word.capitalize(), str(number)])
    for forms in months_in(reading.rest):
        reading.take(forms[0], forms)
    for name in names_in(reading.rest):
        if name in told and not text.istitle():
            reading.take(name, [name])
    terms = set() if text.istitle() else set(_TERM.findall(text)) & set(_TERM.findall(told))
    for term in sorted(terms):
        if _has_word(reading.rest, term):
            reading.take(term, [term])
    return reading


def _read_people(directory: Directory, reading: Reading, whole: str) -> None:
    people = directory.people_near(reading.rest)
    for key, name in people:
        if not _has_word(reading.rest, name):
            continue
        parts = [name.split()[0], name.split()[-1]]
        namesakes = [other for _, other in people if other not in whole and set(other.split()) & set(parts)]
        others = spaced(without(whole, name))
        # Half a name will do, unless it could as well be someone else's, or is there anyway in an address.
        short = [part for part in parts if len(namesakes) <= MAX_NAMESAKES and not occurs(part, others)]
        reading.take(name, [name, *short])
        reading.people.add(name)
        reading.rest = without(reading.rest, key)
        reading.avoids += [other for other in namesakes if short and other not in reading.avoids]
    for _, name in people:
        first = name.split()[0]
        # At the start of a sentence, "Will" or "Mark" is more likely a verb.
        if first in {inner or opening for inner, opening in _FIRST_NAME.findall(reading.rest)}:
            reading.take(first, [first])
            reading.people.add(first)


def _read_moments(reading: Reading, whole: str) -> None:
    if not re.search(r"\d", reading.rest):
        return
    dates = list(dates_in(reading.rest))
    for forms in dates:
        reading.take(forms[0], forms)
    reading.moments.update(forms[0] for forms in dates)
    reading.moments.update(re.findall(r"\b(?:19|20)\d\d\b" if dates else r"\d{4}-\d\d-\d\d", reading.rest))
    for forms, evening in list(times_in(reading.rest)):
        reading.take(forms[0], forms)
        reading.moments.add(forms[0])
        reading.avoids += [phrase for phrase in evening if not occurs(phrase, spaced(whole))]


def _has_word(text: str, phrase: str) -> bool:
    return phrase in text and without(text, phrase) != text


def asked_for(request: str, facts: list[list[str]], reading: Reading) -> list[list[str]]:
    """Return the facts of the kind asked for, if the request is one plain question. Otherwise return them all."""
    words = _QUESTION_WORD.findall(request)
    if len(words) != 1 or request.count("?") != 1 or _MORE.search(request):
        return facts
    timeless = [forms for forms in facts if forms[0] not in reading.moments]
    match words[0].lower():
        case "how many" | "how much":
            chosen = [forms for forms in timeless if any(re.fullmatch(r"[\d.,]+", form) for form in forms)]
        case "who" | "whose" | "whom" if people := [forms for forms in facts if forms[0] in reading.people]:
            # A team may be part of the answer too.
            chosen = [forms for forms in timeless if forms in people or not any(map(str.isdecimal, forms))]
        case "who" | "whose" | "whom" | "what" | "which" | "where" if not _ABOUT_TIME.search(request):
            chosen = timeless
        case _:
            chosen = facts
    return chosen or facts
