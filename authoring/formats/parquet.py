"""Parquet, in and out. pyarrow is slow to import, so only these functions import it."""

import io
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from authoring.formats.files import MAX_FILE_BYTES, MAX_FILE_VALUES, MEGABYTE, Allowance, BrokenFile
from worlds.engine import sandbox

MAX_ROWS = 100_000

# A mapping stands for a list of records with those fields.
ColumnType = Literal["text", "integer", "number", "boolean", "texts"] | Mapping[str, "ColumnType"]


def read_rows(name: str, data: bytes, having_one_of: set[str], allowance: Allowance) -> list[dict[str, Any]]:
    """The rows, or none if the file has none of these columns."""
    if data.startswith(b"version https://git-lfs"):
        raise BrokenFile(name, "this is a Git LFS pointer, not the data. Run `git lfs pull` first.")
    try:
        # In the sandbox, since what a file says of its own size may be false, and pyarrow has no cap on memory.
        rows, size, values = sandbox.run(_unpack, name, data, having_one_of, MAX_FILE_BYTES)
    except sandbox.SandboxError:
        raise _too_large(name) from None
    allowance.spend(name, size=size, values=values)
    return rows


def _unpack(name: str, data: bytes, having_one_of: set[str], most: int) -> tuple[list[dict[str, Any]], int, int]:
    """The rows, their size and how many values they hold."""
    # Left to themselves, these reserve address space by the gigabyte and by the core, and the sandbox has 3 GB.
    os.environ.update(ARROW_DEFAULT_MEMORY_POOL="system", OPENBLAS_NUM_THREADS="1")
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data), pre_buffer=False)
        if not having_one_of & set(file.schema_arrow.names):
            return [], 0, 0
        groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
        values = sum(max(group.column(n).num_values, 0) for group in groups for n in range(group.num_columns))
        declared = sum(group.total_byte_size for group in groups)
        if file.metadata.num_rows > MAX_ROWS or values > MAX_FILE_VALUES or declared > most:
            raise _too_large(name)
        rows: list[dict[str, Any]] = []
        size = 0
        # A few rows at a time: a long value that every row repeats is declared only once.
        for batch in file.iter_batches(batch_size=8, use_threads=False):
            size += sum(_plain(column).nbytes for column in batch.columns)
            if size > most or len(rows) + len(batch) > MAX_ROWS:
                raise _too_large(name)
            rows += batch.to_pylist()
    except (MemoryError, pyarrow.ArrowCapacityError):
        raise MemoryError from None  # so that the sandbox ends the process, and its memory is given back
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, LookupError) as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise BrokenFile(name, f"this is not a whole Parquet file ({cause}).") from None
    return rows, size, values


def _too_large(name: str) -> BrokenFile:
    limits = f"{MAX_ROWS:,} rows, {MAX_FILE_VALUES:,} values or {MAX_FILE_BYTES // MEGABYTE} MB"
    return BrokenFile(name, f"it unpacks to over {limits}.")


def parquet_bytes(columns: Mapping[str, ColumnType], rows: Sequence[Mapping[str, Any]]) -> bytes:
    """Types are stated, never inferred, so that an empty or null column still loads."""
    import pyarrow
    import pyarrow.parquet

    types = {
        "text": pyarrow.string(),
        "integer": pyarrow.int64(),
        "number": pyarrow.float64(),
        "boolean": pyarrow.bool_(),
        "texts": pyarrow.list_(pyarrow.string()),
    }

    def fields(kinds: Mapping[str, ColumnType]) -> list[tuple[str, Any]]:
        return [
            (name, types[kind] if isinstance(kind, str) else pyarrow.list_(pyarrow.struct(fields(kind))))
            for name, kind in kinds.items()
        ]

    schema = pyarrow.schema(fields(columns))
    output = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(rows), schema=schema), output)
    return output.getvalue()


def _plain(column: Any) -> Any:
    return column.dictionary_decode() if hasattr(column, "dictionary_decode") else column
