"""Graph algorithms: telling nodes apart by their surroundings (colour refinement), and bipartite matching."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

MAX_ROUNDS = 12  # A long chain would take a round for each link, which would only save a little searching.

T = TypeVar("T", bound=Hashable)
P = TypeVar("P", bound=Hashable)


def numbered(things: Iterable[Hashable]) -> list[int]:
    """Return a number for each thing, the same for things that are equal."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(thing, len(numbers)) for thing in things]


class Graph:
    """Nodes are numbered from 0, and have colours. An edge has a source, a label and a target."""

    def __init__(self, colours: Iterable[Hashable], edges: Iterable[tuple[int, Hashable, int]]) -> None:
        self.colours = numbered(colours)
        # For each node, the label and the other end of each edge. An edge has another label when seen from its target.
        self.around: list[list[tuple[int, int]]] = [[] for _ in self.colours]
        labels: dict[Hashable, int] = {}
        for source, label, target in edges:
            number = 2 * labels.setdefault(label, len(labels))
            self.around[source].append((number, target))
            self.around[target].append((number + 1, source))

    def refined(self, colours: list[int]) -> list[int]:
        """Return colours that also tell apart the nodes whose neighbours differ."""
        return numbered(
            (colour, *sorted([(label, colours[other]) for label, other in around]))
            for colour, around in zip(colours, self.around, strict=True)
        )

    def colourings(self) -> list[list[int]]:
        """Return the colours after each round of refining, the finest first."""
        colourings = [self.colours]
        while len(colourings) <= MAX_ROUNDS and (finer := self.refined(colourings[0])) != colourings[0]:
            colourings.insert(0, finer)
        return colourings

    def interchangeable(self, node: int) -> frozenset[int]:
        """Return nodes to which a symmetry of the graph takes this one. It may miss some, but names no others."""
        colours = self.colourings()[0]
        unique = {colour for colour, count in Counter(colours).items() if count == 1}
        view = self._view_from(node, colours, unique)
        alike = (other for other, colour in enumerate(colours) if colour == colours[node])
        return frozenset(other for other in alike if self._view_from(other, colours, unique) == view)

    def _view_from(self, start: int, colours: list[int], unique: set[int]) -> list[object]:
        """Describe all that is connected to a node. No symmetry moves a unique node, so the walk stops there."""
        walk, places, view = [start], {start: 0}, list[object]()
        for node in walk:
            edges = sorted((label, colours[other], other) for label, other in self.around[node])
            for _, colour, other in edges:
                if other not in places and colour not in unique:
                    places[other] = len(walk)
                    walk.append(other)
            view.append(sorted((label, colour, places.get(other, -1)) for label, colour, other in edges))
        return view


def left_over(items: Sequence[T], partners: Callable[[T], Iterable[P]]) -> list[T]:
    """Return the items that have no partner in a largest matching."""
    placed = set(largest_matching(items, partners).values())
    return [item for item in items if item not in placed]


def largest_matching(items: Sequence[T], partners: Callable[[T], Iterable[P]]) -> dict[P, T]:
    """Give as many items as can be a partner each, the first ones first. Partners are drawn only until one is free."""
    paired: dict[P, T] = {}

    def place(item: T, tried: set[P]) -> bool:
        taken = []
        for partner in partners(item):
            if partner not in paired:
                paired[partner] = item
                return True
            if partner not in tried:
                taken.append(partner)
        tried.update(taken)
        for partner in taken:
            if place(paired[partner], tried):
                paired[partner] = item
                return True
        return False

    for item in items:
        place(item, set())
    return paired
