"""Test a text for the names, ids, numbers and dates that it has to have, and for the phrases that it must not.

A text fails only for what it certainly lacks. Where it may say the same in another way, that is left to the judge.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from goldsmith_runtime.english import quoted
from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.prose.dates import dates_in, times_in
from goldsmith_runtime.judging.prose.words import COMMON_WORDS, numbers_in, spellings
from goldsmith_runtime.phrases import occurs, spaced, tokens, untypeset
from goldsmith_runtime.task_file.spec import Facts

_ID = re.compile(r"[A-Za-z][-_]?\d|\w@\w")
_FACT = re.compile(r"\d|@")
_OTHER_WAY_TO_A_DAY = re.compile(
    r"day\b|tomorrow|tonight|\b(?:mon|tue|wed|thu|fri|sat|sun)\b"
    r"|\d[/.]\d|\d\. |\b\d{8}\b|\d(?:st|nd|rd|th)\b|(?:st|nd|rd|th) of\b"
)
_OTHER_WAY_TO_A_TIME = re.compile(r"\d|noon|midnight|o.clock|\bpast\b|\bquarter\b")
_OTHER_WAY_TO_A_NUMBER = re.compile(
    r"\b(single|only|all|both|half|twice|pair|couple|dozen|hundred|thousand|million|minute|hour|day|week|month|year)s?\b"
)
_GROUPED_NUMBER = re.compile(r"\d+(?:[.,' ]\d+)+|\d+(?= ?[km]\b)")
_LAST_LATIN_LETTER = "\u024f"
_SHORTEST_NAME = 4
_FEWEST_DIGITS = 3


def fault_in(
    text: str | None, facts: Facts, renamed: Mapping[str, str], known: str = "", old: object = None
) -> str | None:
    """Say what is wrong with a text, in words that follow "it".

    `renamed` maps the gold's new ids to this run's. `known` is text of the task's own, which shows its language,
    and `old` is what the text was added to.
    """
    if text is None or not text.strip():
        return "is empty"
    for forms in unmentioned(text, facts, renamed):
        wanted = [renamed.get(form, form) for form in forms]
        if not wanted[0]:
            return "has to mention a record that was not added"
        if is_fact(wanted) and not _may_say_it_otherwise(text.replace(str(old or ""), ""), wanted, known):
            return f"does not mention {quoted(wanted[0])}"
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
        number = re.search(r"[1-9]\d*$", forms[0])  # as in "incident 40"
        return bool(number and re.search(rf"\b0*{number[0]}\b", text))
    figure = next((form for form in forms if re.search(r"\d", form) and not is_id(form)), None)
    if figure is None:
        return _may_name(text, forms)
    if any(dates_in(" ".join(_spellings(figure)))):
        gives_a_date = any(dates_in(text)) or re.search(r"\d{4}-\d\d-\d\d", text)
        return bool(_OTHER_WAY_TO_A_DAY.search(text.lower())) or (not gives_a_date and _may_be_translated(text, known))
    if any(times_in(figure)):  # Another time of day may be the same one in another zone.
        return bool(_OTHER_WAY_TO_A_TIME.search(text.lower())) or _may_be_translated(text, known)
    if any(_is_spelt_otherwise(figure, number) for number in _GROUPED_NUMBER.findall(untypeset(text).lower())):
        return True
    is_reworded = any(word not in known.lower() for word in _OTHER_WAY_TO_A_NUMBER.findall(text.lower()))
    # Nobody writes a long number in words.
    return is_reworded or (len(_bare_digits(figure)) < _FEWEST_DIGITS and _may_be_translated(text, known))


def _is_spelt_otherwise(figure: str, number: str) -> bool:
    """Say whether a number is the figure with other separators, rounded, or without a phone number's prefix."""
    whole, part = _bare_digits(figure), _bare_digits(number)
    return part == whole or (len(part) >= _FEWEST_DIGITS and (whole.startswith(part) or whole.endswith(part)))


def _bare_digits(number: str) -> str:
    """Return what 4,500 and 4.500 and 4.5k have in common."""
    return re.sub(r"\D", "", number).strip("0")


def _may_name(text: str, forms: list[str]) -> bool:
    """Say whether a text may have a name in another script, or with another ending."""
    if any(letter.isalpha() and letter > _LAST_LATIN_LETTER for letter in "".join(tokens(text))):
        return True
    names = (spaced(form).strip() for form in forms if len(form) >= _SHORTEST_NAME)
    return any(f" {name[: max(_SHORTEST_NAME, len(name) - 1)]}" in spaced(text) for name in names)


def _may_be_translated(text: str, known: str) -> bool:
    """Say whether a text may be in a language in which Goldsmith knows no numbers and no months."""
    words = [word for word in spaced(text).split() if word.isalpha()]
    english = sum(word in COMMON_WORDS for word in words)
    others = [word for word in words if word not in COMMON_WORDS and f" {word} " not in spaced(known)]
    return len(others) - len(numbers_in(" ".join(others))) > english
