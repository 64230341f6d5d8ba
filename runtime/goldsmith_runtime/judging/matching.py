"""Match a run's changes with an expectation. New rows match by content, and references to them follow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.judging.cells import Binding, meets, renamed_ids
from goldsmith_runtime.judging.conditions import holds
from goldsmith_runtime.judging.expectation import Cell, Expectation, Write
from goldsmith_runtime.judging.meaning import Speller
from goldsmith_runtime.judging.pairing.candidates import Candidates
from goldsmith_runtime.judging.pairing.graph import largest_matching, left_over
from goldsmith_runtime.judging.pairing.guess import Guess
from goldsmith_runtime.judging.pairing.puzzle_builder import Found, PuzzleBuilder
from goldsmith_runtime.judging.pairing.search import solve
from goldsmith_runtime.judging.prose.edits import has_lost
from goldsmith_runtime.judging.prose.facts import fault_in
from goldsmith_runtime.judging.values import changed_columns
from goldsmith_runtime.task_file.spec import AllowedWrite, Condition, Free


@dataclass(frozen=True, slots=True)
class Mismatch:
    """A write that was not made, a wrong cell of a write, or, where `write` is None, an extra change."""

    world: str
    write: Write | None = None
    cell: Cell | None = None
    change: RowChange | None = None
    columns: Sequence[str] = ()  # of an extra edit
    sentence: str = ""  # what is wrong, where that does not follow from the rest


@dataclass(frozen=True, slots=True)
class Match:
    mismatches: list[Mismatch]
    # These three are whole only if there is no mismatch.
    binding: Binding
    rows: dict[Write, Row] = field(default_factory=dict)  # the run's row for each write that it made
    notes: list[tuple[Write, str, RowChange]] = field(default_factory=list)  # text that it added to those, by column


@dataclass(frozen=True, slots=True)
class _Changes:
    """A run's changes, sorted for matching."""

    created: dict[tuple[str, str], list[RowChange]]  # by world and table
    takers: dict[tuple[str, str], list[frozenset[Write]]]  # for each of those, the writes that it could stand for
    edited: dict[tuple[str, str, str], RowChange]  # by world, table and key


class Matcher:
    def __init__(self, sessions: dict[str, Session], expectation: Expectation) -> None:
        self.expectation = expectation
        self._sessions = sessions
        self._old = {(w.world, w.table.name, w.key): w for w in expectation.writes if w.operation != "create"}
        self._new: dict[tuple[str, str], list[Write]] = defaultdict(list)
        self._linked: set[Cell] = set()  # whose demand depends on the id of a new row
        self._in_reply = {target for target, _ in expectation.named_in(expectation.reply)}
        anchors = set(self._in_reply)
        for write in expectation.writes:
            if write.operation == "create":
                self._new[write.world, write.table.name].append(write)
            for cell in write.cells.values() if expectation.generated else ():
                if targets := expectation.targets(write, cell):
                    self._linked.add(cell)
                    anchors.update(target for target, _ in targets)
        anchors.update(target for check in expectation.reply_checks for target, _ in expectation.named_in(check))
        anchors.update(expectation.named_in_allowed)
        self._anchors = [write for write in expectation.writes if write in anchors]  # the new rows that are referred to
        self._demanded = {
            write: [cell for cell in write.cells.values() if not isinstance(cell.demand, Free)]
            for write in expectation.writes
        }
        self._references = {w: [cell for cell in cells if cell in self._linked] for w, cells in self._demanded.items()}
        self._candidates = {
            place: Candidates(writes, self._linked, self._is_met) for place, writes in self._new.items()
        }
        self._known: dict[Any, Any] = {}
        self._speller = Speller(sessions, expectation.writes)

    def match(self, changes: dict[str, list[RowChange]], reply: str = "") -> Match:
        """Find a pairing that leaves no mismatch if there is one, and else one that leaves few.

        Of several right pairings, it takes one that suits the reply. The worlds must still be as the run left them.
        """
        run = self._sorted(self._speller.respell(changes))
        binding = self._only_binding(run)
        return self._search(run, reply) if binding is None else self._match(run, binding)

    def _sorted(self, changes: dict[str, list[RowChange]]) -> _Changes:
        run = _Changes(defaultdict(list), defaultdict(list), {})
        for candidates in self._candidates.values():
            candidates.begin_run()
        for world, rows in changes.items():
            for change in rows:
                place = (world, change.table)
                if change.before is None and change.after:
                    run.created[place].append(change)
                    is_wanted = place in self._candidates
                    run.takers[place].append(self._candidates[place].takers(change.after) if is_wanted else frozenset())
                else:
                    run.edited[world, change.table, change.key] = change
        return run

    def _only_binding(self, run: _Changes) -> Binding | None:
        """Return the binding if each new row that is referred to has just one candidate, as in most tasks."""
        binding: Binding = {}
        for anchor in self._anchors:
            place = (anchor.world, anchor.table.name)
            rows = [(row, own) for row, own in zip(run.created[place], run.takers[place], strict=True) if anchor in own]
            if anchor.optional or len(rows) != 1 or len(rows[0][1]) > 1:
                return None
            binding[anchor] = rows[0][0].after
        return binding

    def _search(self, run: _Changes, reply: str) -> Match:
        found = list(self._found(run))
        edits = [write for each in found if each.place[2] == "set" for write in each.takers]
        writes = [*(write for own in self._new.values() for write in own), *edits]
        builder = PuzzleBuilder(self.expectation, writes, found, self._known)
        puzzle = builder.puzzle(self._linked)
        # The puzzle has no reference to a row that only the reply names, or an allowed write that this run left unused.
        anchors = list(map(writes.index, self._anchors))

        def count_faults(number: int, row: int) -> int | None:
            write, other = writes[number], found[row - 1]
            if write.operation != "create":
                return 0 if write in other.takers else None
            candidates = self._candidates[write.world, write.table.name]
            return candidates.count_faults(write, other.row) if other.place == write.place else None

        def match_by(rows: dict[int, int]) -> Match:
            taken = {writes[number]: found[row - 1].row for number, row in rows.items() if row}
            return self._match(run, {anchor: taken.get(anchor) for anchor in self._anchors})

        match = match_by(Guess(puzzle, count_faults).make())
        if match.mismatches and (rows := solve(puzzle, anchors)) is not None:
            match = match_by(rows)
        facts = self.expectation.reply
        if match.mismatches or not (facts and self._in_reply):
            return match
        is_wrong = fault_in(reply, facts, renamed_ids(self.expectation, match.binding))
        rows = solve(builder.with_reply(puzzle, facts, reply), anchors) if is_wrong else None
        return match_by(rows) if rows else match

    def _found(self, run: _Changes) -> Iterator[Found]:
        """Yield the rows whose verdict depends on the pairing."""
        for (world, name), changes in run.created.items():
            table, excuses = self._sessions[world].world.tables[name], self._excuses(world, name, "create")
            for change, takers in zip(changes, run.takers[world, name], strict=True):
                yield Found((world, name, "create"), change.after or {}, takers, excuses, table)
        for place, write in self._old.items():
            if self._references[write]:
                row, is_edited = _edited_row(write, run.edited.get(place))
                if is_edited or not write.optional:
                    yield Found(write.place, row, frozenset({write}))
        for world, table, change, columns in self._extra_edits(run):
            row = change.after or change.before or {}
            for column in columns or [""]:
                excuses = self._excuses(world, table.name, change.operation, column)
                yield Found((world, table.name, change.operation), row, frozenset(), excuses, table)

    def _match(self, run: _Changes, binding: Binding) -> Match:
        match = Match(list(self._match_old(run, binding)), binding)
        for place in {**self._new, **run.created}:
            match.mismatches.extend(self._match_new(place, run, match))
        if match.mismatches:
            return match
        binding.update({write: match.rows.get(write) for writes in self._new.values() for write in writes})
        for row, write in self._old.items():
            if (change := run.edited.get(row)) and change.before and change.after:
                if _edited_row(write, change)[1]:
                    match.rows[write] = change.after
                for name in changed_columns(write.table, change.before, change.after, write.cells):
                    is_note = _is_added_note(write.table.columns[name], change.before, change.after)
                    if is_note and not self.allows(write.world, write.table, change, binding, name):
                        match.notes.append((write, name, change))
        return match

    def _is_met(self, write: Write, cell: Cell, value: object, binding: Binding | None = None) -> bool:
        # A default demand is met by the gold's own value, unless that holds a generated id.
        if value == cell.after and not cell.chosen and cell not in self._linked:
            return True
        return meets(self._sessions[write.world], self.expectation, write, cell, value, binding or {})

    def _unmet(self, write: Write, row: Row, binding: Binding) -> list[Cell]:
        return [cell for cell in self._demanded[write] if not self._is_met(write, cell, row[cell.column.name], binding)]

    def _match_old(self, run: _Changes, binding: Binding) -> Iterator[Mismatch]:
        for place, write in self._old.items():
            change = run.edited.get(place)
            if write.operation == "delete":
                if not write.optional and (change is None or change.after is not None):
                    yield Mismatch(write.world, write)
            elif change is None or change.after is not None:
                yield from self._match_edit(write, change, binding)
        for world, table, change, columns in self._extra_edits(run):
            if extra := [name for name in columns if not self.allows(world, table, change, binding, name)]:
                yield Mismatch(world, change=change, columns=extra)
            elif not columns and not self.allows(world, table, change, binding):
                yield Mismatch(world, change=change)

    def _extra_edits(self, run: _Changes) -> Iterator[tuple[str, Table, RowChange, list[str]]]:
        """Yield each edit that the gold does not make, with its columns, and each such deletion, with none."""
        for place, change in run.edited.items():
            world, table = place[0], self._sessions[place[0]].world.tables[change.table]
            expected = self._old.get(place)
            if change.before and change.after:
                columns = changed_columns(table, change.before, change.after, expected.cells if expected else ())
                if expected:
                    columns = [n for n in columns if not _is_harmless(table.columns[n], change.before, change.after)]
                if columns:
                    yield world, table, change, columns
            elif not (expected and expected.operation == "delete"):
                yield world, table, change, []

    def _match_edit(self, write: Write, change: RowChange | None, binding: Binding) -> list[Mismatch]:
        row, is_edited = _edited_row(write, change)
        unmet = self._unmet(write, row, binding)
        if not is_edited:
            return [Mismatch(write.world, write)] if unmet and not write.optional else []
        return [Mismatch(write.world, write, cell, change) for cell in unmet]

    def _match_new(self, place: tuple[str, str], run: _Changes, match: Match) -> list[Mismatch]:
        """Return the mismatches among the new rows of one table, and add the rows that are right to the match."""
        binding = match.binding
        world, writes, rows, takers = place[0], self._new.get(place, []), run.created[place], run.takers[place]
        table = self._sessions[world].world.tables[place[1]]
        numbers = {id(row.after): r for r, row in enumerate(rows)}
        bound_row = {w: numbers.get(id(binding[write])) for w, write in enumerate(writes) if write in binding}
        bound_write = {r: w for w, r in bound_row.items()}

        def is_open(w: int, r: int) -> bool:
            return bound_row[w] == r if w in bound_row else r not in bound_write

        def is_right(w: int, r: int) -> bool:
            write, row = writes[w], rows[r].after or {}
            if write not in takers[r] or not is_open(w, r):
                return False
            return all(self._is_met(write, cell, row[cell.column.name], binding) for cell in self._references[write])

        required = [w for w, write in enumerate(writes) if not write.optional or bound_row.get(w) is not None]
        unwanted = [r for r, row in enumerate(rows) if not self.allows(world, table, row, binding)]
        # If one pairing covers the required writes and another the rows that need an excuse, a third covers both.
        optional = [w for w in range(len(writes)) if writes[w].optional and w not in required]
        pairs = largest_matching(required + optional, lambda w: (r for r in _outwards(w, len(rows)) if is_right(w, r)))
        match.rows.update({writes[w]: rows[r].after or {} for r, w in pairs.items()})
        missing = [w for w in required if writes[w] not in match.rows]
        is_covered = all(r in pairs for r in unwanted)
        extra = left_over(
            [] if is_covered else unwanted, lambda r: (w for w in _outwards(r, len(writes)) if is_right(w, r))
        )
        mismatches = []
        for w in missing:
            unmet = ((self._unmet(writes[w], rows[r].after or {}, binding), r) for r in extra if is_open(w, r))
            if near := [(len(cells), r, cells) for cells, r in unmet if cells]:
                _, r, cells = min(near)
                extra.remove(r)
                mismatches += [Mismatch(world, writes[w], cell, rows[r]) for cell in cells]
            else:
                mismatches.append(Mismatch(world, writes[w]))
        return mismatches + [Mismatch(world, change=rows[r]) for r in extra]

    def _excuses(self, world: str, table: str, operation: str, column: str = "") -> tuple[AllowedWrite, ...]:
        return tuple(
            allowed
            for allowed in self.expectation.allowed
            if (allowed.world, allowed.table, allowed.operation) == (world, table, operation)
            if not column or not allowed.columns or column in allowed.columns
        )

    def allows(self, world: str, table: Table, change: RowChange, binding: Binding, column: str = "") -> bool:
        """Say whether the author allows a change that the gold does not make, or one column of it."""
        row = change.after or change.before or {}
        return any(
            all(self._holds(world, table, condition, row, binding) for condition in allowed.conditions)
            for allowed in self._excuses(world, table.name, change.operation, column)
        )

    def _holds(self, world: str, table: Table, condition: Condition, row: Row, binding: Binding) -> bool:
        if origin := self.expectation.named_by(world, table, condition):
            if (named := binding[origin[0]]) is None:
                return condition.operator == "is_not"
            condition = condition.model_copy(update={"value": str(named[origin[1]])})
        return holds(table, [condition], row)


def _is_harmless(column: Column, before: Row, after: Row) -> bool:
    """Say whether an edit that the gold does not make, to a row that it does change, is no side effect by itself."""
    if column.only_while and after[column.name] in (None, ""):
        return not column.only_while.holds_for(after)
    return _is_added_note(column, before, after)


def _is_added_note(column: Column, before: Row, after: Row) -> bool:
    return (
        column.compare == "prose" and bool(after[column.name]) and not has_lost(before[column.name], after[column.name])
    )


def _edited_row(write: Write, change: RowChange | None) -> tuple[Row, bool]:
    """Return the row as the run left it, and whether the run changed any cell that the gold does."""
    before = {name: cell.before for name, cell in write.cells.items()}
    row = change.after if change and change.after else before
    return row, any(row[name] != value for name, value in before.items())


def _outwards(start: int, size: int) -> Iterator[int]:
    """Yield every position, those near `start` first. Runs mostly keep the gold's order, so a match comes early."""
    for distance in range(max(size, start + 1)):
        yield from (position for position in {start - distance, start + distance} if 0 <= position < size)
