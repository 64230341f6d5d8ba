"""The names that the SQL editor completes."""

import json

from goldsmith_runtime.engine.definition import World

RUN_CHANGES = ["table_name", "row_key", "operation", "column_name", "old_value", "new_value"]


def completions(world: World) -> str:
    """List each table's columns as JSON, for a textarea's `data-sql`."""
    tables = {
        name: [column.name for column in table.columns.values() if not column.secret]
        for name, table in world.tables.items()
    }
    return json.dumps(tables | {"run_changes": RUN_CHANGES}, separators=(",", ":"))
