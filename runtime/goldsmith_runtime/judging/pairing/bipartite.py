"""Find a maximum matching in a bipartite graph."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def left_over(items: Sequence[T], partners: Callable[[T], Iterable[object]]) -> list[T]:
    """Return the items that have no partner in a largest matching. Partners are drawn only until one is free."""
    paired: dict[object, T] = {}

    def place(item: T, tried: set[object]) -> bool:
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

    return [item for item in items if not place(item, set())]
