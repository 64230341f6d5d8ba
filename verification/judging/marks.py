"""Marks that stand in a text where an id could not follow its record. Validation refuses a task that has one."""

import re
from collections.abc import Iterable

MARK = re.compile(r"\[(?P<kind>missing|check): (?P<about>[^\]\n]+ (?:of step|or) [^\]\n]+)\]")


def missing(table: str, column: str, maker: str) -> str:
    """Mark the id of a row that the gold has stopped making. It says enough for the id to come back with the row."""
    return f"[missing: {table} {column} of step {maker}]"


def unsure(readings: Iterable[object]) -> str:
    """Mark a value that may or may not be an id which has changed."""
    return f"[check: {' or '.join(dict.fromkeys(map(str, readings)))}]"
