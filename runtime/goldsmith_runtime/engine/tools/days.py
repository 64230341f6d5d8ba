"""Finds where a tool's SQL compares the clock with a date, which has to be done in whole days."""

import re
from collections.abc import Mapping

from goldsmith_runtime.engine.definition import Table

_OPERATOR = r"\s*(?:[<>!=]=|<>|[<>=]|\bIS(?:\s+NOT)?\b)\s*"
_COLUMN = r"""(?:(?P<owner>\$?\w+)\.)?"?(?P<column>\w+)"?"""
_LOOKUP = r"""\(SELECT "?(?P<column>\w+)"? FROM "?(?P<owner>\w+)"? WHERE [^()]*\)"""
_BEFORE = [re.compile(rf"(?<![\w:$.]){side}{_OPERATOR}\Z", re.IGNORECASE) for side in (_COLUMN, _LOOKUP)]
_AFTER = [re.compile(rf"{_OPERATOR}{side}(?![\w(.]|\s*\|\|)", re.IGNORECASE) for side in (_COLUMN, _LOOKUP)]
_REACH = 500  # characters


def is_compared_with_date(now: re.Match[str], own: Table, tables: Mapping[str, Table]) -> bool:
    """Say whether the other side of this `$now` is a column that holds dates with no time of day."""
    sides = [pattern.search(now.string, max(0, now.start() - _REACH), now.start()) for pattern in _BEFORE]
    sides += [pattern.match(now.string, now.end()) for pattern in _AFTER]
    for side in filter(None, sides):
        named = own if side["owner"] in ("$old", "$new") else tables.get(side["owner"])
        holders = [table for table in ([named] if named else tables.values()) if side["column"] in table.columns]
        if holders and all(table.columns[side["column"]].date_only for table in holders):
            return True
    return False
