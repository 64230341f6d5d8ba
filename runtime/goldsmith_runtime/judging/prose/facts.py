"""Test a text for the names, ids, numbers and dates that it has to have, and for the phrases that it must not.

A text fails only for what it certainly lacks. Where it may say the same in another way, that is left to the judge.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.prose.dates import dates_in, times_in
from goldsmith_runtime.judging.prose.words import numbers_in, spellings
from goldsmith_runtime.phrases import occurs, spaced, tokens
from goldsmith_runtime.task_file.spec import Facts

_ID = re.compile(r"[A-Za-z][-_]?\d|\w@\w")
_FACT = re.compile(r"\d|@")
# Words that are in most English sentences, and in none of the languages near it.
_ENGLISH = re.compile(r" (?:the|and|are|has|have|with|there|it|not|this|that|they|you|be|been|from|which|some) ")
_OTHER_WAY_TO_A_DAY = re.compile(
    r"day\b|tomorrow|tonight|\b(?:mon|tue|wed|thu|fri|sat|sun)\b|\d[/.]\d|\d(?:st|nd|rd|th)\b"
)
_OTHER_WAY_TO_A_TIME = re.compile(r"\d|noon|midnight|o.clock|\bpast\b|\bquarter\b")
_OTHER_WAY_TO_A_NUMBER = re.compile(
    r"\d[., ]\d{3}\b|\d,\d\d?\b|\d ?[km]\b|\b(?:single|only|both|twice|pair|couple|dozen|hundred|thousand|million)\b"
)


def fault_in(text: str | None, facts: Facts, renamed: Mapping[str, str], known: str = "") -> str | None:
    """Say what is wrong with a text, in words that follow "it".

    `renamed` maps the gold's new ids to this run's. `known` is text of the task's own, which shows its language.
    """
    if text is None or not text.strip():
        return "is empty"
    for forms in unmentioned(text, facts, renamed):
        if is_fact(forms) and not _may_say_it_otherwise(text, forms, known):
            wanted = renamed.get(forms[0], forms[0])
            return f"does not mention {quoted(wanted)}" if wanted else "has to mention a record that was not added"
    words = spaced(text)
    barred = next((phrase for phrase in facts.avoids if occurs(renamed.get(phrase, phrase), words)), None)
    return None if barred is None else f"mentions {quoted(barred)}"


def unmentioned(text: str, facts: Facts, renamed: Mapping[str, str]) -> Iterator[list[str]]:
    """Yield the forms of each mention that the text does not spell out."""
    for forms in filter(None, map(forms_of, facts.mentions)):
        spelt = (spelling for form in forms for spelling in _spellings(renamed.get(form, form)))
        if not any(occurs(spelling, spaced(text)) for spelling in spelt):
            yield forms


def is_fact(forms: list[str]) -> bool:
    """Say whether a mention is a name, an id, a number or a date. Any other word has synonyms."""
    return all(_FACT.search(form) or not form.islower() for form in forms)


def is_id(phrase: str) -> bool:
    return " " not in phrase and bool(_ID.search(phrase))


@lru_cache(maxsize=1024)
def _spellings(form: str) -> list[str]:
    moments = (forms for forms in [*dates_in(form), *times_in(form)] if forms[0] == form)
    return [form, *spellings(form), *next(moments, [])]


def _may_say_it_otherwise(text: str, forms: list[str], known: str) -> bool:
    if is_id(forms[0]):
        return False
    figure = next((form for form in forms if re.search(r"\d", form) and not is_id(form)), None)
    if figure is None:
        return _may_be_translated([word for word in tokens(text) if not word.istitle()], known)
    if _may_be_translated(tokens(text), known):
        return True
    if any(dates_in(" ".join(_spellings(figure)))):
        return not any(dates_in(text)) and bool(_OTHER_WAY_TO_A_DAY.search(text.lower()))
    # Another time of day may be the same one in another zone.
    return bool((_OTHER_WAY_TO_A_TIME if any(times_in(figure)) else _OTHER_WAY_TO_A_NUMBER).search(text.lower()))


def _may_be_translated(words: list[str], known: str) -> bool:
    """Say whether words may be in another language than the task, where a number or a name is spelt otherwise."""
    if _ENGLISH.search(spaced(" ".join(words))):
        return False
    return any(word.isalpha() and not occurs(word, spaced(known)) and not numbers_in(word) for word in words)
