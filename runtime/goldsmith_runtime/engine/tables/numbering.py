"""Ids and numbers for new rows. Each goes on from the highest that the table holds, whatever its prefix."""

import apsw

from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.sql import quoted


def number_in(column: str) -> str:
    """Write sQL for the digits that a column ends in. Every image has an index on it, so the highest costs no scan."""
    name = quoted(column)
    return f"CAST(substr({name}, length(rtrim({name}, '0123456789')) + 1) AS INTEGER)"


def next_ids(db: apsw.Connection, table: Table) -> Row:
    """Return a new row's value for each column that has a pattern."""
    numbers: dict[str, int] = {}
    values = {}
    for column in table.columns.values():
        if column.pattern:
            counted = column.numbered_by or column.name
            if counted not in numbers:
                highest = db.execute(f"SELECT max({number_in(counted)}) FROM {quoted(table.name)}").get
                numbers[counted] = (highest or 0) + 1
            values[column.name] = column.pattern.format(numbers[counted])
    return values
