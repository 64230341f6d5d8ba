"""Changes as a task file spells them: applied to a seed, and made from what a run did."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import apsw

from goldsmith_runtime.engine.definition import Row, SqlValue, Table, World
from goldsmith_runtime.engine.state import Changes, RowChange, SeedProblem
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.tables.integrity import broken_constraint
from goldsmith_runtime.engine.values import BadValue, filed_row, stored_values
from goldsmith_runtime.engine.wording import no_such, one_by_one, shown


def as_task_changes(world: World, changes: Iterable[RowChange], *, secrets: bool = False) -> Changes:
    """Write changed rows as a task file does. Pass `secrets` to keep secret columns, if the result will be applied."""
    written: Changes = {}
    for change in changes:
        entry: dict[str, object] = {"delete": True}
        if change.after is not None:
            values = {
                column: value
                for column, value in change.after.items()
                if (change.before is None or change.before[column] != value)
                and (secrets or (change.table, column) not in world.secrets)
            }
            entry = {change.operation: values}
        written.setdefault(change.table, {})[change.key] = entry
    return written


def view_lines(changes: Iterable[RowChange], hidden: frozenset[tuple[str, str]]) -> Iterator[tuple[SqlValue, ...]]:
    """Yield the lines of `run_changes`."""
    for change in changes:
        if change.before is None or change.after is None:
            yield change.table, change.key, change.operation, None, None, None
            continue
        for column, old in change.before.items():
            if (new := change.after[column]) != old:
                values = (None, None) if (change.table, column) in hidden else (old, new)
                yield change.table, change.key, "set", column, *values


def apply_changes(db: apsw.Connection, world: World, changes: Changes) -> list[SeedProblem]:
    """Apply every change that can be applied, and list the problems with the rest."""
    problems = []
    for name, entries in changes.items():
        table = world.tables.get(name)
        if table is None:
            problems.append(SeedProblem(f"The task changes rows, but {no_such('table', name, world.tables)}.", name))
            continue
        for key, entry in entries.items():
            try:
                faults = list(_outside_choices(table, _apply(db, table, key, entry)))
            except BadValue as error:
                faults = [error]
            except apsw.ConstraintError as error:
                faults = [BadValue(broken_constraint(world, error, table))]
            except apsw.TooBigError:
                faults = [BadValue("the row is too long")]
            for fault in faults:
                column = f", {table.columns[fault.column].label}" if fault.column else ""
                message = f"The task's change to {table.noun} {key}{column}: {fault}."
                problems.append(SeedProblem(message, name, key, fault.column))
    return problems


def rows_named(db: apsw.Connection, world: World, changes: Changes) -> storage.Selection:
    """Find the rows that the changes touch or refer to."""
    found: storage.Selection = defaultdict(dict)
    values = defaultdict(set)
    for name in changes.keys() & world.tables.keys():
        table = world.tables[name]
        for key, entry in changes[name].items():
            found[name].update(storage.with_key(db, table, key))
            given = entry.get("set") or entry.get("create")
            row = dict(zip(table.key, key.split(":"), strict=False)) | (given if isinstance(given, dict) else {})
            for column, reference in table.references.items():
                if isinstance(value := row.get(column, table.columns[column].default), str | int):
                    values[reference].add(str(value))
    for reference, held in values.items():
        found[reference.table].update(storage.holding(db, world.tables[reference.table], reference.column, held))
    return found


def _apply(db: apsw.Connection, table: Table, key: str, entry: dict[str, object]) -> Row:
    """Apply the change to one row, and return the values that are new."""
    existing = storage.with_key(db, table, key)
    match [(operation, given) for operation, given in entry.items() if given is not None]:
        case [("delete", True)]:
            storage.delete(db, table, existing)
            return {}
        case [("create", dict() as given)]:
            if existing:
                raise BadValue("it is to be created, but the seed already has it")
            row = filed_row(table, key, given)
            storage.insert(db, table, [(None, row.values())])
            return row
        case [("set", dict() as given)]:
            if not existing:
                raise BadValue("the seed has no such row")
            [(place, before)] = existing.items()
            row = {column: value for column, value in stored_values(table, given).items() if value != before[column]}
            if row.keys() & table.key:
                raise BadValue("a key cannot be changed. Delete the row and create another")
            if row:
                db.execute(storage.update_sql(table.name, tuple(row), "rowid = ?"), [*row.values(), place])
            return row
    raise BadValue('it must be one of {"set": {…}}, {"create": {…}} and {"delete": true}')


def _outside_choices(table: Table, row: Row) -> Iterator[BadValue]:
    for name, value in row.items():
        column = table.columns[name]
        if column.choices and value is not None and value not in column.choices + column.former_choices:
            yield BadValue(f"{shown(value)} is not one of {one_by_one(column.choices)}", name)
