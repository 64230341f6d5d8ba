"""The pairing as a puzzle on numbers: each write takes a different row, such that the references agree.

Writes are numbered from 0. The rows of the run are numbered from 1, since 0 stands for no row at all.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

NO_ROW = 0

Rows = frozenset[int]


@dataclass(eq=False)
class Link:
    """The new rows that one column names, for each row of the run that has this column."""

    named: dict[int, Rows]
    is_barred: bool = False  # The column must not name the target.
    _sources: dict[Rows, Rows] = field(default_factory=dict)

    def sources(self, targets: Rows) -> Rows:
        """Return the rows that would be right for at least one of the targets."""
        if targets not in self._sources:
            is_wrong = targets.issubset if self.is_barred else targets.isdisjoint
            self._sources[targets] = frozenset(row for row, named in self.named.items() if not is_wrong(named))
        return self._sources[targets]

    def targets(self, sources: Rows, among: Rows) -> Rows:
        """Return those of the targets for which at least one of the rows would be right."""
        named = [self.named[row] for row in sources]
        return among - among.intersection(*named) if self.is_barred else among & frozenset().union(*named)


class Way(NamedTuple):
    """One way to meet a demand: be one of these rows, and name the row of each of these writes."""

    rows: Rows
    references: tuple[tuple[Link, int], ...] = ()

    def open_rows(self, options: list[Rows]) -> Rows:
        """Return the rows that can still meet it, given the rows that each write can still take."""
        return self.rows.intersection(*(link.sources(options[target]) for link, target in self.references))


Demand = list[Way]  # Any one of the ways will do.


@dataclass(frozen=True)
class Puzzle:
    rows: range
    options: list[Rows]  # for each write, the rows that it may take, with NO_ROW if it is optional
    demands: list[list[Demand]]  # for each write, all that its row has to meet besides
    excuse: Demand  # what a row has to meet if no write takes it

    def ways(self) -> Iterator[Way]:
        yield from (way for demands in self.demands for demand in demands for way in demand)
        yield from self.excuse

    def links(self) -> dict[Link, int]:
        """Return each link with a number of its own."""
        links = dict.fromkeys(link for way in self.ways() for link, _ in way.references)
        return {link: number for number, link in enumerate(links)}
