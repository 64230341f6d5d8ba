"""Finding words in the database whatever their case and accents, alike on SQLite and PostgreSQL.

Neither database can ignore accents without an extension, and SQLite knows the case of English letters only. So a word
becomes a regular expression that lists each letter's forms.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from django.db.models import Q, QuerySet

from core.models import User

MAX_WORDS = 10
LAST_LETTER = 0x1FFF  # Latin, Greek, Cyrillic, Armenian and Georgian letters, with their extensions, lie below it.
ACCENTS = "[\u0300-\u036f]*"  # For text that keeps them apart from their letters, as a Mac's file names do.
LIGATURES = {"ss": "ßẞ", "ae": "æÆ", "oe": "œŒ"}


def patterns_for(text: str) -> list[str]:
    """Gives one pattern for each word, to be used with the lookup `regex`."""
    for letters, ligatures in LIGATURES.items():
        text = re.sub(f"[{ligatures}]", letters, text)
    words = ("".join(map(_plain, word)) for word in unicodedata.normalize("NFC", text).split()[:MAX_WORDS])
    return ["".join(map(_pattern, re.findall(f"{'|'.join(LIGATURES)}|.", word))) for word in words]


def people_matching(pattern: str) -> QuerySet[User]:
    return User.objects.filter(Q(name__regex=pattern) | Q(email__regex=pattern))


def _pattern(letters: str) -> str:
    if letters in LIGATURES:
        return f"(?:{''.join(map(_pattern, letters))}|[{LIGATURES[letters]}])"
    return f"[{_forms()[letters]}]{ACCENTS}" if letters in _forms() else re.escape(letters)


def _plain(letter: str) -> str:
    """Unicode names a letter with an accent after the plain one, also where it cannot take them apart, as with ø."""
    name = unicodedata.name(letter, "")
    if " LETTER " in name and " WITH " in name:
        try:
            letter = unicodedata.lookup(name.partition(" WITH ")[0])
        except KeyError:
            return letter
    return (letter.upper() if len(letter.upper()) == 1 else letter).lower()


@cache
def _forms() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, range(LAST_LETTER))):
        forms[_plain(letter)] += letter
    return dict(forms)
