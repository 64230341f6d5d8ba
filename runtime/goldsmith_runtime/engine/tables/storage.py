"""Plain reads and writes of a world's tables, and the ids of new rows."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import apsw

from goldsmith_runtime.engine.definition import Row, SqlValue, Table
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.values import BadValue, key_values, row_of

# A row's rowid is its place in the seed's order. It is the same in every image of that seed.
Placed = dict[int, Row]
Selection = dict[str, Placed]  # by table


def select(db: apsw.Connection, table: Table, condition: str = "1", parameters: Sequence[SqlValue] = ()) -> Placed:
    found = db.execute(f"SELECT rowid, * FROM {quoted(table.name)} WHERE {condition}", parameters)
    return {values[0]: row_of(table, values[1:]) for values in found}


def holding(db: apsw.Connection, table: Table, column: str, values: Collection[object]) -> Placed:
    """Select the rows whose column has one of the values."""
    return (
        select(db, table, f"{quoted(column)} IN (SELECT value FROM json_each(?))", [as_list(values)]) if values else {}
    )


def with_key(db: apsw.Connection, table: Table, key: str) -> Placed:
    """Select the row with that key, or nothing."""
    try:
        values = key_values(table, key)
    except BadValue:
        return {}
    return select(db, table, " AND ".join(f"{quoted(name)} = ?" for name in values), list(values.values()))


def insert(db: apsw.Connection, table: Table, rows: Iterable[tuple[int | None, Iterable[SqlValue]]]) -> None:
    """Write each row's values at its place, or at the end if its place is None."""
    db.executemany(insert_sql(table.name, ("rowid", *table.columns)), ((place, *values) for place, values in rows))


def delete(db: apsw.Connection, table: Table, places: Collection[int]) -> None:
    if places:
        db.execute(
            f"DELETE FROM {quoted(table.name)} WHERE rowid IN (SELECT value FROM json_each(?))", [as_list(places)]
        )


@lru_cache(maxsize=1024)
def insert_sql(table: str, columns: tuple[str, ...]) -> str:
    if not columns:
        return f"INSERT INTO {quoted(table)} DEFAULT VALUES"
    return f"INSERT INTO {quoted(table)} ({', '.join(map(quoted, columns))}) VALUES ({', '.join('?' * len(columns))})"


@lru_cache(maxsize=1024)
def update_sql(table: str, columns: tuple[str, ...], condition: str) -> str:
    return f"UPDATE {quoted(table)} SET {', '.join(f'{quoted(name)} = ?' for name in columns)} WHERE {condition}"


def as_list(values: Iterable[object]) -> str:
    """Write any number of values as one parameter, for json_each."""
    return json.dumps(list(values))


@contextmanager
def unchecked(db: apsw.Connection) -> Iterator[None]:
    """Let in dangling references and values outside the choices, which published seeds have."""
    enforced = db.config(apsw.SQLITE_DBCONFIG_ENABLE_FKEY, -1)
    db.config(apsw.SQLITE_DBCONFIG_ENABLE_FKEY, 0)
    db.pragma("ignore_check_constraints", True)
    try:
        yield
    finally:
        db.pragma("ignore_check_constraints", False)
        db.config(apsw.SQLITE_DBCONFIG_ENABLE_FKEY, enforced)


def number_in(column: str) -> str:
    """Write SQL for the digits that a column ends in. Every image has an index on it, so the highest costs no scan."""
    name = quoted(column)
    return f"CAST(substr({name}, length(rtrim({name}, '0123456789')) + 1) AS INTEGER)"


def next_ids(db: apsw.Connection, table: Table) -> Row:
    """Return a new row's value for each column that has a pattern: one above the highest, whatever its prefix."""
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
