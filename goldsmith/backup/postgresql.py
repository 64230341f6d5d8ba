"""Rows out of PostgreSQL and into it."""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC
from typing import Any

from django.db import connection, transaction

from goldsmith.backup.file import PIECE, Binary
from goldsmith.backup.schema import Shape

quote = connection.ops.quote_name

# In JSON text: any escape, so that the second backslash of a pair starts none. The group is one that jsonb refuses.
JSON_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f]..)|.)", re.IGNORECASE)
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
NO_TIME_LIMITS = "SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"


@contextmanager
def snapshot() -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute(NO_TIME_LIMITS)
        yield


def keep(tables: Iterable[str]) -> None:
    """Lock the tables against migrations, and nothing else. A rewritten table would look empty to the snapshot."""
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"LOCK TABLE {quote(table)} IN ACCESS SHARE MODE")


def rows(shape: Shape) -> Generator[list[object], None, None]:
    import psycopg

    kinds = list(shape.columns.values())
    chosen = [quote(name) + ("::text" if kind in ("json", "decimal") else "") for name, kind in shape.columns.items()]
    query = f"SELECT {', '.join(chosen)} FROM {quote(shape.name)} ORDER BY 1"
    # One row at a time, since a batch of blobs could be of any size.
    cursor = psycopg.Cursor(connection.connection)
    with connection.wrap_database_errors, closing(cursor.stream(query.encode(), binary=True)) as stream:  # type: ignore[type-var]
        for found in stream:
            row = list(found)
            for place, kind in enumerate(kinds):
                if kind == "instant" and row[place] is not None:
                    row[place] = row[place].astimezone(UTC).isoformat()
                elif kind == "uuid" and row[place] is not None:
                    row[place] = row[place].hex  # as SQLite holds it
                elif kind == "json" and row[place] is not None:
                    row[place] = json.dumps(json.loads(row[place]))  # As Django writes it: SQLite compares the text.
            yield row


def last_id(shape: Shape) -> int | None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [quote(shape.name), shape.key])
        last: int | None = cursor.fetchone()[0]
    return last


@contextmanager
def rebuilding() -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(NO_TIME_LIMITS)
        cursor.execute("SET LOCAL lock_timeout = '60s'")  # Another program, such as pg_dump, may be reading a table.
        yield


def drop(tables: Iterable[str]) -> None:
    """Drop the tables without CASCADE, so that someone's own view of one stops the restore and is not lost."""
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {', '.join(map(quote, tables))}")


def settle() -> None:
    """Run the deferred checks of references, since a table cannot be altered while any are pending."""
    connection.check_constraints()


def insert(shape: Shape, new_rows: Iterable[list[Any]]) -> int:
    """Insert the rows, and return how many values had to be altered to fit."""
    kinds, altered, waiting = list(shape.columns.values()), 0, bytearray()
    statement = f"COPY {quote(shape.name)} ({', '.join(map(quote, shape.columns))}) FROM STDIN"
    with connection.wrap_database_errors, connection.connection.cursor().copy(statement) as copy:
        for row in new_rows:
            for kind, value in zip(kinds, row, strict=True):
                if value is None:
                    waiting += rb"\N"
                elif isinstance(value, Binary):
                    waiting += rb"\\x"
                    for piece in value.pieces:
                        copy.write(bytes(waiting))
                        waiting[:] = piece.hex().encode()
                elif isinstance(value, str):
                    text = _storable(value, kind)
                    altered += text != value
                    waiting += _escaped(text)
                else:
                    waiting += str(value).encode()
                waiting += b"\t"
            waiting[-1:] = b"\n"
            if len(waiting) >= PIECE:
                copy.write(bytes(waiting))
                waiting.clear()
        copy.write(bytes(waiting))
    return altered


def count_on_from(shape: Shape, last: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [quote(shape.name), shape.key, last])


def _storable(text: str, kind: str) -> str:
    """Replace what SQLite can hold and PostgreSQL cannot: a NUL, and in JSON half of a surrogate pair."""
    if kind == "json" and "\\u" in text:
        return JSON_ESCAPE.sub(lambda escape: REPLACEMENT if escape[1] else escape[0], text)
    return text.replace("\0", REPLACEMENT)


def _escaped(text: str) -> bytes:
    return text.encode().replace(b"\\", rb"\\").replace(b"\t", rb"\t").replace(b"\n", rb"\n").replace(b"\r", rb"\r")
