"""Prepares rows for a tool's answer, and finds the rows that arguments name."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import apsw

from goldsmith_runtime.engine.definition import CallContext, Given, Reference, Refusal, Row, SqlValue, Table, World
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.tools.declaration import ToolDeclaration
from goldsmith_runtime.engine.tools.parameters import Parameter, column_named
from goldsmith_runtime.engine.tools.reading import shown
from goldsmith_runtime.engine.values import parsed_json


def presenter(declared: ToolDeclaration, world: World) -> Callable[[CallContext, list[Row]], list[Row]]:
    """Build a function that drops secret and omitted columns from rows, parses their JSON and names references."""
    table = world.tables[declared.table]
    hidden = {column.name for column in table.columns.values() if column.secret}
    hidden |= {column_named(table, name).name for name in declared.omit}
    parsed = {column.name for column in table.columns.values() if column.json}
    titles = {
        name: _title_query(world, target)
        for name, target in table.references.items()
        if declared.names and name != world.tenant_column
    }
    if not (hidden or parsed or titles):
        return lambda _, rows: rows

    def present(context: CallContext, row: Row) -> Row:
        answered = {}
        for name, value in row.items():
            if name not in hidden:
                answered[name] = parsed_json(value) if name in parsed else value
                if name in titles:
                    title = None if value is None else context.db.execute(titles[name], (value,)).get
                    answered[f"{name.removesuffix('_id')}_name"] = title
        return answered

    return lambda context, rows: [present(context, row) for row in rows]


def answerable(rows: list[Row]) -> list[Row]:
    """Refuse rows that hold what JSON cannot, which a declaration's own SQL can give."""
    for row in rows:
        for name, value in row.items():
            if isinstance(value, bytes) or (isinstance(value, float) and math.isinf(value)):
                kind = "a BLOB" if isinstance(value, bytes) else "an infinite number"
                raise Refusal(f"The tool failed: its SQL gave {kind} in {shown(name)}, which an answer cannot hold.")
    return rows


def title_sql(world: World, table: Table, alias: str, *, follow: bool = True) -> str:
    """Write SQL for the title of the row called `alias`. A reference in a title stands for the title of its own row."""
    parts = []
    for name in table.title:
        part = f"{alias}.{quoted(name)}"
        if follow and (target := table.references.get(name)):
            title = title_sql(world, world.tables[target.table], "titled", follow=False)
            part = f"(SELECT {title} FROM {quoted(target.table)} AS titled WHERE {quoted(target.column)} = {part})"
        parts.append(part)
    return parts[0] if len(parts) == 1 else f"concat_ws(' ', {', '.join(parts)})"


def any_row(db: apsw.Connection, table: str, columns: tuple[str, ...], values: Sequence[SqlValue]) -> bool:
    return db.execute(_any_row_sql(table, columns), values).get is not None


def check_references(context: CallContext, parameters: Mapping[str, Parameter], given: Given) -> None:
    """Refuse an argument that should name a row and names none, and put keys in the place of titles.

    `parameters` need hold only those that should name one.
    """
    for name, value in given.items():
        if value is None or (parameter := parameters.get(name)) is None:
            continue
        target = parameter.must_exist
        if target and parameter.declared.named:
            given[name] = _key_for_title(context, name, target, value)
            continue
        for item in value if parameter.several else (value,):
            if parameter.fields:
                check_references(context, {field.name: field for field in parameter.fields}, item)
            elif target and not _in_reach(context, target, item):
                missing = f"no {context.world.tables[target.table].noun} has {target.column} {shown(item)}"
                raise Refusal(f"{name} names nothing: {missing}. Look the right one up first.")


def _in_reach(context: CallContext, target: Reference, value: SqlValue) -> bool:
    if tenant := context.world.sealed_column_of(context.world.tables[target.table]):
        return any_row(context.db, target.table, (target.column, tenant), (value, context.tenant))
    return any_row(context.db, target.table, (target.column,), (value,))


def _key_for_title(context: CallContext, argument: str, target: Reference, title: str) -> SqlValue:
    table = context.world.tables[target.table]
    condition = f"{title_sql(context.world, table, 'named')} = ?"
    values: list[SqlValue] = [title.strip()]
    if tenant := context.world.sealed_column_of(table):
        condition, values = f"{condition} AND {quoted(tenant)} = ?", [*values, context.tenant]
    query = f"SELECT {quoted(target.column)} FROM {quoted(table.name)} AS named WHERE {condition} LIMIT 2"
    found = context.db.execute(query, values).fetchall()
    if len(found) > 1:
        raise Refusal(f"{argument} is unclear: more than one {table.noun} is named {shown(title)}.")
    if not found:
        missing = f"no {table.noun} is named {shown(title)}"
        raise Refusal(f"{argument} names nothing: {missing}. Give the full name, not an id.")
    return found[0][0]


def _title_query(world: World, target: Reference) -> str:
    title = title_sql(world, world.tables[target.table], "named")
    return f"SELECT {title} FROM {quoted(target.table)} AS named WHERE {quoted(target.column)} = ?"


@lru_cache(maxsize=1024)
def _any_row_sql(table: str, columns: tuple[str, ...]) -> str:
    return f"SELECT 1 FROM {quoted(table)} WHERE {' AND '.join(f'{quoted(name)} = ?' for name in columns)} LIMIT 1"
