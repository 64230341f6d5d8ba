"""Start images: a seed, or a slice of it, as a SQLite database.

An image is built once and kept on disk. Its open connection is kept too, since a session ends by rolling back.
"""

import hashlib
import json
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import apsw

from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.session.slicing import prune
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.sql.guard import Guard
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.tables.integrity import MAX_PROBLEMS, broken_constraint
from goldsmith_runtime.engine.world_files.schema import CHANGES_VIEW

FORMAT = 1  # raise it when images are built differently
MAX_OPEN = 32
MAX_OPEN_BYTES = 300_000_000
MAX_DISK_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Source:
    world_file: Path
    seed_file: Path
    tenants: frozenset[str] | None

    @property
    def file(self) -> Path:
        tenants = None if self.tenants is None else sorted(self.tenants)
        content = json.dumps([FORMAT, self.world_file.name, self.seed_file.name, tenants])
        return self.seed_file.parent / "images" / hashlib.sha256(content.encode()).hexdigest()


@dataclass(frozen=True)
class Image:
    source: Source
    guard: Guard
    size: int
    faults: list[str]  # why parts of the seed are not in it
    suspects: list[tuple[str, int]]  # the tables and places of rows with a dangling reference


_idle: list[Image] = []  # the latest used last
_lock = threading.Lock()


@contextmanager
def borrow(source: Source) -> Iterator[Image]:
    """Lend an image, inside a transaction, to one borrower at a time, who must leave it as it was."""
    with _lock:
        image = next((image for image in reversed(_idle) if image.source == source), None)
        if image:
            _idle.remove(image)
    image = image or _read(source) or _build(source)
    trusted = True
    try:
        yield image
    except (apsw.Error, MemoryError):  # it may not have been rolled back
        trusted = False
        raise
    finally:
        if trusted:
            _keep(image)
        else:
            image.guard.close()


def begin(db: apsw.Connection) -> None:
    """Begin the image's transaction. It is never committed, so references are checked at the end of each call."""
    db.execute("BEGIN")
    db.pragma("defer_foreign_keys", True)


def _keep(image: Image) -> None:
    with _lock:
        _idle.append(image)
        while len(_idle) > MAX_OPEN or (len(_idle) > 2 and sum(kept.size for kept in _idle) > MAX_OPEN_BYTES):
            _idle.pop(0).guard.close()


def _read(source: Source) -> Image | None:
    """Open the image that is cached on disk, or return None if its file is missing or damaged."""
    try:
        with source.file.open("rb") as file:
            header = json.loads(file.readline())
            data = file.read()
    except (FileNotFoundError, ValueError):
        return None
    if len(data) != header["size"]:
        return None
    return _ready(Image(source, Guard(data), len(data), header["faults"], header["suspects"]))


def _build(source: Source) -> Image:
    world = load_world(source.world_file)
    if source.tenants is None:
        with closing(Guard()) as guard:
            faults = _fill(guard.db, world, source.seed_file)
            data, suspects = guard.db.serialize("main"), _suspects(guard.db)
        guard = Guard(data)
    else:
        with borrow(replace(source, tenants=None)) as whole:
            guard, faults, suspects = Guard(whole.guard.db.serialize("main")), whole.faults, whole.suspects
        with guard.db:
            prune(guard.db, world, source.tenants)
        suspects = _suspects(guard.db) if suspects else []
        data = guard.db.serialize("main")
    _write(source.file, json.dumps({"size": len(data), "faults": faults, "suspects": suspects}), data)
    return _ready(Image(source, guard, len(data), faults, suspects))


def _ready(image: Image) -> Image:
    db = image.guard.db
    db.config(apsw.SQLITE_DBCONFIG_ENABLE_FKEY, 1)
    db.execute(
        f"CREATE TEMP TABLE {CHANGES_VIEW} (table_name TEXT, row_key TEXT, operation TEXT, column_name TEXT,"
        " old_value, new_value)"
    )
    begin(db)
    return image


def _fill(db: apsw.Connection, world: World, seed_file: Path) -> list[str]:
    """Load a seed and return its faults. A table that was made for another version of the world is left out."""
    db.execute(world.schema).fetchall()
    faults = []
    with storage.unchecked(db):
        for name, packed in json.loads(seed_file.read_bytes()).items():
            if not packed["rows"]:
                continue
            try:
                with db:
                    db.executemany(storage.insert_sql(name, tuple(packed["columns"])), packed["rows"])
            except (apsw.SQLError, apsw.ConstraintError) as error:
                cause = broken_constraint(world, error) if isinstance(error, apsw.ConstraintError) else error
                faults.append(f"The seed's table {name} does not fit this version of the world: {cause}.")
    _index(db, world)
    return faults


def _index(db: apsw.Connection, world: World) -> None:
    db.execute("ANALYZE sqlite_schema")  # makes the planner's table, empty
    for table in world.tables.values():
        name, tenant = quoted(table.name), world.tenant_column_of(table)
        for column in table.columns.values():
            index, indexed = f"{table.name}.{column.name}", quoted(column.name)
            if (column.references or column.name == tenant) and column.name != table.key[0]:
                where = "" if column.required else f" WHERE {indexed} IS NOT NULL"
                db.execute(f"CREATE INDEX {quoted(index)} ON {name} ({indexed}){where}")
                if column.name == tenant:  # most rows may share a tenant, so any other index is the better one
                    db.execute("INSERT INTO sqlite_stat1 VALUES (?, ?, '1000000 100000')", [table.name, index])
            if column.pattern and not column.numbered_by:
                db.execute(f"CREATE INDEX {quoted(index + '.number')} ON {name} ({storage.number_in(column.name)})")


def _suspects(db: apsw.Connection) -> list[tuple[str, int]]:
    found = db.execute('SELECT DISTINCT "table", "rowid" FROM pragma_foreign_key_check LIMIT ?', [MAX_PROBLEMS])
    return [(table, place) for table, place in found]


def _write(path: Path, header: str, data: bytes) -> None:
    # A full disk, or another process that writes or clears at the same moment, only costs a rebuild.
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(header.encode() + b"\n")
                file.write(data)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        kept = 0
        for entry in sorted(os.scandir(path.parent), key=lambda entry: -entry.stat().st_mtime):
            kept += entry.stat().st_size
            if kept > MAX_DISK_BYTES:
                Path(entry).unlink()
