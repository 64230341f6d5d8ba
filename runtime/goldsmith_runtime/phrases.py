"""Decide whether a text holds a phrase, and whether two texts are the same.

Neither looks at meaning. A phrase is found only whole, so "Dan" does not find "Daniel", nor "INC_01" "INC_012".
"""

import re
import unicodedata
from functools import lru_cache

CLOSING_MARKS = " .!"
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_QUOTES = re.compile("['\"`\u00ab\u00b4\u00bb\u02bc\u2018-\u201f\u2039\u203a]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_DASH = re.compile(" ?[-\u2010-\u2015\u2212]+ ?")
_SPACED_MARK = re.compile(r" (?=[,.;:!?])|(?<=\D[,.;:!?]) ")


def tokens(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return _TOKEN.findall(_THOUSANDS.sub("", text))


@lru_cache(maxsize=1024)
def spaced(text: str) -> str:
    """Return the text's words in small letters and without accents, each with a space on both sides."""
    return f" {' '.join(tokens(text)).casefold()} "


def occurs(phrase: str, text: str) -> bool:
    """Say whether a `spaced` text holds the phrase. A phrase with no letters or digits is never found."""
    words = spaced(phrase)
    return not words.isspace() and words in text


def untypeset(text: str) -> str:
    """Remove the differences between kinds of quote and of dash, and those of spacing."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", _QUOTES.sub("'", text)))
    return _SPACED_MARK.sub("", _DASH.sub("-", " ".join(text.split())))


@lru_cache(maxsize=1024)
def plain(text: object) -> str:
    """Return a text in the form in which two that differ only in case, typography or a closing mark are equal."""
    return untypeset(_QUOTES.sub("", str(text or ""))).casefold().rstrip(CLOSING_MARKS)
