"""Find which of the gold's new rows a row of a run could be, going by the cells that refer to no new row."""

from collections import defaultdict
from collections.abc import Callable

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.task_file.spec import AnyRow, Free


class Candidates:
    """Tests a run's new rows of one table against the gold's. Each value is tested once, however many runs have it."""

    def __init__(self, writes: list[Write], linked: set[Cell], is_met: Callable[[Write, Cell, object], bool]) -> None:
        self._writes, self._is_met = frozenset(writes), is_met
        self._cells: dict[str, list[tuple[Write, Cell]]] = defaultdict(list)
        for write in writes:
            for name, cell in write.cells.items():
                if cell not in linked and not isinstance(cell.demand, Free):
                    self._cells[name].append((write, cell))
        self._failing: dict[str, dict[object, frozenset[Write]]] = {name: {} for name in self._cells}
        self._reading_rows = [n for n, own in self._cells.items() if any(isinstance(c.demand, AnyRow) for _, c in own)]

    def begin_run(self) -> None:
        """Forget the outcomes that depend on other rows, which this run may have changed."""
        for name in self._reading_rows:
            self._failing[name].clear()

    def takers(self, row: Row) -> frozenset[Write]:
        """Return the gold's writes whose demands the row meets."""
        failing = self._failing_by_column(row)
        return self._writes.difference(*failing) if failing else self._writes

    def count_faults(self, write: Write, row: Row) -> int:
        return sum(write in failing for failing in self._failing_by_column(row))

    def _failing_by_column(self, row: Row) -> list[frozenset[Write]]:
        found = []
        for name, known in self._failing.items():
            value = row[name]
            if value not in known:
                known[value] = frozenset(w for w, cell in self._cells[name] if not self._is_met(w, cell, value))
            if known[value]:
                found.append(known[value])
        return found
