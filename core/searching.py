"""Finding words in the database whatever their case and accents, alike on SQLite and PostgreSQL.

Neither database can ignore accents without an extension, and SQLite knows the case of English letters only. So a word
becomes a regular expression that lists each letter's forms.
"""

from django.db.models import Q, QuerySet

from core.models import User
from goldsmith_runtime.letters import folded, pattern_of

MAX_WORDS = 10


def patterns_for(text: str) -> list[str]:
    """Return one pattern for each word, to be used with the lookup `regex`."""
    return [pattern_of(word) for word in folded(text).split()[:MAX_WORDS]]


def people_matching(pattern: str) -> QuerySet[User]:
    return User.objects.filter(Q(name__regex=pattern) | Q(email__regex=pattern))
