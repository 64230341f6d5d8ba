"""Spreads a merged cell's value, which a workbook keeps in its top left corner, over the rows that show it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.sheets import MAX_CELLS, MAX_COLUMNS, Cell, Line, Spanned, is_filled


class Merge(NamedTuple):
    top: int  # the numbers of its first and last lines
    bottom: int
    left: int  # the positions of its first and last columns
    right: int


def unmerged(lines: Iterable[Line], merges: list[Merge]) -> Iterator[Line]:
    """Repeat each merged value down its first column, and mark the cells to its right as spanned."""
    waiting = sorted(merges, reverse=True)
    current: list[tuple[Merge, Cell]] = []
    covered = 0
    for number, cells in lines:
        # A line with nothing of its own is the lower half of a tall row, not another row.
        if not (waiting or current) or not any(map(is_filled, cells)):
            yield number, cells
            continue
        while waiting and waiting[-1].top <= number:
            merge = waiting.pop()
            has_value = merge.top == number and merge.left < min(len(cells), MAX_COLUMNS)
            if has_value and is_filled(cells[merge.left]):
                current.append((merge, cells[merge.left]))
        current = [(merge, value) for merge, value in current if merge.bottom >= number]
        for merge, value in current:
            end = min(merge.right + 1, MAX_COLUMNS)
            if (covered := covered + end - merge.left) > MAX_CELLS:
                raise UserError(f"The sheet has more than {MAX_CELLS:,} cells, counting merged ones.")
            cells += [""] * (end - len(cells))
            cells[merge.left : end] = [value, *[Spanned(value)] * (end - merge.left - 1)]
        yield number, cells
