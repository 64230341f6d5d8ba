"""Writes rows into a throwaway session, to find out whether they are allowed and what the task's changes become."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import apsw

from authoring.data.sandboxed import layout
from authoring.data.sandboxed.reading import existing, open_seed, open_whole
from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.state import Changes, RowChange, Start
from goldsmith_runtime.engine.tables import storage
from goldsmith_runtime.engine.tables.changes import as_task_changes
from goldsmith_runtime.engine.tables.integrity import broken_constraint
from goldsmith_runtime.engine.tables.storage import next_ids
from goldsmith_runtime.engine.titles import title_of
from goldsmith_runtime.engine.values import BadValue, stored_value
from goldsmith_runtime.engine.wording import in_sentence, one_by_one
from goldsmith_runtime.english import listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.values import typed

MAX_CHANGED_ROWS = 10_000

Result = TypeVar("Result")


@dataclass(frozen=True)
class Edited(Generic[Result]):
    changes: Changes  # all of the task's changes, after the edit
    result: Result


def edit(start: Start, work: Callable[["Editor"], Result]) -> Edited[Result]:
    with open_seed(start) as seed:
        floors = {name: _next_ids(seed.db, table) for name, table in seed.world.tables.items()}
    with open_whole(start) as session:
        result = work(Editor(session, start, floors))
        written = session.changes()
    return Edited(_merged(start, written), result)


def is_automatic(table: Table, column: Column) -> bool:
    """Say whether a new row gets a value in this column without the author giving one."""
    is_counter = column is layout.id_column(table) and column.type == "integer"
    return bool(column.pattern or column.stamp or column.secret or is_counter)


def differs(column: Column, given: object, stored: object) -> bool:
    """Say whether a cell would change. Another spelling of an instant does not count, nor None for an empty text."""
    if given is None or stored is None:
        return (given in (None, "")) != (stored in (None, ""))
    return bool(given != stored and (column.type != "instant" or typed(column, given) != typed(column, stored)))


class Editor:
    """Writes rows. A refused write raises BadValue, with the column at fault if there is one, and changes nothing."""

    def __init__(self, session: Session, start: Start, floors: dict[str, Row]) -> None:
        self.session, self.start, self.world, self.db = session, start, session.world, session.db
        self._floors = floors
        self.coming: set[tuple[str, str]] = set()  # tables and keys that may be referred to before they are made

    def create(self, table: Table, given: Row) -> Row:
        row = dict.fromkeys(table.columns) | self._filled_in(table, given)
        if empty := [column for column in table.columns.values() if column.required and row[column.name] is None]:
            labels = listed((column.label for column in empty), most=len(empty))
            raise BadValue(f"{labels} cannot be empty.", empty[0].name)
        row = {name: self._checked(table.columns[name], value) for name, value in row.items()}
        self._require_distinct(table, row, before=None)
        self._write(table, lambda: storage.insert(self.db, table, [(None, row.values())]))
        return row

    def put_back(self, table: Table, row: Row) -> None:
        """Insert a deleted row as it was, even if it holds a value that a new row could not."""
        self._require_distinct(table, row, before=None)
        self._write(table, lambda: storage.insert(self.db, table, [(None, [row[name] for name in table.columns])]))

    def update(self, table: Table, key: str, given: Row) -> None:
        before = existing(self.session, table, key)
        values = {
            name: self._checked(table.columns[name], value)
            for name, value in given.items()
            if differs(table.columns[name], value, before[name])
        }
        for name in values:
            self._require_free_to_change(table, before, table.columns[name])
        values = self._copied_names(table, before, values) | values
        self._require_distinct(table, before | values, before)
        if values:
            [place] = storage.with_key(self.db, table, key)
            statement = storage.update_sql(table.name, tuple(values), "rowid = ?")
            self._write(table, lambda: self.db.execute(statement, [*values.values(), place]))
        if values.keys() & table.title:
            self.follow_name(table, key, title_of(self.session, table, before))

    def follow_name(self, table: Table, key: str, old: str) -> None:
        """Give the row's present name to each row that keeps a copy of its `old` one."""
        row = existing(self.session, table, key)
        new = title_of(self.session, table, row)
        for other, column in self.world.referrers[table.name]:
            if (copy := column + layout.COPY) in other.columns and new != old:
                holding = {column: row[other.references[column].column], copy: old}
                for referrer in self.matching(other, holding, MAX_CHANGED_ROWS + 1):
                    self.update(other, other.key_of(referrer), {copy: new})

    def delete(self, table: Table, key: str) -> None:
        """Delete a row. The caller must deal with the rows that refer to it."""
        storage.delete(self.db, table, storage.with_key(self.db, table, key))

    def matching(self, table: Table, values: Row, limit: int = 1) -> list[Row]:
        condition = " AND ".join(f"{quoted(name)} = ?" for name in values)
        return self.session.rows(table.name, condition, tuple(values.values()), limit)

    def target(self, column: Column, value: object) -> Row | None:
        """Return the row that this value of a reference column names."""
        if column.references is None or value is None:
            return None
        found = self.matching(self.world.tables[column.references.table], {column.references.column: value})
        return found[0] if found else None

    def _filled_in(self, table: Table, given: Row) -> Row:
        row = {name: value for name, value in given.items() if value is not None}
        # Counting on from the seed too keeps a new row from taking the id of one that the task deleted.
        for name, value in _next_ids(self.db, table).items():
            row.setdefault(name, max(value, self._floors[table.name][name], key=lambda one: (len(str(one)), one)))
        for name, column in table.columns.items():
            if name in row:
                continue
            if column.stamp:
                row[name] = self.session.now
            elif layout.is_tenant(self.world, column):
                row[name] = self._tenant_for(table, row)
            elif column.required or name not in given:
                row[name] = column.default
        for name in (name for name, column in table.columns.items() if column.secret and row.get(name) is None):
            row[name] = hashlib.sha256(repr([table.name, name, *map(row.get, table.key)]).encode()).hexdigest()[:24]
        return row

    def _tenant_for(self, table: Table, row: Row) -> object:
        """Choose a new row's tenant: that of a row that it refers to, or else the acting user's.

        If the task keeps only some tenants, it is one of those.
        """
        name, kept = self.world.tenant_column or "", self.start.tenants or ()
        tenants = self.world.tables[self.world.tenant_table or ""]
        neighbours = [self.target(table.columns[column], row.get(column)) for column in table.references]
        candidates = [other[name] for other in [*neighbours, self.session.user] if other and other.get(name)]
        candidates += [*kept, *map(tenants.key_of, self.session.rows(tenants.name, limit=1))]
        return next((tenant for tenant in candidates if not kept or str(tenant) in kept), None)

    def _checked(self, column: Column, value: object) -> object:
        if value is None and column.required:
            raise BadValue(f"{column.label} cannot be empty.", column.name)
        try:
            value = stored_value(column, value)
        except BadValue as error:
            raise BadValue(f"{column.label}: {error}.", column.name) from None
        if value is None:
            return None
        if column.date_only:
            value = str(value)[: len("2026-03-02")]
        if column.choices and value not in column.choices:
            choices = one_by_one(choice.replace("_", " ") for choice in column.choices)
            raise BadValue(f"{column.label} cannot be “{str(value)[:60]}”. It is one of: {choices}.", column.name)
        if (to := column.references) and (to.table, str(value)) not in self.coming and not self.target(column, value):
            wanted = in_sentence(self.world.tables[to.table].label)
            raise BadValue(
                f"{column.label}: there is no {wanted} “{str(value)[:60]}”. Pick one from the list.", column.name
            )
        return value

    def _require_free_to_change(self, table: Table, row: Row, column: Column) -> None:
        if column.name in table.key:
            raise BadValue(
                f"{column.label} identifies this row, so it cannot change. Add another row instead.", column.name
            )
        for other, name in self.world.referrers[table.name]:
            if other.references[name].column == column.name and self.matching(other, {name: row[column.name]}):
                message = f"{other.plural} refer to this row by its {in_sentence(column.label)}, so that cannot change."
                raise BadValue(message, column.name)

    def _require_distinct(self, table: Table, row: Row, before: Row | None) -> None:
        for names in (table.key, *table.unique):
            values = {name: row[name] for name in names}
            if before and all(before[name] == value for name, value in values.items()):
                continue
            for other in self.matching(table, values):
                same = listed(in_sentence(table.columns[name].label) for name in names)
                raise BadValue(
                    f"{table.label} “{title_of(self.session, table, other)}” already has the same {same}.", names[-1]
                )

    def _copied_names(self, table: Table, before: Row, values: Row) -> Row:
        """Return new values for the cells that copy the name of a referred row, where the reference changes."""
        copies: Row = {}
        for name in values.keys() & table.references.keys():
            if before.get(name + layout.COPY):
                target = self.target(table.columns[name], values[name])
                copies[name + layout.COPY] = target and title_of(self.session, table.references[name].table, target)
        return copies

    def _write(self, table: Table, statement: Callable[[], object]) -> None:
        try:
            statement()
        except apsw.ConstraintError as error:
            raise BadValue(f"That is not allowed here: {broken_constraint(self.world, error, table)}.") from None
        except apsw.TooBigError:
            raise BadValue("That row is too long.") from None


def _next_ids(db: apsw.Connection, table: Table) -> Row:
    """Return the next free value of each column that has an id pattern, and of an integer key."""
    ids, own = next_ids(db, table), layout.id_column(table)
    if own and own.type == "integer":
        ids[own.name] = (db.execute(f"SELECT max({quoted(own.name)}) FROM {quoted(table.name)}").get or 0) + 1
    return ids


def _merged(start: Start, written: list[RowChange]) -> Changes:
    """Merge written rows into the task's changes. A value that is typed back to the seed's is no longer a change."""
    changes = {name: dict(entries) for name, entries in start.changes.items()}
    with open_seed(start) as seed:
        for change in written:
            net = RowChange(change.table, change.key, seed.row(change.table, change.key), change.after)
            entries = changes.setdefault(change.table, {})
            if net.before == net.after:
                entries.pop(change.key, None)
            else:
                entries |= as_task_changes(seed.world, [net], secrets=True)[change.table]
    if (count := sum(map(len, changes.values()))) > max(MAX_CHANGED_ROWS, sum(map(len, start.changes.values()))):
        raise UserError(
            f"The task would change {count:,} rows of its seed, and may change up to {MAX_CHANGED_ROWS:,}. "
            "Work in smaller parts, and save each as a shared seed."
        )
    return {name: entries for name, entries in changes.items() if entries}
