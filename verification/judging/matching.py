"""Matching a run's changes with an expectation. New rows match by content, and references to them follow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from verification.judging.cells import Binding, meets, renamed_ids
from verification.judging.conditions import holds
from verification.judging.expectation import Cell, Expectation, Write
from verification.judging.pairing import distinct_choices, left_over
from verification.judging.values import changed_columns
from verification.spec import Free
from worlds.engine.definition import Row, Table
from worlds.engine.session import Session
from worlds.engine.state import RowChange

# Only new rows that are alike in every cell of their own, and that others refer to, can be paired in several ways.
MAX_PAIRINGS = 720
_UNSURE = object()  # equal to no value


@dataclass(frozen=True, slots=True)
class Mismatch:
    """A write that was not made, a cell of one that is wrong, or with no write, a change too many."""

    world: str
    write: Write | None = None
    cell: Cell | None = None
    change: RowChange | None = None
    columns: Sequence[str] = ()  # of an extra edit


@dataclass(frozen=True, slots=True)
class Match:
    mismatches: list[Mismatch]
    binding: Binding


class Matcher:
    def __init__(self, sessions: dict[str, Session], expectation: Expectation) -> None:
        self.expectation = expectation
        self._sessions = sessions
        self._old = {(w.world, w.table.name, w.key): w for w in expectation.writes if w.operation != "create"}
        self._new: dict[tuple[str, str], list[Write]] = defaultdict(list)
        self._linked: set[Cell] = set()
        anchors = {target for target, _ in expectation.named_in(expectation.reply)}
        for write in expectation.writes:
            if write.operation == "create":
                self._new[write.world, write.table.name].append(write)
            for cell in write.cells.values() if expectation.generated else ():
                if targets := expectation.targets(write, cell):
                    self._linked.add(cell)
                    anchors.update(target for target, _ in targets)
        self._demanded = {
            write: [
                (name, _UNSURE if cell.chosen or cell in self._linked else cell.after, cell)
                for name, cell in write.cells.items()
                if not isinstance(cell.demand, Free)
            ]
            for write in expectation.writes
        }
        conditions = [str(condition.value) for allowed in expectation.allowed for condition in allowed.conditions]
        anchors.update(expectation.generated[value][0] for value in conditions if value in expectation.generated)
        self._anchors = [write for write in expectation.writes if write in anchors]

    def match(self, changes: dict[str, list[RowChange]]) -> Match:
        """The pairing that leaves the fewest mismatches. The worlds must still be as the run left them."""
        created: dict[tuple[str, str], list[RowChange]] = defaultdict(list)
        edited = {}
        for world, rows in changes.items():
            for change in rows:
                if change.before is None:
                    created[world, change.table].append(change)
                else:
                    edited[world, change.table, change.key] = change
        options = [self._candidates(anchor, created[anchor.world, anchor.table.name]) for anchor in self._anchors]
        matches = []
        for rows_chosen in islice(
            distinct_choices(options, [anchor.optional for anchor in self._anchors]), MAX_PAIRINGS
        ):
            binding = dict(zip(self._anchors, rows_chosen, strict=True))
            mismatches = list(self._match_old(edited, binding))
            for place in {**self._new, **created}:
                mismatches += self._match_new(place[0], self._new.get(place, []), created.get(place, []), binding)
            if not mismatches:
                return Match([], binding)
            matches.append(Match(mismatches, binding))
        return min(matches, key=lambda match: len(match.mismatches))

    def _candidates(self, anchor: Write, created: list[RowChange]) -> list[Row]:
        rows = [change.after for change in created if change.after]
        faults = [sum(cell not in self._linked for cell in self._unmet(anchor, row, {})) for row in rows]
        # With no exact match, the nearest row lets the verdict name the one cell that is wrong.
        nearest = [row for row, count in zip(rows, faults, strict=True) if count == min(faults)]
        return nearest if 0 in faults else nearest[:1]

    def _unmet(self, write: Write, row: Row, binding: Binding) -> list[Cell]:
        # A default demand is met by the gold's own value, unless that holds a generated id.
        doubtful = [cell for name, gold, cell in self._demanded[write] if row[name] != gold]
        session = self._sessions[write.world]
        return [c for c in doubtful if not meets(session, self.expectation, write, c, row[c.column.name], binding)]

    def _match_old(self, edited: dict[tuple[str, str, str], RowChange], binding: Binding) -> Iterator[Mismatch]:
        for place, write in self._old.items():
            change = edited.get(place)
            if write.operation == "delete":
                if not write.optional and (change is None or change.after is not None):
                    yield Mismatch(write.world, write)
            elif change is None or change.after is not None:
                yield from self._match_edit(write, change, binding)
        for place, change in edited.items():
            world, table = place[0], self._sessions[place[0]].world.tables[change.table]
            expected = self._old.get(place)
            if change.before and change.after:
                columns = changed_columns(table, change.before, change.after, expected.cells if expected else ())
                if extra := [name for name in columns if not self._allows(world, table, change, binding, name)]:
                    yield Mismatch(world, change=change, columns=extra)
            elif not (expected and expected.operation == "delete") and not self._allows(world, table, change, binding):
                yield Mismatch(world, change=change)

    def _match_edit(self, write: Write, change: RowChange | None, binding: Binding) -> list[Mismatch]:
        before = {name: cell.before for name, cell in write.cells.items()}
        row = change.after if change and change.after else before
        unmet = self._unmet(write, row, binding)
        if all(row[name] == value for name, value in before.items()):
            return [Mismatch(write.world, write)] if unmet and not write.optional else []
        return [Mismatch(write.world, write, cell, change) for cell in unmet]

    def _match_new(self, world: str, writes: list[Write], rows: list[RowChange], binding: Binding) -> list[Mismatch]:
        only = rows[0].after if len(writes) == len(rows) == 1 else None
        if only and binding.get(writes[0], only) is only and not self._unmet(writes[0], only, binding):
            return []
        if not rows:
            return [Mismatch(world, write) for write in writes if not write.optional]
        tables = self._sessions[world].world.tables
        taken = {id(row): write for write, row in binding.items() if row}
        known: dict[tuple[int, int], list[Cell] | None] = {}

        def unmet(w: int, r: int) -> list[Cell] | None:
            """None if the binding has given the write or the row to another."""
            if (w, r) not in known:
                is_open = taken.get(id(rows[r].after)) is (writes[w] if writes[w] in binding else None)
                known[w, r] = self._unmet(writes[w], rows[r].after or {}, binding) if is_open else None
            return known[w, r]

        required = [w for w, write in enumerate(writes) if not write.optional]
        unwanted = [r for r, row in enumerate(rows) if not self._allows(world, tables[row.table], row, binding)]
        # If one pairing covers the required writes and another the rows that need an excuse, a third covers both.
        missing = left_over(required, lambda w: (r for r in _outwards(w, len(rows)) if unmet(w, r) == []))
        extra = left_over(unwanted, lambda r: (w for w in _outwards(r, len(writes)) if unmet(w, r) == []))
        mismatches = []
        for w in missing:
            if near := [(len(cells), r, cells) for r in extra if (cells := unmet(w, r))]:
                _, r, cells = min(near)
                extra.remove(r)
                mismatches += [Mismatch(world, writes[w], cell, rows[r]) for cell in cells]
            else:
                mismatches.append(Mismatch(world, writes[w]))
        return mismatches + [Mismatch(world, change=rows[r]) for r in extra]

    def _allows(self, world: str, table: Table, change: RowChange, binding: Binding, column: str = "") -> bool:
        for allowed in self.expectation.allowed:
            if (allowed.world, allowed.table, allowed.operation) != (world, table.name, change.operation):
                continue
            renamed = renamed_ids(self.expectation, binding)
            conditions = [
                c.model_copy(update={"value": renamed.get(str(c.value), c.value)}) for c in allowed.conditions
            ]
            covers_column = not column or not allowed.columns or column in allowed.columns
            if covers_column and holds(table, conditions, change.after or change.before or {}):
                return True
        return False


def _outwards(start: int, size: int) -> Iterator[int]:
    """Every position, those near `start` first. Runs mostly keep the gold's order, so a partner is soon found."""
    for distance in range(max(size, start + 1)):
        yield from (position for position in {start - distance, start + distance} if 0 <= position < size)
