"""Writes Parquet tables. pyarrow is slow to import, so it is imported only where it is used."""

import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from core.files.scratch import pieces_in, scratch_file

ROWS_IN_A_GROUP = 500

# A mapping stands for a list of records with those fields.
ColumnType = Literal["text", "integer", "number", "boolean", "texts"] | Mapping[str, "ColumnType"]


class ParquetTable:
    """A table that is written a group of rows at a time. Types are stated, so that a column of nulls still loads."""

    def __init__(self, columns: Mapping[str, ColumnType]) -> None:
        import pyarrow
        import pyarrow.parquet

        self._file = scratch_file(self)
        self._writer = pyarrow.parquet.ParquetWriter(self._file, pyarrow.schema(_fields(columns)))
        weakref.finalize(self, self._writer.close)  # Finalizers run newest first, so the file is still open.
        self._rows: list[Mapping[str, object]] = []

    def append(self, row: Mapping[str, object]) -> None:
        if len(self._rows) == ROWS_IN_A_GROUP:
            self._write_group()
        self._rows.append(row)

    def pieces(self) -> Iterator[bytes]:
        """Finish the file and read it."""
        self._write_group()
        self._writer.close()
        yield from pieces_in(self._file)

    def _write_group(self) -> None:
        import pyarrow

        self._writer.write_table(pyarrow.Table.from_pylist(self._rows, schema=self._writer.schema))
        self._rows = []


def parquet_bytes(columns: Mapping[str, ColumnType], rows: Iterable[Mapping[str, object]]) -> bytes:
    table = ParquetTable(columns)
    for row in rows:
        table.append(row)
    return b"".join(table.pieces())


def _fields(kinds: Mapping[str, ColumnType]) -> list[tuple[str, object]]:
    import pyarrow

    types = {
        "text": pyarrow.string(),
        "integer": pyarrow.int64(),
        "number": pyarrow.float64(),
        "boolean": pyarrow.bool_(),
        "texts": pyarrow.list_(pyarrow.string()),
    }
    return [
        (name, types[kind] if isinstance(kind, str) else pyarrow.list_(pyarrow.struct(_fields(kind))))
        for name, kind in kinds.items()
    ]
