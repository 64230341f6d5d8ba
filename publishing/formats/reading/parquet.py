"""Reads the rows of a Parquet file, within the limits of an import."""

import errno
import os
import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path

from core.files.limits import MAX_FILE_BYTES, MAX_FILE_VALUES, MEGABYTE, Allowance, BrokenFile
from core.files.scratch import PIECE, pieces_in, scratch_file
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.sandbox import sandboxed
from publishing.formats.reading.files import InputFile

MAX_ROWS = 100_000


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

    def __iter__(self) -> Iterator[dict[str, object]]:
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
                plain = (one.dictionary_decode() if hasattr(one, "dictionary_decode") else one for one in batch.columns)
                size += sum(column.nbytes for column in plain)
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
