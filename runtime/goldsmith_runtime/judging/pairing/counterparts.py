"""Pair the writes of an alternative with those of the gold."""

from collections.abc import Iterator

from goldsmith_runtime.judging.expectation import Expectation, Write
from goldsmith_runtime.judging.values import typed


def counterparts(gold: Expectation, other: Expectation) -> Iterator[tuple[Write, Write]]:
    """Yield pairs of writes to one row. New rows may come in any order, so the most alike are paired first."""
    ours, theirs = ([(write, _content(each, write)) for write in each.writes] for each in (gold, other))
    pairs = [(len(own - their), one, two) for one, own in ours for two, their in theirs if _row_of(one) == _row_of(two)]
    paired: set[Write] = set()
    for _, one, two in sorted(pairs, key=lambda pair: pair[0]):
        if paired.isdisjoint((one, two)):
            paired.update((one, two))
            yield one, two


def _row_of(write: Write) -> tuple[str, ...]:
    return *write.place, "" if write.operation == "create" else write.key


def _content(expectation: Expectation, write: Write, *, is_referred_to: bool = False) -> frozenset[tuple[str, object]]:
    """Return a write's cells, with a new row's content in place of its id, which depends on the order of the calls."""
    content = set[tuple[str, object]]()
    for name, cell in write.cells.items():
        if not (origins := expectation.origins(write.world, cell.column, cell.after)):
            content.add((name, typed(cell.column, cell.after)))
        elif not is_referred_to:
            content.update((name, _content(expectation, target, is_referred_to=True)) for target, _ in origins)
    return frozenset(content)
