"""Says, in an author's words, how what a gold reads and writes differs between two versions of its data."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from authoring.data.sandboxed.likeness import Likeness, Renames
from authoring.following_values.records import Record, Survey, acting_user, survey
from goldsmith_runtime.engine.definition import Column, Reference, Row, Table
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.engine.titles import title_of
from goldsmith_runtime.english import capitalised, listed, quoted, says
from goldsmith_runtime.judging.rows import RowNames, referred_row
from goldsmith_runtime.judging.values import is_compared, is_generated, typed
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.sources import table_of
from goldsmith_runtime.runs.stage import Stage

OTHER_WRITES = "The gold would write to other rows or columns"


@dataclass(frozen=True)
class Difference:
    sentence: str
    values: dict[str, str] = field(default_factory=dict)  # what a text may quote, with what it would have to say now


def compare(before: Case, after: Case, world: str, ids: Mapping[str, str], renames: Renames) -> list[Difference]:
    """Play the gold on both. In `world`, an id in `ids` or a choice in `renames` has only got another name."""
    with open_stage(before) as old, open_stage(after) as new:
        was, now = survey(old, before.task.gold), survey(new, after.task.gold)
        comparer = _Comparer(old, new, was, Likeness(old.worlds, was, now, world, ids, renames))
        found: list[Difference] = []
        for number, (earlier, later) in enumerate(zip(was.steps, now.steps, strict=True), 1):
            found += comparer.steps(f"step {number}", earlier, later)
        numbers = {step.id: number for number, step in enumerate(was.steps, 1)}
        for place, record in was.used.items():
            found += comparer.records(f"step {numbers[place.step]}", record, now.used.get(place))
        for name in old.worlds:
            if user := acting_user(old, name):
                found += comparer.records("the agent", user, acting_user(new, name))
    # Several steps may see the same cell.
    return list({difference.sentence: difference for difference in found}.values())


class _Comparer:
    def __init__(self, old: Stage, new: Stage, was: Survey, likeness: Likeness) -> None:
        self._old, self._new, self._was, self._like = old, new, was, likeness
        self._old_names, self._new_names = RowNames(old.sessions), RowNames(new.sessions)
        # The rows of a long list have the same columns, and refer to the same few records.
        self._tables: dict[tuple[str, ...], Table | None] = {}
        self._renamed: dict[tuple[str, Reference, object, object], bool] = {}

    def steps(self, step: str, old: PlayedStep, new: PlayedStep) -> Iterator[Difference]:
        if old.answer.ok and new.answer.ok:
            yield from self._writes(step, old, new)
            if not (old.changes or new.changes):
                yield from self._answers(step, old.world, "", old.answer.result, new.answer.result)
        elif new.answer.ok:
            yield Difference(f"{capitalised(step)} would no longer be refused.")
        elif old.answer.ok or not self._like.is_same(old.world, "", old.answer.error, new.answer.error):
            reason = "" if old.answer.ok else " for another reason"
            yield Difference(f"{capitalised(step)} would be refused{reason}: {new.answer.error}")

    def records(self, user: str, old: Record, new: Record | None) -> Iterator[Difference]:
        """Compare the whole of a record, since a request can describe it by a cell that no answer shows."""
        if new is None:
            return
        if self._identity(old.world, old.table, old.row) == new.table.key_of(new.row):
            yield from self._cells(old.world, old.table, old.row, new.row)
        else:
            was = self._old_names.row_name(old.world, old.table, old.row)
            now = self._new_names.row_name(new.world, new.table, new.row)
            yield Difference(f"{capitalised(user)} would use {now} in place of {was}.", {old.title: new.title})

    def _writes(self, step: str, old: PlayedStep, new: PlayedStep) -> Iterator[Difference]:
        world, left = old.world, self._compared(self._new, new)
        for table, was in self._compared(self._old, old):
            key = self._identity(world, table, was.after or was.before or {})
            alike = [one for one in left if (one[1].table, one[1].operation) == (was.table, was.operation)]
            # A new row's key follows from the data, so those are paired in order.
            twin = next((one for one in alike if one[1].key == key), alike[0] if alike and not was.before else None)
            if twin:
                left.remove(twin)
                yield from self._written(step, world, table, was, twin[1])
            else:
                yield Difference(
                    f"{OTHER_WRITES}: {step} would no longer {_doing(self._old_names, world, table, was)}."
                )
        for table, now in left:
            # A table that the world has only now records more of the same step, so the step has not gone astray.
            opening = f"{OTHER_WRITES}: {step}" if table.name in self._old.worlds[world].tables else capitalised(step)
            yield Difference(f"{opening} would also {_doing(self._new_names, world, table, now)}.")

    def _compared(self, stage: Stage, step: PlayedStep) -> list[tuple[Table, RowChange]]:
        world = stage.worlds[step.world]
        changes = [(world.tables[one.table], one) for one in step.changes if one.table != world.audit_trail]
        return [(table, one) for table, one in changes if one.operation != "set" or _set_columns(table, one)]

    def _written(self, step: str, world: str, table: Table, old: RowChange, new: RowChange) -> Iterator[Difference]:
        if old.after is None or new.after is None:
            return
        now_table = self._new.worlds[world].tables[table.name]
        was, now = _set_columns(table, old), _set_columns(now_table, new)
        name = self._old_names.row_name(world, table, old.after) if old.before else f"the new {table.noun}"
        for verb, columns in (("no longer", was.keys() - now.keys()), ("also", now.keys() - was.keys())):
            if old.before and columns:
                labels = listed(column.label for column in (was | now).values() if column.name in columns)
                yield Difference(f"{OTHER_WRITES}: {step} would {verb} change {labels} of {name}.")
        written = was.keys() & now.keys() if old.before else (was.keys() | now.keys()) & new.after.keys()
        for cell, column in table.columns.items():
            if cell in written and (values := self._values(world, table, cell, old.after[cell], new.after[cell])):
                sentence = f"{capitalised(step)} would set {column.label} of {name} to {values[1]}, not {values[0]}."
                yield Difference(sentence, self._quotable(world, table, cell, old.after[cell], new.after[cell]))
        if old.before and new.before:
            yield from self._cells(world, table, old.before, new.before)

    def _answers(self, step: str, world: str, name: str, old: object, new: object) -> Iterator[Difference]:
        """Compare two values of the field `name` in a step's answer."""
        if isinstance(old, list) and isinstance(new, list):
            yield from self._lists(step, world, name, old, new)
        elif isinstance(old, dict) and isinstance(new, dict):
            table = self._table(world, old)
            if table and self._mark(world, name, old, is_old=True) != self._mark(world, name, new, is_old=False):
                yield from self._lists(step, world, name, [old], [new])
                return
            if table:
                yield from self._cells(world, table, old, new)
            for key in old:
                if key in new and not (table and key in table.columns):
                    yield from self._answers(step, world, key, old[key], new[key])
        elif not self._like.is_same(world, name, old, new):
            about = f" for {name.replace('_', ' ')}" if name else ""
            sentence = f"{capitalised(step)} would get {_spelt(new)}{about}, not {_spelt(old)}."
            is_plain = all(isinstance(value, str | int | float) for value in (old, new))
            yield Difference(sentence, {str(old): str(new)} if is_plain else {})

    def _lists(self, step: str, world: str, name: str, old: list[object], new: list[object]) -> Iterator[Difference]:
        places: dict[str, list[int]] = {}
        for place, item in enumerate(new):
            places.setdefault(self._mark(world, name, item, is_old=False), []).append(place)
        marks = [self._mark(world, name, item, is_old=True) for item in old]
        twins = [places[mark].pop(0) if places.get(mark) else None for mark in marks]
        order = [twin for twin in twins if twin is not None]
        explained: set[str] | None = None
        for item, twin in zip(old, twins, strict=True):
            for difference in self._answers(step, world, name, item, new[twin]) if twin is not None else ():
                if len(old) == 1 or not self._table(world, item) or self._is_in_reply(world, item):
                    yield difference
                    continue
                # The reply's "high" is not about this row, if a row that the reply is about has that value too.
                explained = self._values_of_subjects(world, old) if explained is None else explained
                values = {was: now for was, now in difference.values.items() if was not in explained}
                yield Difference(difference.sentence, values)
        gone = [item for item, twin in zip(old, twins, strict=True) if twin is None]
        come = [new[place] for place in sorted(set(range(len(new))) - set(order))]
        # Items that are no table's rows have nothing to be paired by but their order.
        while gone and come and not self._table(world, gone[0]):
            yield from self._answers(step, world, name, gone.pop(0), come.pop(0))
        count = {str(len(old)): str(len(new))} if len(old) != len(new) else {}
        if gone:
            names = listed((self._item_name(self._old, world, item) for item in gone), most=4)
            ids = {word: "none" for item in gone for word in self._words_for(world, item)}
            yield Difference(f"{capitalised(step)} would no longer find {names}.", count | ids)
        if come:
            names = listed((self._item_name(self._new, world, item) for item in come), most=4)
            yield Difference(f"{capitalised(step)} would also find {names}.", count)
        if order != sorted(order):
            yield Difference(f"{capitalised(step)} would list what it finds in another order.")

    def _is_in_reply(self, world: str, item: object) -> bool:
        return any(says(self._old.task.reply or "", word) for word in self._words_for(world, item))

    def _values_of_subjects(self, world: str, items: list[Any]) -> set[str]:
        """Return the values of the rows that the gold uses or writes, and of the `items` that its reply names."""
        rows = [record.row for record in self._was.used.values() if record.world == world]
        rows += [change.after or {} for step in self._was.steps if step.world == world for change in step.changes]
        rows += [item for item in items if self._is_in_reply(world, item)]
        return {
            value
            for row in rows
            if (table := self._table(world, row))
            for cell in table.columns.keys() & row.keys()
            for value in self._quotable(world, table, cell, row[cell], row[cell])
        }

    def _cells(self, world: str, table: Table, old: Row, new: Row) -> Iterator[Difference]:
        now_table = self._new.worlds[world].tables.get(table.name, table)
        for cell, column in table.columns.items():
            if cell not in old or not (is_compared(column) or column.stamp):
                continue
            if cell not in now_table.columns and old[cell] not in (None, ""):
                yield Difference(f"{table.plural} would have no {column.label}, which the gold sees now.")
            elif cell in new and (values := self._values(world, table, cell, old[cell], new[cell])):
                name = self._item_name(self._old, world, old, table)
                sentence = f"{column.label} of {name} would be {values[1]}, not {values[0]}."
                yield Difference(sentence, self._quotable(world, table, cell, old[cell], new[cell]))

    def _values(self, world: str, table: Table, cell: str, old: object, new: object) -> tuple[str, str] | None:
        """Return a cell before and after as a person reads it, unless the two mean the same."""
        if old == new and cell not in table.references:
            return None
        column, now_column = table.columns[cell], self._column_now(world, table, cell)
        if isinstance(old, list | dict) or isinstance(new, list | dict):
            old, new = json.dumps(old), json.dumps(new)
        is_same = self._like.is_same(world, cell, old, new, table) or typed(column, old) == typed(now_column, new)
        if (is_same and not self._is_renamed(world, column, old, new)) or {old, new} <= {None, ""}:
            return None
        was, now = self._old_names.value(world, column, old), self._new_names.value(world, now_column, new)
        if was != now:
            return was, now
        return (f"{was} ({old})", f"{now} ({new})") if column.references else _where_they_part(str(old), str(new))

    def _is_renamed(self, world: str, column: Column, old: object, new: object) -> bool:
        """Say whether the row that a reference names goes by another name."""
        if column.references is None or column.references.table not in self._new.worlds[world].tables:
            return False
        if (key := (world, column.references, old, new)) not in self._renamed:
            was = referred_row(self._old.sessions[world], column, old)
            now = was and referred_row(self._new.sessions[world], column, new)
            table = self._old.worlds[world].tables[column.references.table]
            self._renamed[key] = not all(
                self._like.is_same(world, cell, was[cell], now[cell], table)
                for cell in table.title
                if was and now and cell in now
            )
        return self._renamed[key]

    def _quotable(self, world: str, table: Table, cell: str, old: object, new: object) -> dict[str, str]:
        column = table.columns[cell]
        if old in (None, "") or isinstance(old, list | dict) or column.type == "boolean":
            return {}
        words = []
        for stage, its, value in ((self._old, column, old), (self._new, self._column_now(world, table, cell), new)):
            session = stage.sessions[world]
            if its.references and not its.choices and (row := referred_row(session, its, value)):
                value = title_of(session, its.references.table, row)
            value = typed(its, value) if its.type == "number" else value
            words.append("none" if value in (None, "") else str(value).replace("_", " ") if its.choices else str(value))
        return {words[0]: words[1]}

    def _column_now(self, world: str, table: Table, cell: str) -> Column:
        return self._new.worlds[world].tables.get(table.name, table).columns.get(cell, table.columns[cell])

    def _table(self, world: str, item: object) -> Table | None:
        if not isinstance(item, dict):
            return None
        if (key := (world, *item)) not in self._tables:
            self._tables[key] = table_of(self._old.worlds[world], item)
        return self._tables[key]

    def _identity(self, world: str, table: Table, row: Row) -> str:
        return table.key_of({cell: self._like.now(world, cell, row.get(cell), table) for cell in table.key})

    def _mark(self, world: str, name: str, item: Any, *, is_old: bool) -> str:
        """Return what an item of a list is recognised by: a row by its key, and anything else by all of it."""
        if table := self._table(world, item):
            return self._identity(world, table, item) if is_old else table.key_of(item)
        return repr(self._like.now(world, name, item) if is_old else item)

    def _item_name(self, stage: Stage, world: str, item: Any, table: Table | None = None) -> str:
        table = table or (table_of(stage.worlds[world], item) if isinstance(item, dict) else None)
        if table is None:
            return _spelt(item)
        row = stage.sessions[world].row(table.name, table.key_of(item)) or item
        return RowNames(stage.sessions).row_name(world, table, row)

    def _words_for(self, world: str, item: Any) -> list[str]:
        table = self._table(world, item)
        if table is None:
            return [item] if isinstance(item, str) else []
        numbers = [str(item[cell]) for cell, column in table.columns.items() if column.pattern and item.get(cell)]
        return [*numbers, title_of(self._old.sessions[world], table, item)]


def _set_columns(table: Table, change: RowChange) -> dict[str, Column]:
    before, after = change.before or {}, change.after or {}
    return {
        name: column
        for name, column in table.columns.items()
        if is_compared(column) and not is_generated(table, column) and before.get(name) != after.get(name)
    }


def _doing(names: RowNames, world: str, table: Table, change: RowChange) -> str:
    name = names.row_name(world, table, change.before or change.after or {})
    if change.operation == "set":
        return f"change {listed(column.label for column in _set_columns(table, change).values())} of {name}"
    return f"{'delete' if change.before else 'add'} {name}"


def _spelt(value: object) -> str:
    if isinstance(value, dict):
        return quoted(", ".join(str(part) for part in value.values() if isinstance(part, str) and " " in part) or value)
    return "nothing" if value in (None, "", []) else quoted(value) if isinstance(value, str | list) else str(value)


def _where_they_part(old: str, new: str) -> tuple[str, str]:
    """Quote two long texts from just before their first difference."""
    first = next((place for place, (one, other) in enumerate(zip_longest(old, new)) if one != other), 0)
    start = max((found.end() for found in re.finditer(r"\s", old[: max(0, first - 15)])), default=0)
    return quoted("…" * bool(start) + old[start:]), quoted("…" * bool(start) + new[start:])
