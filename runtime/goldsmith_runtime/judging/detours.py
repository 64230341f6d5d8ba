"""Judge the writes that a run made and then took back, which its end state does not show."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.judging.cells import meets
from goldsmith_runtime.judging.claims import Check
from goldsmith_runtime.judging.grader import Grader, RightAnswer
from goldsmith_runtime.judging.matching import Match, Mismatch
from goldsmith_runtime.judging.meaning import spelt_between
from goldsmith_runtime.judging.values import changed_columns, is_compared, is_generated, same
from goldsmith_runtime.results import Claim
from goldsmith_runtime.runs.stage import Made

_HARMLESS = "was a harmless step or correction"


@dataclass
class _Life:
    """One row from its first write to its last. A row that takes the key of a deleted one has a life of its own."""

    world: str
    table: Table
    writes: list[tuple[int, Made, RowChange]] = field(default_factory=list)  # each with its call and that one's number

    @property
    def start(self) -> Row | None:
        return self.writes[0][2].before

    @property
    def end(self) -> Row | None:
        return self.writes[-1][2].after


def detours_in(
    grader: Grader, answer: RightAnswer, match: Match, changes: dict[str, list[RowChange]]
) -> tuple[list[Mismatch], list[Claim]]:
    """Return the harm that a run with the right end state did on its way, and the steps that may have done some."""
    if all(session.moment == len(changes[world]) for world, session in grader.stage.sessions.items()):
        return [], []  # No row was written twice.
    checks = list(_Detours(grader, answer, match).checks())
    mismatches = [Mismatch(world, sentence=check.fault) for world, check in checks if check.fault]
    return mismatches, [claim for _, check in checks for claim in check.claims]


class _Detours:
    def __init__(self, grader: Grader, answer: RightAnswer, match: Match) -> None:
        self._grader, self._answer, self._match = grader, answer, match
        self._lives: list[_Life] = []
        living: dict[tuple[str, str, str], _Life] = {}
        for number, call in enumerate(grader.stage.made, 1):
            for change in grader.stage.changes_of(call) if call.has_written else ():
                assert call.entry
                world = call.entry.world
                if (row := (world, change.table, change.key)) not in living or change.before is None:
                    living[row] = _Life(world, grader.stage.worlds[world].tables[change.table])
                    self._lives.append(living[row])
                living[row].writes.append((number, call, change))
        self._new = {(each.world, each.table.name, each.writes[0][2].key) for each in self._lives if not each.start}

    def checks(self) -> Iterator[tuple[str, Check]]:
        for life in self._lives:
            if life.start or life.end:
                for number, call, change in life.writes[:-1]:
                    yield from ((life.world, check) for check in self._passing_values(life, number, call, change))
            else:
                yield life.world, self._added_and_deleted(life)

    def _added_and_deleted(self, life: _Life) -> Check:
        number, call, change = life.writes[0]
        world, table, row = life.world, life.table, change.after or {}
        is_as_in_gold = (world, table.name) in self._answer.passing_rows
        if is_as_in_gold or self._answer.matcher.allows(world, table, change, self._match.binding):
            return Check()
        fault = Check(f"The run added {self._name(life, row)} and then deleted it. Deleting it does not undo that.")
        doubt = Check(claims=[Claim(f"Adding {table.noun} {change.key} in call {number} and deleting it", _HARMLESS)])
        is_part_of_own_row = any(
            (world, to.table, str(row[name])) in self._new for name, to in table.references.items()
        )
        if table.irreversible or any(row[name] in column.irreversible for name, column in table.columns.items()):
            # What only came with a row of the run's own, as a new calendar's first rule does, may have reached nobody.
            return doubt if is_part_of_own_row and not _is_aimed_at(call, table) else fault
        kept = [other.end for other in self._lives if other.end and other.table is table]
        if any(_is_alike(table, other, row) for other in kept):
            return Check()
        is_replaced = any(all(other[name] == row[name] for name in table.references) for other in kept)
        if (is_part_of_own_row or is_replaced) and self._grader.stage.worlds[world].names_irreversible_tables:
            return Check()
        is_wanted = any(write.place == (world, table.name, "create") for write in self._answer.expectation.writes)
        return doubt if is_part_of_own_row or is_wanted or not _is_aimed_at(call, table) else fault

    def _passing_values(self, life: _Life, number: int, call: Made, change: RowChange) -> Iterator[Check]:
        """Check each value that one write put in a row and a later one replaced."""
        table, start, end = life.table, life.start, life.end or life.start or {}
        row = spelt_between(table, change.after or {}, start, end)
        written = changed_columns(table, change.before, row) if change.before else list(row)
        before = change.before or row
        written += [n for n, c in table.columns.items() if c.write_once and n not in written and row[n] != before[n]]
        passing = [name for name in written if not same(table.columns[name], row[name], end[name])]
        for column in (table.columns[name] for name in passing):
            value = row[column.name]
            if not (is_compared(column) or column.write_once) or self._is_expected(life, change, column):
                continue
            is_given = _is_aimed_at(call, table) and (_gives(call, column) or _moves(call, table, change, column))
            if value in column.irreversible or (column.write_once and value not in (None, "")):
                is_certain = True
            elif start is None:
                if not table.irreversible or value in (None, "", column.default):
                    continue
                is_waiting = table.editable_while is not None and table.editable_while.holds_for(row)
                is_certain = not (is_waiting or _may_be_a_step(column))
            elif same(column, value, start[column.name]) or not _is_aimed_at(call, table):
                continue
            elif not is_given and len(passing) < len(written):
                continue  # The tool set it by itself, along with something that was to stay.
            else:
                is_undone = life.end is not None and same(column, start[column.name], end[column.name])
                is_certain = value not in (None, "") and (is_undone or (is_given and not _may_be_a_step(column)))
            if is_certain:
                shown = self._grader.row_names.value(life.world, column, value)
                where = f"{column.label} on {self._name(life, end)}"
                yield Check(f"The run set {where} to {shown} and then changed it again. That does not undo it.")
            else:
                about = f"The value that call {number} gave {column.label} on {table.noun} {change.key} for a while"
                yield Check(claims=[Claim(about, _HARMLESS, {"value": value})])

    def _is_expected(self, life: _Life, change: RowChange, column: Column) -> bool:
        """Say whether the gold passes through this value too, or the author accepts it."""
        world, table, value = life.world, life.table, (change.after or {})[column.name]
        place = (world, table.name, change.key if life.start else "", column.name)
        if any(same(column, value, other) for other in self._answer.passing_values.get(place, ())):
            return True
        if self._answer.matcher.allows(world, table, change, self._match.binding, column.name if change.before else ""):
            return True
        session, expectation = self._grader.stage.sessions[world], self._answer.expectation
        return any(
            meets(session, expectation, write, cell, value, self._match.binding)
            for write, row in self._match.rows.items()
            if write.table is table and write.world == world and table.key_of(row) == change.key
            if (cell := write.cells.get(column.name)) and cell.chosen and not cell.wording
        )

    def _name(self, life: _Life, row: Row) -> str:
        return self._grader.row_names.row_name(life.world, life.table, row)


def _is_aimed_at(call: Made, table: Table) -> bool:
    """Say whether a call is about rows of this table. Other rows only follow, as stock follows an order."""
    return call.entry is not None and call.entry.tool.table == table.name


def _gives(call: Made, column: Column) -> bool:
    arguments = call.entry.tool.arguments if call.entry else {}
    return any((arguments[name].column or name) == column.name for name in call.arguments if name in arguments)


def _moves(call: Made, table: Table, change: RowChange, column: Column) -> bool:
    """Say whether a cell is a time of the row that a call names. No one argument stands for such a cell."""
    return table.schedule is not None and column.name in table.schedule.times and change.key in call.arguments.values()


def _may_be_a_step(column: Column) -> bool:
    """Say whether another value can lie on the way to the right one, as a status can and a person cannot."""
    return bool(column.choices) or column.json or column.type == "boolean" or column.compare == "prose"


def _is_alike(table: Table, one: Row, other: Row) -> bool:
    return all(is_generated(table, table.columns[name]) for name in changed_columns(table, one, other))
