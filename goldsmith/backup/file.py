"""The backup file: one gzip stream of JSON lines, which ends with its checksum. See docs/operators/backups.md.

It names no paths, so nothing in it can be unpacked to a wrong place. A long value follows its row as plain bytes, so
no line is long.
"""

import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any, TypeVar

from pydantic import BaseModel, ValidationError

from goldsmith_runtime.errors import UserError

VERSION = 1
OPENING = re.compile(rb'\{"format": ?"goldsmith-backup/(\d{1,9})"')
MAX_LINE_BYTES = 2 * 2**20
MAX_TEXT_BYTES = 128 * 2**20  # In one row. Binary values pass in pieces, and need no limit.
LONG_TEXT = 4096  # Characters.
PIECE = 2**20

P = TypeVar("P", bound=BaseModel)


class Header(BaseModel, extra="forbid"):
    format: str = f"goldsmith-backup/{VERSION}"
    made_at: datetime
    made_by: str  # Goldsmith's version.
    database: str
    migrations: list[tuple[str, str]]
    secret_key: str | None  # None where it came from the environment, and so is kept apart on purpose.
    key_fingerprint: str


class Table(BaseModel, extra="forbid"):
    table: str
    columns: dict[str, str]  # Each column's kind, by its name.
    last_id: int | None  # The highest ever given out, which may be that of a deleted row.


@dataclass
class Binary:
    """A value that is still in the file. It must be read before the next row is."""

    size: int
    pieces: Iterator[bytes]


class Damaged(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The backup is damaged: {cause}.")


def is_backup(file: IO[bytes]) -> bool:
    try:
        return bool(OPENING.match(gzip.GzipFile(fileobj=file).read(100)))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


class Writer:
    def __init__(self, stream: gzip.GzipFile, header: Header) -> None:
        self.stream = stream
        self.checksum = hashlib.sha256()
        self.waiting = bytearray()
        self._line(header.model_dump(mode="json"))

    def table(self, table: Table, rows: Iterable[Sequence[object]]) -> int:
        self._line(table.model_dump())
        count = 0
        for row in rows:
            count += 1
            self._row(table, row)
        return count

    def finish(self) -> None:
        self._flush()
        self.stream.write(json.dumps({"sha256": self.checksum.hexdigest()}).encode() + b"\n")

    def _row(self, table: Table, row: Sequence[object]) -> None:
        line, texts, binaries = list(row), [], []
        for place, value in enumerate(row):
            if isinstance(value, bytes):
                binaries.append(value)
                line[place] = {"binary": len(value)}
            elif isinstance(value, str) and len(value) > LONG_TEXT:
                texts.append(value.encode())
                line[place] = {"text": len(texts[-1])}
        if sum(map(len, texts)) > MAX_TEXT_BYTES:
            raise UserError(f"Row {row[0]} of {table.table} has over {MAX_TEXT_BYTES >> 20} MB of text.")
        self._line(line)
        for value in texts + binaries:
            whole = memoryview(value)
            for start in range(0, len(whole), PIECE):
                self._write(whole[start : start + PIECE])
            self._write(b"\n")

    def _line(self, value: object) -> None:
        self._write(json.dumps(value).encode() + b"\n")

    def _write(self, content: bytes | memoryview) -> None:
        self.waiting += content
        if len(self.waiting) >= PIECE:
            self._flush()

    def _flush(self) -> None:
        self.checksum.update(self.waiting)
        self.stream.write(self.waiting)
        self.waiting.clear()


class Reader:
    """Reads a backup. The checksum is verified only at the end of `tables`."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        if file.read(2) != b"\x1f\x8b":
            raise _foreign()
        file.seek(0)
        self.stream = gzip.GzipFile(fileobj=file, mode="rb")
        self.checksum = hashlib.sha256()
        self.place = "its opening"
        first = self._read(MAX_LINE_BYTES, line=True)
        if not (opening := OPENING.match(first)):
            raise _foreign()
        if (version := int(opening[1])) > VERSION:
            raise UserError(
                f"The backup is in format {version}, from a newer Goldsmith. This one reads up to format {VERSION}. "
                "Upgrade Goldsmith, then restore."
            )
        self.header = self._part(Header, self._parsed(first))

    def tables(self) -> Iterator[tuple[Table, Iterator[list[Any]]]]:
        """Yield each table with its rows, which must be read before the next table is."""
        self._advance()
        while not (isinstance(self.line, dict) and "sha256" in self.line):
            table = self._part(Table, self.line)
            yield table, self._rows(table)
        if self.line != {"sha256": self.checksum_before.hexdigest()}:
            raise Damaged("its content does not match its checksum")
        if self._read(1):
            raise Damaged("something follows its end")

    def read_through(self) -> None:
        for _table, rows in self.tables():
            for _row in rows:
                pass

    def _rows(self, table: Table) -> Iterator[list[Any]]:
        self.place = f"the table {table.table[:100]}"
        while isinstance(row := self._advance(), list):
            if len(row) != len(table.columns):
                raise self._unreadable()
            binaries = self._follow(row) if dict in map(type, row) else []
            yield row
            for binary in binaries:
                for _ in binary.pieces:
                    pass

    def _follow(self, row: list[Any]) -> list[Binary]:
        """Put the long values that follow the row in their places."""
        binaries, room = [], MAX_TEXT_BYTES
        for place, value in enumerate(row):
            match value:
                case {"binary": int(size)} if size >= 0:
                    row[place] = Binary(size, self._pieces(size))
                    binaries.append(row[place])
                case {"text": int(size)} if size >= 0:
                    if (room := room - size) < 0:
                        raise Damaged(f"a row of {self.place} has over {MAX_TEXT_BYTES >> 20} MB of text")
                    try:
                        row[place] = b"".join(self._pieces(size)).decode()
                    except UnicodeDecodeError:
                        raise self._unreadable() from None
                case dict():
                    raise self._unreadable()
        return binaries

    def _pieces(self, size: int) -> Iterator[bytes]:
        while size:
            if not (piece := self._read(min(size, PIECE))):
                raise self._cut_short()
            size -= len(piece)
            yield piece
        if self._read(1) != b"\n":
            raise self._unreadable()

    def _advance(self) -> object:
        self.checksum_before = self.checksum.copy()
        self.line = self._parsed(self._read(MAX_LINE_BYTES, line=True))
        return self.line

    def _parsed(self, line: bytes) -> object:
        if not line.endswith(b"\n"):
            raise self._cut_short() if len(line) < MAX_LINE_BYTES else self._unreadable()
        try:
            return json.loads(line.decode())
        except (ValueError, RecursionError):
            raise self._unreadable() from None

    def _part(self, kind: type[P], line: object) -> P:
        try:
            return kind.model_validate(line)
        except ValidationError:  # Its text could quote the secret key.
            raise self._unreadable() from None

    def _read(self, size: int, *, line: bool = False) -> bytes:
        try:
            content = self.stream.readline(size) if line else self.stream.read(size)
        except EOFError:
            raise self._cut_short() from None
        except (gzip.BadGzipFile, zlib.error):
            raise self._unreadable() from None
        self.checksum.update(content)
        return content

    def _cut_short(self) -> Damaged:
        return Damaged(f"it is cut short, in {self.place}. Copy it again, or use another")

    def _unreadable(self) -> Damaged:
        return Damaged(f"it cannot be read past {self.place}")


def _foreign() -> UserError:
    return UserError("That is not a Goldsmith backup. Give a file that `goldsmith backup` wrote.")
