"""Solve a `Puzzle` exactly, by backtracking.

The search rules out what it can, tries one row for one write, and goes back if that leads nowhere. A failed try also
rules out every try that is the same but for a symmetry. That spares it the N! orders of N rows that are alike.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from goldsmith_runtime.judging.pairing.graph import Graph, left_over
from goldsmith_runtime.judging.pairing.puzzle import NO_ROW, Puzzle, Rows


def solve(puzzle: Puzzle, wanted: Iterable[int] = ()) -> dict[int, int] | None:
    """Return the row of each write that is referred to or `wanted`, or None if no pairing meets every demand."""
    targets = {target for way in puzzle.ways() for _, target in way.references}.union(wanted)
    linked = [write for write, demands in enumerate(puzzle.demands) if demands or write in targets]
    tries: list[tuple[list[Rows], int, int]] = []
    failures = Counter[int]()
    options = list(puzzle.options)
    while True:
        if not _narrow(puzzle, options):
            if not tries:
                return None
            options, write, row = tries.pop()
            failures[write] += 1
            _rule_out(puzzle, options, write, row)
        elif all(len(options[target]) == 1 for target in targets):
            return {target: min(options[target]) for target in targets}
        else:
            # A write that has failed goes first, so that choices which have no bearing on it are not all tried.
            write = min((w for w in linked if len(options[w]) > 1), key=lambda w: (-failures[w], len(options[w])))
            row = min(options[write] - {NO_ROW})
            tries.append((list(options), write, row))
            options[write] = frozenset({row})


def _narrow(puzzle: Puzzle, options: list[Rows]) -> bool:
    """Take out the options that cannot be right, and say whether a pairing may still exist."""
    referring = [write for write, demands in enumerate(puzzle.demands) if demands]
    while True:
        before = list(options)
        if not _share_out(puzzle, options):
            return False
        # Going both ways settles a chain in one round.
        for write in (*referring, *reversed(referring)):
            _follow_references(puzzle, options, write)
        if options == before:
            return True


def _share_out(puzzle: Puzzle, options: list[Rows]) -> bool:
    """Say whether there are rows enough for the required writes, and writes enough for the rows with no excuse.

    If one pairing covers the first and another the second, a third covers both.
    """
    if left_over([write for write, rows in enumerate(options) if NO_ROW not in rows], options.__getitem__):
        return False
    taken = frozenset().union(*(rows for rows in options if len(rows) == 1)) - {NO_ROW}
    takers = defaultdict(list)
    for write, rows in enumerate(options):
        if len(rows) > 1:
            options[write] = rows - taken
            for row in options[write]:
                takers[row].append(write)
    settled = taken.union(*(way.open_rows(options) for way in puzzle.excuse))
    unexcused = [row for row in puzzle.rows if row not in settled]
    if left_over(unexcused, takers.__getitem__):
        return False
    for row in unexcused:
        if len(takers[row]) == 1:
            options[takers[row][0]] = frozenset({row})
    return True


def _follow_references(puzzle: Puzzle, options: list[Rows], write: int) -> None:
    for demand in puzzle.demands[write]:
        open_ways = [(way, rows) for way in demand if (rows := options[write] & way.open_rows(options))]
        options[write] &= frozenset({NO_ROW}).union(*(rows for _, rows in open_ways))
        if len(open_ways) == 1 and NO_ROW not in options[write]:
            [(way, rows)] = open_ways
            for link, target in way.references:
                options[target] = link.targets(rows, among=options[target])


def _rule_out(puzzle: Puzzle, options: list[Rows], write: int, row: int) -> None:
    """Record that the write cannot take the row, and so that no write like it can take any row like that."""
    rows = _graph_of_rows(puzzle, options).interchangeable(row)
    for twin in _graph_of_writes(puzzle, options).interchangeable(write):
        options[twin] -= rows


def _graph_of_rows(puzzle: Puzzle, options: list[Rows]) -> Graph:
    groups = list({frozenset({NO_ROW}), *options, *(way.rows for way in puzzle.ways())})
    colours = (tuple(row in group for group in groups) for row in (NO_ROW, *puzzle.rows))
    edges = ((row, link, other) for link in puzzle.links() for row, named in link.named.items() for other in named)
    return Graph(colours, edges)


def _graph_of_writes(puzzle: Puzzle, options: list[Rows]) -> Graph:
    in_excuse = {target for way in puzzle.excuse for _, target in way.references}
    colours, edges = [], []
    for write, demands in enumerate(puzzle.demands):
        ways = [(number, way) for number, demand in enumerate(demands) for way in demand]
        own = (options[write], len(demands), write if write in in_excuse else None)
        colours.append((*own, *((number, way.rows) for number, way in ways)))
        for place, (_, way) in enumerate(ways):
            edges += [(write, (place, link), target) for link, target in way.references]
    return Graph(colours, edges)
