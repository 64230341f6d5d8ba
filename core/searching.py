"""Finding words in the database whatever their case and accents, alike on SQLite and PostgreSQL.

Neither database can ignore accents without an extension, and SQLite knows the case of English letters only. So a word
becomes a regular expression that lists each letter's forms.
"""

import re

from django.db.models import Q, QuerySet

from core.letters import ACCENT, LIGATURES, folded, forms_of
from core.models import User

MAX_WORDS = 10


def patterns_for(text: str) -> list[str]:
    """Gives one pattern for each word, to be used with the lookup `regex`."""
    words = folded(text).split()[:MAX_WORDS]
    return ["".join(map(_pattern, re.findall(f"{'|'.join(LIGATURES)}|.", word))) for word in words]


def people_matching(pattern: str) -> QuerySet[User]:
    return User.objects.filter(Q(name__regex=pattern) | Q(email__regex=pattern))


def _pattern(letters: str) -> str:
    if letters in LIGATURES:
        return f"(?:{''.join(map(_pattern, letters))}|[{LIGATURES[letters]}])"
    return f"[{forms_of(letters)}]{ACCENT}*" if forms_of(letters) else re.escape(letters)
