"""A task's changes to its seeds, in the form in which a page lists them."""

from dataclasses import dataclass

from authoring.data.sandboxed.differences import differences
from authoring.data.sandboxed.layout import is_bookkeeping
from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.runs.case import Case
from worlds.inputs.values import Shown, show

PAGE_ROWS = 100


@dataclass(frozen=True)
class ChangedCell:
    column: str
    label: str
    before: Shown
    after: Shown


@dataclass(frozen=True)
class ChangedRow:
    table: Table
    key: str
    operation: str
    name: Shown
    cells: list[ChangedCell]


@dataclass(frozen=True)
class SeedChanges:
    world: str
    rows: list[ChangedRow]
    unapplied: list[tuple[str, str, str]]  # table, key and why the change does nothing
    more: int  # on later pages


def seed_changes(case: Case, world: str, page: int = 1) -> SeedChanges:
    start = case.starts[world]
    keys = [(table, key) for table, entries in start.changes.items() for key in entries]
    found = differences(start, keys[(page - 1) * PAGE_ROWS : page * PAGE_ROWS])
    tables = load_world(start.world_file).tables
    rows = [_shown(tables[change.table], change, found.titles) for change in found.rows]
    return SeedChanges(world, rows, found.unapplied, max(0, len(keys) - page * PAGE_ROWS))


def _shown(table: Table, change: RowChange, titles: dict[str, dict[str, str]]) -> ChangedRow:
    before, after = change.before or {}, change.after or {}
    cells = [
        ChangedCell(name, column.label, show(column, before.get(name), titles), show(column, after[name], titles))
        for name, column in table.columns.items()
        if after and before.get(name) != after[name]
        if before or not (name in (*table.key, *table.title) or is_bookkeeping(table, column))
    ]
    title = titles[table.name][change.key]
    return ChangedRow(
        table, change.key, change.operation, Shown(title, change.key if len(table.key) == 1 else ""), cells
    )
