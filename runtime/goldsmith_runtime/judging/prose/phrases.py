"""Decide whether a text mentions a phrase.

Case, accents and punctuation never matter. A word in small letters matches in any form ("escalated" finds
"escalation"). A name, a number or an id matches only whole, so "Dan" does not find "Daniel", nor "INC_01" "INC_012".
"""

import re
import unicodedata
from functools import lru_cache

from goldsmith_runtime.judging.values import sql_like, sql_value

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_LONG_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ements?|ments?|ions?|ings|ie[sd]|ees?|ers?|ly|al|e|y)$")
_SHORT_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<![su])s)$")
_DOUBLED = re.compile(r"(?<=\w\w)([bgmnprt])\1$")
_EDGE = "[^a-z0-9]"
_NUMBER_EDGE = "[^a-z0-9.,]"
# A stem this long is seldom the middle of an unrelated word, so SQL can look for it with a plain LIKE.
_DISTINCT_STEM = 5


def tokens(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _TOKEN.findall(_THOUSANDS.sub("", text))


@lru_cache(maxsize=256)
def spaced(text: str) -> str:
    """Return the text's words in small letters, each with a space on both sides."""
    return f" {' '.join(tokens(text)).casefold()} "


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    shortest = min(_LONG_ENDING.sub("", word), _SHORT_ENDING.sub("", word), key=len)
    return _DOUBLED.sub(r"\1", shortest)


def _inflects(word: str) -> bool:
    return word.islower() and len(word) > 3


@lru_cache(maxsize=8192)
def _needles(phrase: str) -> tuple[str, ...]:
    return tuple(f" {stem(word.casefold())}" if _inflects(word) else f" {word.casefold()} " for word in tokens(phrase))


def occurs(phrase: str, text: str) -> bool:
    """Say whether a `spaced` text mentions the phrase. A phrase with no letters or digits is never found."""
    needles = _needles(phrase)
    start = text.find(needles[0]) if needles else -1
    while start >= 0:
        position = start
        for needle in needles[1:]:
            position = text.find(" ", position + 1)
            if not text.startswith(needle, position):
                break
        else:
            return True
        start = text.find(needles[0], start + 1)
    return False


def occurs_sql(name: str, phrase: str) -> str:
    """Write `occurs` as SQL that any SQLite runs. It is stricter about spelling inside a phrase of several words."""
    text = re.sub(r"^[\W_]+|[\W_]+$", "", phrase)
    if not text:
        return "FALSE"
    padded = f"' ' || lower({name}) || ' '"
    if text[0].isdigit() and _TOKEN.fullmatch(text):
        # A full stop or a comma ends a number only if no digit follows, or 2 would be found in 2.5.
        tests = (f"{padded} GLOB '*{_NUMBER_EDGE}{text}{end}*'" for end in ("[^0-9.,]", "[.,][^0-9]"))
        return f"({' OR '.join(tests)})"
    last = re.search(r"[^\W\d_]*$", text)
    ending = "[^0-9]" if text[-1].isdigit() else _EDGE  # as in "March 12th"
    if last and _inflects(last[0]):
        text, ending = text[: last.start()] + stem(last[0]), ""
    pattern = "".join(map(_glob_letter, " ".join(text.split())))
    return f"{padded} GLOB {sql_value(f'*{_EDGE}{pattern}{ending}*')}"


def key_word_sql(name: str, word: str) -> str:
    if word.isascii() and word.isalpha() and _inflects(word) and len(stem(word)) >= _DISTINCT_STEM:
        return sql_like(name, stem(word))
    return occurs_sql(name, word)


def _glob_letter(letter: str) -> str:
    if letter in "*?[":
        return f"[{letter}]"
    # SQLite's lower() knows only ASCII.
    return letter.lower() if letter.isascii() else f"[{letter.lower()}{letter.upper()}]"
