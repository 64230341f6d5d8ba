"""Rows out of SQLite and into it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from django.db import connection, transaction

from goldsmith.backup.file import Binary
from goldsmith.backup.schema import Shape

quote = connection.ops.quote_name


@contextmanager
def snapshot() -> Iterator[None]:
    """Read from one instant without holding anyone up. Django's own transactions would take the write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()


def keep(tables: Iterable[str]) -> None:
    """Do nothing, since on SQLite a snapshot outlasts even a migration."""


def rows(shape: Shape) -> Generator[list[object], None, None]:
    query = f"SELECT {', '.join(map(quote, shape.columns))} FROM {quote(shape.name)} ORDER BY 1"
    changes: dict[int, Callable[[Any], str]] = {}
    for place, (field, kind) in enumerate(zip(shape.fields, shape.columns.values(), strict=True)):
        if kind == "instant":
            changes[place] = lambda instant: instant.replace(tzinfo=UTC).isoformat()
        elif kind == "decimal":
            changes[place] = _with_places(field.decimal_places)  # type: ignore[attr-defined]
    with connection.wrap_database_errors:
        for found in connection.connection.execute(query):
            row = list(found)
            for place, change in changes.items():
                if row[place] is not None:
                    row[place] = change(row[place])
            yield row


def last_id(shape: Shape) -> int | None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s AND seq", [shape.name])
        last: int | None = cursor.fetchone()[0]
    return last


@contextmanager
def rebuilding() -> Iterator[None]:
    """Open one transaction for migrations. They need references unchecked, which can be set only outside it."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def drop(tables: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"DROP TABLE IF EXISTS {quote(table)}")


def settle() -> None:
    """Do nothing, since on SQLite each migration checks the references as it ends."""


def insert(shape: Shape, new_rows: Iterable[list[Any]]) -> int:
    """Insert the rows, and return how many values had to be altered to fit, which on SQLite is none."""
    columns = list(shape.columns.items())
    marks = ["zeroblob(?)" if kind == "binary" else "?" for _, kind in columns]
    into = f"INSERT INTO {quote(shape.name)} ({', '.join(map(quote, shape.columns))})"
    instants = [place for place, (_, kind) in enumerate(columns) if kind == "instant"]
    binaries = [place for place, (_, kind) in enumerate(columns) if kind == "binary"]
    with connection.wrap_database_errors:
        for row in new_rows:
            for place in instants:
                if row[place] is not None:  # As Django writes it, since SQLite compares the text.
                    row[place] = str(datetime.fromisoformat(row[place]).astimezone(UTC).replace(tzinfo=None))
            contents: dict[str, Binary] = {}
            for place in binaries:
                marks[place] = "?" if row[place] is None else "zeroblob(?)"
                if row[place] is not None:
                    contents[columns[place][0]], row[place] = row[place], row[place].size
            rowid = connection.connection.execute(f"{into} VALUES ({', '.join(marks)})", row).lastrowid
            for column, content in contents.items():
                with connection.connection.blobopen(shape.name, column, rowid) as blob:
                    for piece in content.pieces:
                        blob.write(piece)
    return 0


def count_on_from(shape: Shape, last: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [shape.name])
        cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [shape.name, last])


def _with_places(places: int) -> Callable[[float], str]:
    return lambda number: f"{Decimal(repr(number)):.{places}f}"
