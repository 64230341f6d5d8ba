"""Marks that stand in a text where a value could not follow its record. Validation refuses a task that has one."""

import re
from collections.abc import Iterable

# No keyboard has these brackets, so an author's own text is not taken for a mark.
MARK = re.compile(r"⟦(?P<kind>missing|check): (?P<about>[^⟧]+)⟧")
MISSING = re.compile(r"⟦missing: [^⟧]+, ref (?P<step>[^⟧]+?)(?:\.[0-9]+)?⟧")


def missing(table: str, column: str, maker: str) -> str:
    """Mark the id of a row that the gold has stopped making.

    The id comes back with the row, by way of `maker`. That is a step's id, and for its second row such as "s1.2".
    """
    return f"⟦missing: {table} {column}, ref {maker}⟧"


def unsure(readings: Iterable[object]) -> str:
    """Mark a value that may or may not be an id which has changed."""
    return f"⟦check: {' or '.join(dict.fromkeys(map(str, readings)))}⟧"
