"""Takes case and accents off letters, for searches."""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

LAST_LETTER = 0x1FFF  # Latin, Greek, Cyrillic, Armenian and Georgian letters, with their extensions, lie below it.
ACCENT = "[\u0300-\u036f]"  # Some text keeps accents apart from their letters, as a Mac's file names do.
LIGATURES = {"ss": "ßẞ", "ae": "æÆ", "oe": "œŒ"}
_SPELT_OUT = {ligature: letters for letters, ligatures in LIGATURES.items() for ligature in ligatures}


def folded(text: str) -> str:
    """Return "dvorak" for "Dvořák", and "strasse" for "Straße"."""
    if text.isascii():
        return text.lower()
    return "".join(map(_plain, re.sub(ACCENT, "", unicodedata.normalize("NFC", text))))


def pattern_of(word: str) -> str:
    """Write a regular expression for every way to write a folded word. Python and PostgreSQL read it alike."""
    return "".join(map(_pattern, re.findall(f"{'|'.join(LIGATURES)}|.", word)))


def _pattern(letters: str) -> str:
    if letters in LIGATURES:
        return f"(?:{''.join(map(_pattern, letters))}|[{LIGATURES[letters]}])"
    return f"[{_forms()[letters]}]{ACCENT}*" if letters in _forms() else re.escape(letters)


@lru_cache(maxsize=4096)
def _plain(letter: str) -> str:
    """Return the plain letter. It is found by its Unicode name, since normalising cannot take apart one such as ø."""
    if letter in _SPELT_OUT:
        return _SPELT_OUT[letter]
    name = unicodedata.name(letter, "")
    if " LETTER " in name and " WITH " in name:
        try:
            return _plain(unicodedata.lookup(name.partition(" WITH ")[0]))
        except KeyError:
            return letter
    return (letter.upper() if len(letter.upper()) == 1 else letter).lower()


@cache
def _forms() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(LAST_LETTER))):
        forms[_plain(letter)] += letter
    return dict(forms)
