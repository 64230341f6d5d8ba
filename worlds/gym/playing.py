"""A gym database as a value: a seed, and the writes made since. Each public function is one request to the sandbox."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

import apsw

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.loading import bundled_world, load_world
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.seeds import SQL_CLOCK, Rows, packed_from_sql, seed_as_sql, seed_from_json
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.world_files import bundled_folder, bundled_names
from goldsmith_runtime.episode import Episode, WriteAs
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.case import case_from
from goldsmith_runtime.runs.said import Said
from goldsmith_runtime.task_file.gym_context import USER, Context, domain_of
from goldsmith_runtime.task_file.spec import Run, TaskSpec, TaskWorld

MAX_SEED_BYTES = 100_000_000
MAX_WRITES = 1_000
MAX_WRITTEN_BYTES = 5_000_000
MAX_RESULT_ROWS = 10_000
ROWS_SHOWN = 100


@dataclass(frozen=True)
class Write:
    user: str
    at: datetime
    name: str
    arguments: str  # as JSON, so that the limit on bytes also limits memory


@dataclass(frozen=True)
class Database:
    world_file: Path
    seed_file: Path
    writes: tuple[Write, ...] = ()
    accepted: int = 0  # the number of accepted calls, lookups included, which a ticking clock counts

    def now(self, context: Context) -> datetime:
        return context.clock + timedelta(seconds=self.accepted if context.ticks else 0)


@sandboxed()
def packed_seed(world_file: Path, sql: str) -> bytes:
    world = load_world(world_file)
    packed = packed_from_sql(world, sql).content
    if len(packed) > MAX_SEED_BYTES:
        raise UserError(f"a database may hold up to {MAX_SEED_BYTES // 1_000_000} MB")
    return packed


@sandboxed()
def sample_seed(name: str) -> str:
    """Return the first of a bundled world's seeds, as SQL."""
    if name not in bundled_names():
        raise UserError("Only a bundled world has a sample seed. An export of the project's tasks holds theirs.")
    world, file = bundled_world(name), min(bundled_folder(name).glob("seeds/*.json"))
    return seed_as_sql(world, seed_from_json(world, json.loads(file.read_bytes())))


@sandboxed()
def call(database: Database, context: Context, name: str, arguments: dict[str, object]) -> tuple[Said, Database]:
    with _opened(database) as session:
        try:
            user, now = _acting_user(session, context), database.now(context)
        except UserError as error:
            return Said(False, str(error)), database
        session.act_as(user, now)
        answer = session.call(name, arguments)
        writes = database.writes
        if session.last_changes():
            writes += (Write(user, now, name, json.dumps(arguments)),)
    if len(writes) > MAX_WRITES or sum(len(write.arguments) for write in writes) > MAX_WRITTEN_BYTES:
        limits = f"{MAX_WRITES:,} writes, of {MAX_WRITTEN_BYTES // 1_000_000} MB in all"
        return Said(False, f"Nothing was changed: a database takes up to {limits}."), database
    return Said.of(answer), replace(database, writes=writes, accepted=database.accepted + answer.ok)


@sandboxed()
def query(database: Database, context: Context, sql: str) -> list[Row]:
    with _opened(database) as session:
        session.act_as(None, database.now(context))
        result = session.query(sql, max_rows=MAX_RESULT_ROWS)
    if result.truncated:
        raise UserError(f"The query returns more than {MAX_RESULT_ROWS:,} rows. Count them instead.")
    return [dict(zip(result.columns, map(_for_json, row), strict=True)) for row in result.rows]


@sandboxed()
def contents(database: Database) -> tuple[dict[str, int], Rows]:
    """Return how many rows each table has, and its first rows."""
    with _opened(database) as session:
        tables = session.world.tables
        counts = {name: session.db.execute(f"SELECT count(*) FROM {quoted(name)}").get for name in tables}
        return counts, {name: session.rows(name, limit=ROWS_SHOWN) for name in tables}


@sandboxed()
def as_file(database: Database) -> bytes:
    """Return the database as a plain SQLite file, without the engine's own indexes."""
    with _opened(database) as session, closing(apsw.Connection(":memory:")) as db:
        db.execute(session.world.schema).fetchall()
        with storage.unchecked(db), db:
            for name, table in session.world.tables.items():
                storage.insert(db, table, [(None, row.values()) for row in session.rows(name)])
        return db.serialize("main")


@contextmanager
def _opened(database: Database) -> Iterator[Session]:
    """Open a database as an episode of a task that has nothing but its world."""
    task = TaskSpec(id="gym", worlds=[TaskWorld(world="gym")], clock=SQL_CLOCK.isoformat())
    case = case_from(task, lambda _: (database.world_file, database.seed_file), "")
    calls = [WriteAs(name=w.name, arguments=json.loads(w.arguments), user=w.user, at=w.at) for w in database.writes]
    with Episode(case, Run(calls=calls)).opened() as stage:
        yield stage.session_of(None)


def _acting_user(session: Session, context: Context) -> str:
    table, domain = session.world.tables[session.world.user_table], domain_of(session.world.name)
    if context.credential is not None and domain.user_column in table.columns:
        rows = session.rows(table.name, f"{quoted(domain.user_column)} = ?", (context.credential,))
        if not (keys := [table.key_of(row) for row in rows]):
            raise UserError(f"The header {domain.user_header} names no user of this database.")
        return context.user if context.user is not None and context.user in keys else keys[0]
    if context.user is None:
        raise UserError(f"Say who is acting, with the header {' or '.join(filter(None, [domain.user_header, USER]))}.")
    if session.row(table.name, context.user) is None:
        raise UserError(f"The header {USER} names no user of this database.")
    return context.user


def _for_json(cell: object) -> object:
    if isinstance(cell, bytes):
        return cell.hex()
    return str(cell) if cell in (float("inf"), float("-inf")) else cell
