"""The search finds a pairing exactly when trying every one of them does."""

import random
from itertools import product

import pytest

from goldsmith_runtime.judging.pairing.puzzle import NO_ROW, Link, Puzzle, Way
from goldsmith_runtime.judging.pairing.search import solve


def solutions(puzzle):
    for rows in product(*puzzle.options):
        taken = [row for row in rows if row != NO_ROW]

        def meets(row, demand, rows=rows):
            return any(
                row in way.rows and all((rows[to] in link.named[row]) != link.is_barred for link, to in way.references)
                for way in demand
            )

        if (
            len(taken) == len(set(taken))
            and all(meets(row, demand) for row, own in zip(rows, puzzle.demands, strict=True) if row for demand in own)
            and all(row in taken or meets(row, puzzle.excuse) for row in puzzle.rows)
        ):
            yield rows


def random_puzzle(chance):
    """Most writes and rows are alike and lie on rings, so that the search has to try, go back and use symmetries."""
    size = chance.randint(2, 5)
    rows = range(1, size + 1 + (chance.random() < 0.2))
    every = frozenset(rows)

    def some():
        return every if chance.random() < 0.85 else frozenset(chance.sample(rows, len(rows) - 1))

    def link():
        named = {row: frozenset({to}) for row, to in zip(rows, chance.sample(rows, len(rows)), strict=True)}
        for row in rows:
            if chance.random() < 0.1:
                named[row] = frozenset(chance.sample(rows, chance.randint(0, 2)))
        return Link(named, is_barred=chance.random() < 0.15)

    def any_way():
        references = [(chance.choice(links), chance.randrange(size)) for _ in range(chance.randint(0, 2))]
        return Way(some(), tuple(references))

    links = [link() for _ in range(chance.choice([1, 1, 2]))]
    demands = [[] for _ in range(size)]
    for each in links:
        for write, target in enumerate(chance.sample(range(size), size)):
            if chance.random() < 0.9:
                demands[write].append([Way(some(), ((each, target),)), *[any_way()] * (chance.random() < 0.1)])
    options = [some() | ({NO_ROW} if chance.random() < 0.15 else set()) for _ in range(size)]
    return Puzzle(rows, options, demands, [any_way() for _ in range(chance.choice([0, 0, 1, 2]))])


@pytest.mark.parametrize("seed", range(4))
def test_the_search_agrees_with_brute_force(seed):
    chance, solved = random.Random(seed), 0
    for _ in range(250):
        puzzle = random_puzzle(chance)
        wanted = {write for write in range(len(puzzle.options)) if chance.random() < 0.3}
        found = solve(puzzle, wanted)
        if found is None:
            assert not any(solutions(puzzle))
        else:
            assert wanted <= found.keys()
            assert any(all(rows[write] == row for write, row in found.items()) for rows in solutions(puzzle))
            solved += 1
    assert 50 < solved < 200
