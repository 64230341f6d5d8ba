"""Writes a world's audit trail: an entry for each row that a call changes."""

import json
from collections.abc import Iterable

from goldsmith_runtime.engine.definition import CallContext, Table
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.engine.tables.storage import insert_sql

COLUMNS = ("created_at", "user_id", "tool", "table_name", "row_key", "operation", "changes")


def write_entries(context: CallContext, trail: str, tool: str, changes: Iterable[RowChange]) -> list[str]:
    """Write an entry for each change, and return the entries' keys."""
    world, keys = context.world, []
    user = world.tables[world.user_table].key_of(context.user)
    for change in changes:
        cells = _old_and_new(world.tables[change.table], change)
        entry = (context.now, user, tool, change.table, change.key, change.operation, cells)
        context.db.execute(insert_sql(trail, COLUMNS), entry)
        keys.append(str(context.db.last_insert_rowid()))
    return keys


def _old_and_new(table: Table, change: RowChange) -> str:
    old, new = change.before or {}, change.after or {}
    shown = [name for name, column in table.columns.items() if not (column.secret or column.stamp)]
    cells = {name: [old.get(name), new.get(name)] for name in shown if old.get(name) != new.get(name)}
    return json.dumps(cells, ensure_ascii=False, default=repr)
