"""Reads and writes rows, with ids, stamps and JSON as the declared tools write them."""

from collections.abc import Mapping

from goldsmith_runtime.engine.definition import CallContext, Row, SqlValue
from goldsmith_runtime.engine.tables.storage import insert_sql, next_ids, update_sql
from goldsmith_runtime.engine.tools.snippets import bindable
from goldsmith_runtime.engine.values import parsed_json, row_of


def select(call: CallContext, name: str, condition: str, *values: SqlValue) -> list[Row]:
    table = call.world.tables[name]
    found = call.db.execute(f"SELECT * FROM {name} WHERE {condition} ORDER BY rowid", values)
    rows = [row_of(table, cells) for cells in found]
    parsed = [column.name for column in table.columns.values() if column.json]
    return [row | {column: parsed_json(row[column]) for column in parsed} for row in rows]


def first(call: CallContext, name: str, condition: str, *values: SqlValue) -> Row | None:
    return next(iter(select(call, name, condition, *values)), None)


def insert(call: CallContext, name: str, cells: Mapping[str, object]) -> Row:
    """Insert a row and return it. An empty cell takes the column's default."""
    table = call.world.tables[name]
    stamps = {column.name: call.now for column in table.columns.values() if column.stamp}
    row = next_ids(call.db, table) | {column: value for column, value in cells.items() if value is not None} | stamps
    call.db.execute(insert_sql(name, tuple(row)), [*map(bindable, row.values())])
    return select(call, name, "rowid = last_insert_rowid()")[0]


def update(call: CallContext, name: str, row: Row, cells: Mapping[str, object]) -> Row:
    """Update a row and return it. If nothing differs, nothing is written, not even a stamp."""
    table = call.world.tables[name]
    changed = {column: value for column, value in cells.items() if row[column] != value}
    if changed:
        changed |= {column.name: call.now for column in table.columns.values() if column.stamp == "updated"}
        key = table.key[0]
        call.db.execute(update_sql(name, tuple(changed), f"{key} = ?"), [*map(bindable, changed.values()), row[key]])
    return row | changed


def delete(call: CallContext, name: str, row: Row) -> None:
    key = call.world.tables[name].key[0]
    call.db.execute(f"DELETE FROM {name} WHERE {key} = ?", (row[key],))


def renamed(source: Mapping[str, object], names: Mapping[str, str]) -> Row:
    """Copy the entries that `names` lists, each under its new name."""
    return {new: source[old] for old, new in names.items() if old in source}


def filled(values: Mapping[str, object]) -> Row:
    return {name: value for name, value in values.items() if value not in (None, [], {})}
