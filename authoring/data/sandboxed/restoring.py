"""Bringing back a deleted row, with the rows and the references that its deletion took."""

from dataclasses import dataclass, replace

from authoring.data.sandboxed.editor import MAX_CHANGED_ROWS, Edited, Editor, edit
from authoring.data.sandboxed.layout import COPY
from authoring.data.sandboxed.reading import open_seed, open_whole
from authoring.data.sandboxed.related import as_list, listers_of
from goldsmith_runtime.engine.definition import Reference, Row, SqlValue, Table
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import Changes, Start
from goldsmith_runtime.engine.titles import listed_keys, title_of
from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.errors import UserError

Key = tuple[str, str]  # a table and the key of one of its rows


@dataclass(frozen=True)
class Deletion:
    """The task's changes on each side of the edit that deleted a row. Both are empty if that edit is not known."""

    before: Changes
    after: Changes


@dataclass(frozen=True)
class Restored:
    title: str
    rows: int  # besides the row itself
    references: int


def is_deleted(changes: Changes, table: str, key: str) -> bool:
    return changes.get(table, {}).get(key, {}).get("delete") is True


@sandboxed()
def restore_row(start: Start, name: str, key: str, deletion: Deletion) -> Edited[Restored] | None:
    """Bring back a deleted row, keeping what the author changed on purpose. Return None if the seed lacks it."""
    with open_seed(start) as seed:
        if name not in seed.world.tables or seed.row(name, key) is None:
            return None
        deliberate = _deliberate(seed, start.changes, deletion.before, (name, key))
        with open_whole(replace(start, changes=deliberate)) as origin:
            return edit(start, lambda editor: _Restorer(editor, seed, origin, deletion.after).restore((name, key)))


def _deliberate(seed: Session, now: Changes, before: Changes, first: Key) -> Changes:
    """Leave out of the earlier changes each deletion that has been taken back, or that came of another."""

    def stands(name: str, key: str) -> bool:
        if (name, key) == first:
            return False
        if not is_deleted(before, name, key):
            return True
        table = seed.world.tables[name]
        row = seed.row(name, key) or {}
        needed = [(to, row.get(column)) for column, to in table.references.items() if table.columns[column].required]
        parents = [(to.table, parent) for to, value in needed for parent in _holding(seed, to, value)]
        return is_deleted(now, name, key) and not any(is_deleted(before, *parent) for parent in parents)

    return {
        name: {key: entry for key, entry in entries.items() if stands(name, key)}
        for name, entries in before.items()
        if name in seed.world.tables
    }


def _holding(session: Session, place: Reference, value: SqlValue) -> dict[str, Row]:
    table = session.world.tables[place.table]
    rows = session.rows(table.name, f"{quoted(place.column)} = ?", (value,), MAX_CHANGED_ROWS)
    return {table.key_of(row): row for row in rows}


class _Restorer:
    """Puts rows back. `origin` is the data before the deletion, and `left` the changes that the deletion left."""

    def __init__(self, editor: Editor, seed: Session, origin: Session, left: Changes) -> None:
        self._editor, self._now, self._tables = editor, editor.session, editor.world.tables
        self._seed, self._origin, self._left = seed, origin, left
        self._back: dict[Key, Row] = {}

    def restore(self, first: Key) -> Restored:
        self._gather(first)
        self._leave_out_orphans(first)
        stayed = [
            (table, column, row)
            for (name, _), parent in self._back.items()
            for table, column, row in self._referrers(name, parent)
            if self._now.row(table.name, table.key_of(row))
        ]
        for (name, key), row in self._back.items():
            self._take_from_heir(self._tables[name], key, row)
        for (name, _), row in self._back.items():
            table = self._tables[name]
            lost = [column for column in table.references if self._lost_target(table, row, column)]
            emptied = [cell for column in lost for cell in (column, column + COPY) if cell in row]
            self._editor.put_back(table, row | dict.fromkeys(emptied))
        references = sum(self._point_back(*referrer) for referrer in stayed)
        references += sum(self._list_again(self._tables[name], row) for (name, _), row in self._back.items())
        return Restored(title_of(self._now, first[0], self._back[first]), len(self._back) - 1, references)

    def _gather(self, first: Key) -> None:
        waiting = [(first, self._origin.row(*first) or self._seed.row(*first) or {})]
        while waiting:
            (name, key), parent = waiting.pop()
            if (name, key) not in self._back:
                self._back[name, key] = parent
                waiting += [
                    ((table.name, table.key_of(row)), row)
                    for table, column, row in self._referrers(name, parent)
                    if table.columns[column].required and not self._now.row(table.name, table.key_of(row))
                ]

    def _leave_out_orphans(self, first: Key) -> None:
        """Leave out each row that also needs another deleted row. It comes back when that one does."""
        while orphans := {
            place: lost
            for place, row in self._back.items()
            for name, column in self._tables[place[0]].columns.items()
            if column.references and column.required and (lost := self._lost_target(self._tables[place[0]], row, name))
        }:
            if first in orphans:
                raise UserError(f"It cannot do without the {orphans[first]}, which is deleted too. Revert that first.")
            for place in orphans:
                del self._back[place]

    def _lost_target(self, table: Table, row: Row, column: str) -> str:
        """Name the row that the cell refers to, if that is deleted and is not coming back."""
        to = table.references[column]
        for session in (self._origin, self._seed):
            for key, target in _holding(session, to, row[column]).items():
                if (to.table, key) not in self._back and not _holding(self._now, to, row[column]):
                    return f"{in_sentence(self._tables[to.table].label)} “{title_of(session, to.table, target)}”"
        return ""

    def _referrers(self, name: str, parent: Row) -> list[tuple[Table, str, Row]]:
        return [
            (table, column, row)
            for table, column in self._editor.world.referrers[name]
            for row in _holding(
                self._origin, Reference(table.name, column), parent[table.references[column].column]
            ).values()
        ]

    def _take_from_heir(self, table: Table, key: str, row: Row) -> None:
        """Delete the heir's copy of a link. A link whose key named the deleted row was handed over as a copy."""
        for column in table.references.keys() & table.key:
            for other, entry in self._left.get(table.name, {}).items():
                copy = entry.get("create")
                is_copy = isinstance(copy, dict) and copy | {column: row[column]} == row
                if is_copy and other != key and not self._origin.row(table.name, other):
                    self._editor.delete(table, other)

    def _point_back(self, table: Table, column: str, row: Row) -> bool:
        """Give a reference its value again, unless the author has given it another since."""
        key = table.key_of(row)
        value = (self._now.row(table.name, key) or {}).get(column, row[column])
        if value == row[column] or value not in (None, self._left_in(table, key, column)):
            return False
        self._editor.update(table, key, {cell: row[cell] for cell in (column, column + COPY) if cell in row})
        return True

    def _list_again(self, table: Table, row: Row) -> int:
        """Put the row back in each list that had it, and return how many those are."""
        count = 0
        for other, name, listers in listers_of(self._origin, table, row):
            for key, was in ((other.key_of(lister), lister[name]) for lister in listers):
                column, now = other.columns[name], self._now.row(other.name, key)
                if now and table.key_of(row) not in (keys := listed_keys(column, now[name])):
                    is_as_left = now[name] == self._left_in(other, key, name)
                    keys = listed_keys(column, was) if is_as_left else [*keys, table.key_of(row)]
                    known = [(self._seed.row(other.name, key) or {}).get(name), was]
                    same = (text for text in known if set(listed_keys(column, text)) == set(keys))
                    self._editor.update(other, key, {name: next(same, as_list(table, keys))})
                    count += 1
        return count

    def _left_in(self, table: Table, key: str, column: str) -> object:
        entry = self._left.get(table.name, {}).get(key, {})
        values = entry.get("set") or entry.get("create")
        return values.get(column) if isinstance(values, dict) else None
