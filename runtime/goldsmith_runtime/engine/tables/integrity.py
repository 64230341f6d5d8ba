"""Finds broken references, and puts SQLite's constraint errors into words."""

import re
from collections.abc import Iterable, Iterator

import apsw

from goldsmith_runtime.engine.definition import Row, Table, World
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import RowChange, SeedProblem
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.values import parsed_json
from goldsmith_runtime.engine.wording import one_by_one, shown

MAX_PROBLEMS = 100


def dangling(
    db: apsw.Connection, world: World, table: Table, row: Row, before: Row | None = None
) -> Iterator[SeedProblem]:
    """Yield the row's references that lead nowhere, leaving out those it had `before`."""
    for column, reference in table.references.items():
        value = row[column]
        if value is None or (before and before[column] == value):
            continue
        if not db.execute(f"SELECT 1 FROM {quoted(reference.table)} WHERE {quoted(reference.column)} = ?", [value]).get:
            key, target = table.key_of(row), world.tables[reference.table].noun
            message = (
                f"{table.label} {key}: {table.columns[column].label} is {shown(value)}, and there is no such {target}."
            )
            yield SeedProblem(message, table.name, key, column)


def dangling_in_lists(
    db: apsw.Connection, world: World, table: Table, row: Row, before: Row | None
) -> Iterator[SeedProblem]:
    """Yield the keys in the row's lists that lead nowhere, leaving out those it had `before`."""
    for name, column in table.columns.items():
        if not column.lists or not isinstance(items := parsed_json(row[name]), list):
            continue
        target, had = world.tables[column.lists], parsed_json(before[name]) if before else None
        for item in items:
            if not (isinstance(had, list) and item in had) and not storage.with_key(db, target, str(item)):
                key, lack = table.key_of(row), f"there is no such {target.noun}"
                message = f"{table.label} {key}: {column.label} lists {shown(item)}, and {lack}."
                yield SeedProblem(message, table.name, key, name)
                break


def orphans(db: apsw.Connection, world: World, change: RowChange) -> Iterator[tuple[Table, str, Row]]:
    """Yield the rows that refer to a value which the change took away, each with the column that does."""
    if change.before is None:
        return
    for table, column in world.referrers[change.table]:
        target = table.references[column].column
        if change.after is None or change.after[target] != change.before[target]:
            condition = f"{quoted(column)} = ? LIMIT {MAX_PROBLEMS}"
            for row in storage.select(db, table, condition, [change.before[target]]).values():
                yield table, column, row


def broken_reference(db: apsw.Connection, world: World, changes: Iterable[RowChange]) -> str:
    """Say which reference a call breaks, when SQLite has reported that it breaks one."""
    for change in changes:
        table = world.tables[change.table]
        for problem in dangling(db, world, table, change.after, change.before) if change.after else ():
            return problem.message
        for referrer, column, row in orphans(db, world, change):
            user = f"{referrer.noun} {referrer.key_of(row)}"
            return f"{table.label} {change.key} is still in use: {user} refers to it ({column})."
    return "The call would leave a reference to a row that does not exist."


def broken_constraint(world: World, error: apsw.ConstraintError, table: Table | None = None) -> str:
    """Put a constraint error into a clause, such as "another group has the same name"."""
    kind, _, detail = str(error).partition(" constraint failed: ")
    named = re.findall(r"(\w+)\.(\w+)", detail)
    if named and named[0][0] in world.tables:
        columns = " and ".join(column for _, column in named)
        if kind == "UNIQUE":
            return f"another {world.tables[named[0][0]].noun} has the same {columns}"
        if kind == "NOT NULL":
            return f"{columns} must have a value"
    if kind == "CHECK":
        column = table.columns.get(detail.split()[0]) if table else None
        if column and column.choices and detail.upper().split()[1:2] == ["IN"]:
            return f"{column.name} must be one of {one_by_one(column.choices)}"
        return f"the values break the rule {' '.join(detail.split())}"
    return "the row is still in use" if "FOREIGN KEY" in kind else str(error)
