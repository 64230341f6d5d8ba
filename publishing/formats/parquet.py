"""Parquet, in and out. pyarrow is slow to import, so only these functions import it."""

import errno
import os
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from core.files.limits import MAX_FILE_BYTES, MAX_FILE_VALUES, MEGABYTE, Allowance, BrokenFile
from core.files.scratch import PIECE, pieces_in, scratch_file
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.sandbox import sandboxed
from publishing.formats.files import InputFile

MAX_ROWS = 100_000
ROWS_IN_A_GROUP = 500

# A mapping stands for a list of records with those fields.
ColumnType = Literal["text", "integer", "number", "boolean", "texts"] | Mapping[str, "ColumnType"]


class ParquetRows:
    """A file's rows, or none if it has none of the columns asked for. They are unpacked to disk."""

    def __init__(self, file: InputFile, having_one_of: set[str], allowance: Allowance) -> None:
        self._rows = scratch_file(self)
        with tempfile.TemporaryDirectory(prefix="goldsmith-parquet-") as folder:
            packed, unpacked = Path(folder, "packed"), Path(folder, "unpacked")
            with packed.open("w+b") as copy:
                copy.writelines(file.pieces())
                if next(pieces_in(copy), b"").startswith(b"version https://git-lfs"):
                    raise BrokenFile(file.name, "this is a Git LFS pointer, not the data. Run `git lfs pull` first.")
            try:
                # In the sandbox, since what a file says of its own size may be false, and pyarrow has no cap on memory.
                size, values = _unpack(file.name, packed, unpacked, having_one_of, MAX_FILE_BYTES)
            except sandbox.SandboxError:
                raise _too_large(file.name) from None
            allowance.spend(file.name, size=size, values=values)
            with unpacked.open("rb") as rows:
                self._rows.writelines(pieces_in(rows))
        self._end = self._rows.tell()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        offset = 0
        while offset < self._end:
            self._rows.seek(offset)
            batch, offset = pickle.load(self._rows), self._rows.tell()
            yield from batch


@sandboxed()
def _unpack(name: str, packed: Path, unpacked: Path, having_one_of: set[str], most: int) -> tuple[int, int]:
    """Write the rows in pickled batches. Return their size, and how many values they hold."""
    # Left to themselves, these reserve address space by the gigabyte and by the core, and the sandbox has 3 GB.
    os.environ.update(ARROW_DEFAULT_MEMORY_POOL="system", OPENBLAS_NUM_THREADS="1")
    import pyarrow
    import pyarrow.parquet

    try:
        with (
            unpacked.open("wb") as output,
            pyarrow.parquet.ParquetFile(packed, pre_buffer=False, buffer_size=PIECE) as file,
        ):
            if not having_one_of & set(file.schema_arrow.names):
                return 0, 0
            groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
            values = sum(max(group.column(n).num_values, 0) for group in groups for n in range(group.num_columns))
            declared = sum(group.total_byte_size for group in groups)
            if file.metadata.num_rows > MAX_ROWS or values > MAX_FILE_VALUES or declared > most:
                raise _too_large(name)
            size = count = 0
            # A few rows at a time: a long value that every row repeats is declared only once.
            for batch in file.iter_batches(batch_size=8, use_threads=False):
                size += sum(_plain(column).nbytes for column in batch.columns)
                if size > most or (count := count + len(batch)) > MAX_ROWS:
                    raise _too_large(name)
                pickle.dump(batch.to_pylist(), output)
    except (MemoryError, pyarrow.ArrowCapacityError):
        raise MemoryError from None  # so that the sandbox ends the process, and its memory is given back
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, LookupError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise
        cause = " ".join(str(error).replace(str(packed), name).split())[:200].rstrip(".")
        raise BrokenFile(name, f"this is not a whole Parquet file ({cause}).") from None
    return size, values


def _too_large(name: str) -> BrokenFile:
    limits = f"{MAX_ROWS:,} rows, {MAX_FILE_VALUES:,} values or {MAX_FILE_BYTES // MEGABYTE} MB"
    return BrokenFile(name, f"it unpacks to over {limits}.")


class ParquetTable:
    """Is written a group of rows at a time. Types are stated, never inferred, so that a null column still loads."""

    def __init__(self, columns: Mapping[str, ColumnType]) -> None:
        import pyarrow
        import pyarrow.parquet

        self._file = scratch_file(self)
        self._writer = pyarrow.parquet.ParquetWriter(self._file, pyarrow.schema(_fields(columns)))
        weakref.finalize(self, self._writer.close)  # Before its file is closed, which came first and so goes last.
        self._rows: list[Mapping[str, Any]] = []

    def append(self, row: Mapping[str, Any]) -> None:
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


def parquet_bytes(columns: Mapping[str, ColumnType], rows: Iterable[Mapping[str, Any]]) -> bytes:
    table = ParquetTable(columns)
    for row in rows:
        table.append(row)
    return b"".join(table.pieces())


def _fields(kinds: Mapping[str, ColumnType]) -> list[tuple[str, Any]]:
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


def _plain(column: Any) -> Any:
    return column.dictionary_decode() if hasattr(column, "dictionary_decode") else column
