"""Seeds as rows: read from JSON or SQL, packed for storage, and written out again.

Dangling references and values outside a column's choices are let in. Validation reports the first kind.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime

from goldsmith_runtime.engine.definition import Row, SqlValue, Table, World
from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS, sandboxed
from goldsmith_runtime.engine.sql import literal, quoted
from goldsmith_runtime.engine.sql.guard import SEED, Guard
from goldsmith_runtime.engine.sql.scripts import ScriptError, run_script
from goldsmith_runtime.engine.sql.tokens import statement_start
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.values import BadValue, filed_row, row_of, stored_value, whole_row
from goldsmith_runtime.engine.wording import no_such, shown
from goldsmith_runtime.errors import UserError

Rows = dict[str, list[Row]]
_Values = tuple[SqlValue, ...]  # a row in its columns' order, which is quicker to build than one by name

MAX_ROWS = 1_000_000
MAX_SQL_CHARACTERS = 100_000_000
SQL_SECONDS = 20
SQL_SECONDS_A_MEGABYTE = 2  # more, so that a large seed has room on a slow or busy machine
SQL_CLOCK = datetime(2026, 3, 2, 9)  # what 'now' is in a seed, so that reading a file twice gives one seed
_ROWS_IN_AN_INSERT = 200
_HARMLESS = re.compile(
    r"(BEGIN(\s+(DEFERRED|IMMEDIATE|EXCLUSIVE))?(\s+TRANSACTION)?|(COMMIT|END)(\s+TRANSACTION)?"
    r"|PRAGMA\s+(defer_)?foreign_keys\s*=\s*\w+)\s*(;|\Z)",
    re.IGNORECASE,
)


class SeedError(UserError):
    """A seed is wrong. The message names the table, row and column, or the line."""


@dataclass(frozen=True)
class PackedSeed:
    """Checked rows as they are stored. The same rows in the same order give the same bytes, however they were spelt."""

    content: bytes
    counts: dict[str, int]  # of the tables that have rows

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


def seed_from_json(world: World, data: object) -> Rows:
    """Return whole, typed rows for every table. A table is given as a list of rows, or as an object of rows by key."""
    return unpack_seed(packed_from_json(world, data).content)


def packed_from_json(world: World, data: object) -> PackedSeed:
    if not isinstance(data, Mapping):
        raise SeedError("a seed is an object with an entry for each table")
    for name, given in data.items():
        if name not in world.tables:
            raise SeedError(f"in the world {world.name}, {no_such('table', name, world.tables)}")
        if not isinstance(given, list | Mapping):
            raise SeedError(f"table {name}: it must be a list of rows, or an object of rows by key")
    if sum(map(len, data.values())) > MAX_ROWS:
        raise SeedError(f"a seed may have up to {MAX_ROWS:,} rows")
    return _packed(world, {name: list(_given_rows(table, data.get(name, []))) for name, table in world.tables.items()})


def packed_from_sql(world: World, text: str) -> PackedSeed:
    return run_seed_sql(replace(world, tools={}), text)  # Tools are closures, which cannot be sent to the sandbox.


# Checking the rows takes about as long as running their SQL.
@sandboxed(LENGTHY, seconds=lambda world, text: SECONDS + 2 * sql_seconds(text))
def run_seed_sql(world: World, text: str) -> PackedSeed:
    if len(text) > MAX_SQL_CHARACTERS:
        raise SeedError(f"a seed's SQL may be up to {MAX_SQL_CHARACTERS // 1_000_000} MB")
    if statement_start(text := text.removeprefix("\ufeff")) == len(text):
        raise SeedError("it holds no SQL statements")
    with closing(Guard()) as guard, storage.unchecked(guard.db):
        guard.clock.now = SQL_CLOCK
        guard.db.execute(world.schema).fetchall()
        guard.db.execute("BEGIN")  # one transaction is far quicker than one for each statement
        try:
            run_script(guard, text, rights=SEED, seconds=sql_seconds(text), most_rows=MAX_ROWS, skip=_HARMLESS)
        except ScriptError as error:
            raise SeedError(str(error)) from None
        if sum(guard.db.execute(f"SELECT count(*) FROM {quoted(name)}").get for name in world.tables) > MAX_ROWS:
            raise SeedError(f"a seed may have up to {MAX_ROWS:,} rows")
        rows = {name: list(_written_rows(guard, table)) for name, table in world.tables.items()}
    return _packed(world, rows)


def sql_seconds(text: str) -> float:
    return SQL_SECONDS + SQL_SECONDS_A_MEGABYTE * (len(text) // 1_000_000)


def pack_seed(world: World, rows: Rows) -> bytes:
    return packed_from_json(world, rows).content


def unpack_seed(packed: bytes) -> Rows:
    return {
        name: [dict(zip(table["columns"], values, strict=True)) for values in table["rows"]]
        for name, table in json.loads(packed).items()
    }


def seed_as_sql(world: World, rows: Rows, spell: Callable[[SqlValue], str] = literal) -> str:
    """Write the rows as INSERT statements, for a database that has the world's tables."""
    statements = []
    for name, table in world.tables.items():
        opening = f"INSERT INTO {quoted(name)} ({', '.join(map(quoted, table.columns))}) VALUES\n"
        lines = [f"({', '.join(spell(row.get(column)) for column in table.columns)})" for row in rows.get(name, [])]
        for first in range(0, len(lines), _ROWS_IN_AN_INSERT):
            statements.append(opening + ",\n".join(lines[first : first + _ROWS_IN_AN_INSERT]) + ";\n")
    return "\n".join(statements) or f"DELETE FROM {quoted(world.user_table)};\n"  # an empty file would be refused


def _packed(world: World, rows: dict[str, list[_Values]]) -> PackedSeed:
    for name, table in world.tables.items():
        for columns in (table.key, *table.unique):
            _check_unique(table, columns, rows[name])
    tables = {name: {"columns": list(table.columns), "rows": rows[name]} for name, table in world.tables.items()}
    content = json.dumps(tables, separators=(",", ":"), ensure_ascii=False).encode()
    return PackedSeed(content, {name: len(held) for name, held in rows.items() if held})


def _written_rows(guard: Guard, table: Table) -> Iterator[_Values]:
    try:
        found = guard.db.execute(f"SELECT * FROM {quoted(table.name)} ORDER BY rowid").fetchall()
    except UnicodeDecodeError:
        raise SeedError(f"table {table.name}: it holds text that is not valid Unicode") from None
    for number, values in enumerate(found, 1):
        try:
            yield tuple(map(stored_value, table.columns.values(), values))
        except BadValue as error:
            raise _bad_row(table, number, row_of(table, values), error) from None


def _given_rows(table: Table, given: list[object] | Mapping[str, object]) -> Iterator[_Values]:
    filed = given.items() if isinstance(given, Mapping) else ((None, row) for row in given)
    for number, (key, row) in enumerate(filed, 1):
        if not isinstance(row, dict):
            raise SeedError(f"table {table.name}, row {key or number}: a row is an object, not {shown(row)}")
        try:
            yield tuple((whole_row(table, row) if key is None else filed_row(table, str(key), row)).values())
        except BadValue as error:
            raise _bad_row(table, number, row, error, key) from None


def _bad_row(table: Table, number: int, row: Row, error: BadValue, key: str | None = None) -> SeedError:
    label = f"{number} ({table.key_of(row)[:80]})" if all(map(row.get, table.key)) else number
    column = f", column {error.column}" if error.column else ""
    return SeedError(f"table {table.name}, row {label if key is None else key}{column}: {error}")


def _check_unique(table: Table, columns: tuple[str, ...], rows: list[_Values]) -> None:
    places = [list(table.columns).index(column) for column in columns]
    first_with: dict[_Values, int] = {}
    for number, row in enumerate(rows, 1):
        values = tuple([row[place] for place in places])
        if None not in values and (first := first_with.setdefault(values, number)) != number:
            same = " and ".join(f"{column} {shown(value)}" for column, value in zip(columns, values, strict=True))
            raise SeedError(f"table {table.name}, row {number}: row {first} also has {same}")
