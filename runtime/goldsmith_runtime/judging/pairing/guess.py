"""Pair writes with rows greedily, never going back on a choice.

For most right runs this finds the pairing. For a wrong run, which has none, it lets the verdict name few differences.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from goldsmith_runtime.judging.pairing.graph import Graph
from goldsmith_runtime.judging.pairing.puzzle import NO_ROW, Puzzle

Pairs = Iterator[tuple[int, int]]
Pairer = Callable[[Sequence[int], Sequence[int]], Pairs]


class Guess:
    """One guess. Its graph has the writes and then the rows, so that the colours of the two can be compared."""

    def __init__(self, puzzle: Puzzle, count_faults: Callable[[int, int], int | None]) -> None:
        """`count_faults` gives None for a write and a row of another table."""
        self._puzzle, self._count_faults = puzzle, count_faults
        self._first_row = len(puzzle.options)
        self._graph = Graph(self._sorts(), self._edges())
        self._colourings = self._graph.colourings()
        self._row_of: dict[int, int] = {}
        self._taken: set[int] = set()

    def make(self) -> dict[int, int]:
        """Return the row of each write that gets one."""
        writes, rows = range(self._first_row), self._puzzle.rows
        self._spread(self._most_alike(writes, rows), self._most_alike)
        # What is left has a wrong cell. It is known by the references to it, or else by being the least wrong.
        for write, row in list(self._row_of.items()):
            self._spread(self._beside(write, row, self._least_wrong), self._least_wrong)
        required = [write for write in writes if NO_ROW not in self._puzzle.options[write]]
        self._spread(self._least_wrong(required, rows), self._least_wrong)
        return self._row_of

    def _spread(self, pairs: Pairs, pair_up: Pairer) -> None:
        """Take each pair, and follow its references as far as they go before taking the next."""
        pending = [pairs]
        while pending:
            if pair := next(pending[-1], None):
                write, row = pair
                self._row_of[write] = row
                self._taken.add(row)
                pending.append(self._beside(write, row, pair_up))
            else:
                pending.pop()

    def _beside(self, write: int, row: int, pair_up: Pairer) -> Pairs:
        """Pair the neighbours of a write with those of its row."""
        writes = defaultdict(list)
        for label, other in self._graph.around[write]:
            if other not in self._row_of:
                writes[label].append(other)
        around = self._graph.around[self._first_row + row]
        for label, others in writes.items():
            yield from pair_up(others, [node - self._first_row for own, node in around if own == label])

    def _most_alike(self, writes: Sequence[int], rows: Sequence[int]) -> Pairs:
        """Yield pairs with no wrong cell: first those whose surroundings agree furthest, and the rarest of those."""
        for colours in self._colourings:
            by_colour = defaultdict(list)
            for row in rows:
                by_colour[colours[self._first_row + row]].append(row)
            for _, write in sorted((len(by_colour[colours[write]]), write) for write in writes):
                if write not in self._row_of:
                    free = (row for row in by_colour[colours[write]] if row not in self._taken)
                    if row := next((row for row in free if row in self._puzzle.options[write]), NO_ROW):
                        yield write, row

    def _least_wrong(self, writes: Sequence[int], rows: Sequence[int]) -> Pairs:
        free = [row for row in rows if row not in self._taken]
        pairs = ((write, row) for write in writes if write not in self._row_of for row in free)
        counted = [(faults, *pair) for pair in pairs if (faults := self._count_faults(*pair)) is not None]
        for _, write, row in sorted(counted):
            if write not in self._row_of and row not in self._taken:
                yield write, row

    def _sorts(self) -> list[int]:
        """Return a colour for each node. Writes share one with the rows that they may take."""
        sorts = list(range(self._puzzle.rows.stop))
        groups = [rows - {NO_ROW} for rows in self._puzzle.options]
        for rows in set(groups):
            if len(joined := {sorts[row] for row in rows}) > 1:
                first = min(joined)
                sorts = [first if sort in joined else sort for sort in sorts]
        return [*(sorts[next(iter(rows), NO_ROW)] for rows in groups), *sorts]

    def _edges(self) -> Iterator[tuple[int, object, int]]:
        for write, demands in enumerate(self._puzzle.demands):
            references = (each for demand in demands for way in demand for each in way.references)
            yield from ((write, link, target) for link, target in references if not link.is_barred)
        for link in self._puzzle.links():
            for row, named in () if link.is_barred else link.named.items():
                yield from ((self._first_row + row, link, self._first_row + other) for other in named)
