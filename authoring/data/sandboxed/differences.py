"""Compares a task's changed rows with its seed's, and takes changes back."""

from dataclasses import dataclass, replace

from authoring.data.sandboxed.editor import Edited, edit
from authoring.data.sandboxed.layout import COPY
from authoring.data.sandboxed.reading import Titles, open_seed, open_whole, titles_around
from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.state import RowChange, Start
from goldsmith_runtime.engine.titles import title_of
from goldsmith_runtime.errors import UserError


@dataclass(frozen=True)
class Differences:
    rows: list[RowChange]
    unapplied: list[tuple[str, str, str]]  # table, key and why the change does nothing
    titles: Titles


@sandboxed()
def differences(start: Start, keys: list[tuple[str, str]]) -> Differences:
    """Return each row before and after the change. `keys` holds the table and the key of each."""
    with open_seed(start) as seed:
        tables = seed.world.tables
        before = {(name, key): seed.row(name, key) for name, key in keys if name in tables}
        titles = titles_around(seed, [(tables[name], row) for (name, _), row in before.items() if row])
    with open_whole(start) as session:
        after = {(name, key): session.row(name, key) for name, key in before}
        for name, found in titles_around(
            session, [(tables[name], row) for (name, _), row in after.items() if row]
        ).items():
            titles[name] = titles.get(name, {}) | found
        reasons = {(problem.table, problem.key): problem.message for problem in session.problems}
    rows, unapplied = [], []
    for name, key in keys:
        if (old := before.get((name, key))) != (new := after.get((name, key))):
            rows.append(RowChange(name, key, _masked(tables[name], old), _masked(tables[name], new)))
        else:
            reason = reasons.get((name, key)) or reasons.get((name, None))
            unapplied.append((name, key, reason or f"The task's change to {key} makes no difference to this seed."))
    return Differences(rows, unapplied, titles)


@sandboxed()
def revert(start: Start, name: str, key: str, column: str | None) -> Edited[None]:
    """Take back the change to a row, or to one cell of it, unless other changes depend on it."""
    changes = {table: dict(entries) for table, entries in start.changes.items()}
    entry = changes.get(name, {}).get(key)
    if entry is None or (column and not isinstance(entry.get("set"), dict)):
        raise UserError("That change is already gone.")
    left = {cell: value for cell, value in entry["set"].items() if cell.removesuffix(COPY) != column} if column else {}
    left.pop(column, None)
    if left:
        changes[name][key] = {"set": left}
    else:
        del changes[name][key]
    changes = {table: entries for table, entries in changes.items() if entries}
    with open_whole(start) as session:
        known, table = set(session.problems), session.world.tables.get(name)
        row = table and session.row(name, key)
        title = title_of(session, name, row) if row and "set" in entry else None
    with open_seed(start) as seed:
        known.update(problem for problem in seed.problems if problem.column)
    with open_whole(replace(start, changes=changes)) as session:
        for problem in session.problems:
            if problem not in known:
                raise UserError(f"Something else depends on that change, so see to it first. {problem.message}")
    if table and title:
        return edit(replace(start, changes=changes), lambda editor: editor.follow_name(table, key, title))
    return Edited(changes, None)


def _masked(table: Table, row: Row | None) -> Row | None:
    return row and {name: None if table.columns[name].secret else value for name, value in row.items()}
