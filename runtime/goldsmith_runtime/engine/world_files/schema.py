"""Reads tables from `schema.sql`: types, defaults, choices, references and uniqueness."""

import re
from contextlib import closing
from typing import Any

import apsw

from goldsmith_runtime.engine.definition import Column, Comparison, Reference, SqlValue, Table, ValueType, WorldError
from goldsmith_runtime.engine.sql.guard import SCHEMA, Guard
from goldsmith_runtime.engine.sql.scripts import ScriptError, run_script
from goldsmith_runtime.engine.sql.tokens import TEXT, unquoted, without_comments

MAX_TABLES = 500
CHANGES_VIEW = "run_changes"

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_RESERVED = {CHANGES_VIEW, "rowid", "oid", "_rowid_"}
_CHOICES = re.compile(
    rf"""\bCHECK\s*\(\s*(?:\S+\s+IS\s+NULL\s+OR\s+)?["`\[]?(\w+)["`\]]?\s+IN\s*\(((?:\s*{TEXT}\s*,?)+)\)\s*\)""", re.I
)
_CONSTANT = re.compile(rf"{TEXT}|[-+]?[\d.]+|true|false", re.I)
_TYPES: list[tuple[str, ValueType]] = [
    ("BOOL", "boolean"),
    ("DATE|TIMESTAMP", "instant"),
    ("INT", "integer"),
    ("REAL|FLOA|DOUB|NUMERIC|DECIMAL", "number"),
    ("TEXT|CHAR|CLOB", "text"),
]
_COMPARISONS: dict[ValueType, Comparison] = {"integer": "number", "number": "number", "instant": "instant"}


def read_schema(schema: str) -> dict[str, Table]:
    """Return the tables in the order written, labelled after their names."""
    with closing(Guard()) as guard:
        try:
            run_script(guard, schema, rights=SCHEMA, seconds=5)
        except ScriptError as error:
            raise WorldError(f"schema.sql, {error}") from None
        found = _ask(guard.db, "SELECT name, sql FROM sqlite_schema WHERE type = ? ORDER BY rowid", "table")
        if not 0 < len(found) <= MAX_TABLES:
            raise WorldError(f"schema.sql: a world has 1 to {MAX_TABLES} tables, and this has {len(found)}")
        tables = {name: _table(guard.db, name, sql) for name, sql in found if not name.startswith("sqlite_")}
    for table in tables.values():
        _check_references(table, tables)
    return tables


def label_for(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


def plural_of(label: str) -> str:
    if re.search("[^aeiou]y$", label):
        return label[:-1] + "ies"
    if label.endswith(("ss", "us", "x", "ch", "sh")):
        return label + "es"
    return label if label.endswith("s") else label + "s"


def _table(db: apsw.Connection, name: str, sql: str) -> Table:
    place = f"schema.sql, table {name}"
    _check_name(name, place)
    described = _ask(db, "SELECT * FROM pragma_table_xinfo(?)", name)
    key = _key(db, name)
    if not key:
        raise WorldError(f"{place}: it needs a PRIMARY KEY")
    if db.execute("SELECT wr FROM pragma_table_list(?)", (name,)).get:
        raise WorldError(f"{place}: leave out WITHOUT ROWID, since rows must keep the seed's order")
    if db.execute(f'SELECT count(*) FROM "{name}"').get:
        raise WorldError(f"{place}: rows belong in a seed")
    checks = _CHOICES.findall(without_comments(sql))
    choices = {column.lower(): tuple(map(unquoted, re.findall(TEXT, listed))) for column, listed in checks}
    references = _references(db, name, place)
    columns = {}
    for _, column, declared, not_null, default, _, generated in described:
        _check_name(column, f"{place}, column {column}")
        if generated:
            raise WorldError(f"{place}, column {column}: generated columns are not supported")
        kind = _type(declared, f"{place}, column {column}")
        columns[column] = Column(
            name=column,
            label="ID" if key == (column,) and column.endswith("id") else label_for(column.removesuffix("_id")),
            type=kind,
            compare=_COMPARISONS.get(kind, "exact"),
            required=bool(not_null) or column in key,
            default=_default(db, default, kind),
            choices=choices.get(column.lower(), ()),
            references=references.get(column),
            date_only=declared.upper() == "DATE",
            stamp="created" if (default or "").upper() == "CURRENT_TIMESTAMP" else None,
        )
    label = label_for(name)
    return Table(name, label, plural_of(label), key, columns, title=key, unique=_unique(db, name))


def _ask(db: apsw.Connection, sql: str, name: str) -> list[tuple[Any, ...]]:
    return db.execute(sql, (name,)).fetchall()


def _check_name(name: str, place: str) -> None:
    if not _NAME.fullmatch(name):
        raise WorldError(f"{place}: a name is made of letters, digits and underscores")
    if name.lower() in _RESERVED:
        raise WorldError(f"{place}: that name is reserved")


def _type(declared: str, place: str) -> ValueType:
    for spelling, kind in _TYPES:
        if re.search(spelling, declared, re.I):
            return kind
    raise WorldError(f"{place}: the type must be TEXT, INTEGER, REAL, BOOLEAN or DATETIME, not {declared or 'missing'}")


def _default(db: apsw.Connection, written: str | None, kind: ValueType) -> SqlValue:
    if written is None or not _CONSTANT.fullmatch(written):
        return None
    value: SqlValue = db.execute(f"SELECT {written}").get
    return bool(value) if kind == "boolean" else value


def _key(db: apsw.Connection, table: str) -> tuple[str, ...]:
    return tuple(name for (name,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,)))


def _references(db: apsw.Connection, table: str, place: str) -> dict[str, Reference]:
    references = {}
    for _, part, target, column, target_column, *_ in db.execute("SELECT * FROM pragma_foreign_key_list(?)", (table,)):
        if part:
            raise WorldError(f"{place}, column {column}: a reference is made of one column")
        references[column] = Reference(target, target_column or ", ".join(_key(db, target)))
    return references


def _unique(db: apsw.Connection, table: str) -> tuple[tuple[str, ...], ...]:
    indexes = db.execute(
        """SELECT name FROM pragma_index_list(?) WHERE "unique" AND origin != 'pk' AND NOT partial ORDER BY seq DESC""",
        (table,),
    )
    groups = (_ask(db, "SELECT name FROM pragma_index_info(?)", index) for (index,) in indexes)
    return tuple(tuple(name for (name,) in group) for group in groups if (None,) not in group)


def _check_references(table: Table, tables: dict[str, Table]) -> None:
    for column in table.columns.values():
        if reference := column.references:
            place = f"schema.sql, table {table.name}, column {column.name}"
            target = tables.get(reference.table)
            if target is None:
                raise WorldError(f"{place}: it refers to {reference.table}, and there is no such table")
            if (reference.column,) not in (target.key, *target.unique):
                raise WorldError(f"{place}: {target.name} ({reference.column}) is not one key or UNIQUE column")
