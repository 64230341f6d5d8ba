"""Reading a whole backup through, before anything is changed for it."""

from collections.abc import Iterator
from typing import IO, Any

from goldsmith.backup.file import Binary, Damaged, Reader, Table
from goldsmith.backup.schema import LEFT_OUT, known_migrations, shapes_after
from goldsmith.backup.summary import Summary
from goldsmith_runtime.errors import UserError

TYPES = {"integer": int, "boolean": bool, "float": float, "binary": Binary}  # Every other kind is written as text.


def check(file: IO[bytes]) -> Summary:
    reader = Reader(file)
    header = reader.header
    if unknown := sorted(set(header.migrations) - known_migrations()):
        reader.read_through()  # So that damage is not taken for the work of a newer version.
        raise UserError(
            f"The backup is from a newer Goldsmith ({header.made_by[:40]}): this one lacks the migration "
            f"{'.'.join(unknown[0])[:200]}. Upgrade Goldsmith, then restore."
        )
    shapes = shapes_after(header.migrations)
    counts: dict[str, int] = {}
    for table, rows in reader.tables():
        name = table.table
        if name in counts or name not in shapes or table.columns != shapes[name].columns:
            raise Damaged(f"the table {name[:100]} is repeated, or is not as its migrations would make it")
        counts[name] = sum(1 for _ in typed(table, rows))
    if missing := sorted(shapes.keys() - counts.keys() - LEFT_OUT):
        raise Damaged(f"it lacks the table {missing[0]}")
    return Summary(header, shapes, counts)


def typed(table: Table, rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
    types = [TYPES.get(kind, str) for kind in table.columns.values()]
    for number, row in enumerate(rows, 1):
        for column, wanted, value in zip(table.columns, types, row, strict=True):
            if value is not None and type(value) is not wanted:
                raise Damaged(f"row {number:,} of {table.table} has the wrong kind of value in {column}")
        yield row
