"""Keeps what an import or an export is working on out of memory, in files that vanish however the process ends."""

import hashlib
import pickle
import sqlite3
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from functools import partial
from itertools import count
from typing import IO, Generic, NamedTuple, TypeVar

PIECE = 1 << 20

Value = TypeVar("Value")


class Shelf(Generic[Value]):
    """Values by key, on disk. A value that is read is a copy, so store it again after changing it."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE shelf (key TEXT UNIQUE, value BLOB)")
        weakref.finalize(self, self._database.close)
        self._numbers = count()

    def __getitem__(self, key: str) -> Value:
        for value in self._values("WHERE key = ?", key):
            return value
        raise KeyError(key)

    def __setitem__(self, key: str, value: Value) -> None:
        upsert = "INSERT INTO shelf VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value"
        self._database.execute(upsert, (key, pickle.dumps(value)))

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM shelf").fetchone()[0])

    def keep(self, value: Value) -> Callable[[], Value]:
        """Store a value under a key of the shelf's own, and return a function that reads it."""
        self[key := str(next(self._numbers))] = value
        return partial(self.__getitem__, key)

    def in_order_of_arrival(self) -> Iterator[Value]:
        return self._values("ORDER BY rowid")

    def in_order_of_keys(self) -> Iterator[Value]:
        return self._values("ORDER BY key")

    def _values(self, clause: str, *arguments: str) -> Iterator[Value]:
        for (value,) in self._database.execute(f"SELECT value FROM shelf {clause}", arguments):
            yield pickle.loads(value)


class _Span(NamedTuple):
    offset: int
    size: int
    sha256: str


class Files(MutableMapping[str, bytes]):
    """Files' contents by path, on disk. Content that several paths share, as in Harbor's folders, is kept once."""

    def __init__(self, contents: Mapping[str, bytes] | None = None) -> None:
        self._store = scratch_file(self)
        self._spans: dict[str, _Span] = {}
        self._by_hash: dict[str, _Span] = {}
        self._folded: set[str] = set()
        self._end = 0
        self.update(contents or {})

    def __getitem__(self, path: str) -> bytes:
        return b"".join(self.pieces(path))

    def __setitem__(self, path: str, content: bytes) -> None:
        self.put(path, [content])

    def __delitem__(self, path: str) -> None:
        del self._spans[path]
        self._folded.discard(path.casefold())

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._spans))

    def __len__(self) -> int:
        return len(self._spans)

    def __contains__(self, path: object) -> bool:
        return path in self._spans

    def put(self, path: str, pieces: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        self._store.seek(self._end)
        for piece in pieces:
            digest.update(piece)
            self._store.write(piece)
        new = _Span(self._end, self._store.tell() - self._end, digest.hexdigest())
        self._spans[path] = self._by_hash.setdefault(new.sha256, new)
        self._folded.add(path.casefold())
        if self._spans[path] is new:
            self._end += new.size

    def pieces(self, path: str) -> Iterator[bytes]:
        start, size, _ = self._spans[path]
        for offset in range(start, start + size, PIECE):
            self._store.seek(offset)
            yield self._store.read(min(PIECE, start + size - offset))

    def size(self, path: str) -> int:
        return self._spans[path].size

    def sha256(self, path: str) -> str:
        return self._spans[path].sha256

    def has_in_any_case(self, path: str) -> bool:
        return path.casefold() in self._folded


def scratch_file(owner: object) -> IO[bytes]:
    """Return a temporary file that is closed when its owner is no longer used."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(owner, file.close)
    return file


def pieces_in(file: IO[bytes]) -> Iterator[bytes]:
    """Read a file from its start in pieces. Several readers may share the file, since each seeks for itself."""
    for offset in count(0, PIECE):
        file.seek(offset)
        if not (piece := file.read(PIECE)):
            return
        yield piece
