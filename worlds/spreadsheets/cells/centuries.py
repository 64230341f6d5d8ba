"""Chooses the century of a two-digit year by its column, since a birth lies in the past and a deadline ahead."""

import re
from datetime import date

from goldsmith_runtime.engine.definition import Column

CENTURIES = ("1900", "2000")
_BIRTH = re.compile(r"birth|\b(born|dob)\b")
_AHEAD = re.compile(r"\b(ends?|due|until|deadline|valid to|expir\w*|renew\w*|matur\w*|next)\b")


def century_of(year: int, column: Column) -> str | None:
    """Return the century of a year from 0 to 99, or None if the column could mean either."""
    words = f"{column.name} {column.label}".lower().replace("_", " ")
    if _BIRTH.search(words):
        return "2000" if 2000 + year <= date.today().year else "1900"
    if year < 30:
        return "2000"
    if _AHEAD.search(words):
        return "2000" if year < 70 else None
    return None if year < 70 else "1900"
