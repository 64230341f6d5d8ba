"""Headings that stand on two lines, and the line of headings in a sheet whose names are all unknown."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise, zip_longest
from statistics import median_high

from worlds.spreadsheets.cells.columns import NO_VALUE
from worlds.spreadsheets.cells.numbers import amounts_in
from worlds.spreadsheets.layout.headings import Matcher
from worlds.spreadsheets.sheets import Cell, Formatted, Line, Spanned, as_text, count_filled, is_filled

TITLE_LINES = 10
LONGEST_UNIT = 10
_DATE = re.compile(r"\d{1,4}[-/. ]\w{1,9}[-/. ]\d{2,4}\b")
_YEAR = re.compile(r"(19|20)\d\d")


def joined_by_names(upper: list[Cell], lower: list[Cell], matcher: Matcher) -> list[Cell] | None:
    """Return two lines as one line of headings, if together they name the table's columns better than either."""
    joined: list[Cell] = [
        whole if matcher.match(whole) else below or above for above, below, whole in _stacked(upper, lower)
    ]
    both, by_upper, by_lower = map(matcher.count, (joined, upper, lower))
    if count_filled(upper) < 2 or both <= by_upper or both < by_lower + (not _has_groups(upper)):
        return None
    # A first row may happen to hold a column's name, but not in every cell.
    is_all_names = all(
        matcher.match(as_text(name)) for name, cell in zip(joined, lower, strict=False) if is_filled(cell)
    )
    return joined if by_lower >= by_upper or is_all_names else None


def likely_headers(top: list[Line]) -> list[tuple[int, Line]]:
    """Return the lines that could hold the headings, each with the number of the line where its headings begin.

    A title is narrower than its table, and headings are words, often over numbers or dates or after an empty line.
    """
    worded = [count_filled(cells) for _, cells in top[:TITLE_LINES] if could_be_headings(cells)]
    width = max([median_high(count_filled(cells) for _, cells in top), *worded])
    first = next(place for place, (_, cells) in enumerate(top) if count_filled(cells) >= width)
    for place, ((above, upper), (number, lower)) in enumerate(pairwise(top[: first + 1]), 1):
        if number == above + 1 and (joined := _joined_by_shape(upper, lower, width)):
            # With no merged cell and no numbers under it, the lower line could as well be the first row.
            is_sure = _has_groups(upper) or _has_sign_of_headings(top, place)
            return [(above, (number, joined))] if is_sure else [(above, (above, upper)), (above, (number, joined))]
    return [(top[place][0], top[place]) for place in _places(top, first, width)]


def units_in(body: list[Line]) -> dict[int, str]:
    """Return the units by position, if the first line holds only short words and each stands over numbers alone."""
    units = {
        p: as_text(cell).strip(" ()[]") for _, cells in body[:1] for p, cell in enumerate(cells) if is_filled(cell)
    }
    if not units or count_filled(body[0][1][:1]):
        return {}
    for position, unit in units.items():
        below = [cells[position] for _, cells in body[1:] if position < len(cells) and is_filled(cells[position])]
        is_word = len(unit) <= LONGEST_UNIT and not _is_data(unit) and unit.casefold() not in NO_VALUE
        if not (is_word and below and all(map(amounts_in, below))):
            return {}
    return units


def could_be_headings(cells: list[Cell]) -> bool:
    return not any(_is_data(cell) and not _YEAR.fullmatch(as_text(cell)) for cell in cells)


def _places(top: list[Line], first: int, width: int) -> list[int]:
    """Weigh the first line that is as wide as the table against the lines around it."""
    narrower = [p for p, (_, cells) in enumerate(top[:first]) if 2 * count_filled(cells) > width]
    narrower = [place for place in narrower if could_be_headings(top[place][1])]
    after = first + 1
    is_followed = after < len(top) and count_filled(top[after][1]) >= width and could_be_headings(top[after][1])
    is_rivalled = is_followed and _has_sign_of_headings(top, after)
    if not could_be_headings(top[first][1]):
        return narrower[-1:] or [after if is_rivalled else first]
    if is_rivalled:
        return [first, after]
    return [first] if _has_sign_of_headings(top, first) else [*narrower, first]


def _has_sign_of_headings(top: list[Line], place: int) -> bool:
    """Tell whether a line has a word over numbers or dates, or follows an empty line."""
    number, cells = top[place]
    for position, cell in enumerate(cells):
        below = [line[position] for _, line in top[place + 1 :] if position < len(line) and is_filled(line[position])]
        is_word = is_filled(cell) and not _is_data(cell) and as_text(cell).strip().casefold() not in NO_VALUE
        if is_word and below and all(map(_is_data, below)):
            return True
    return place > 0 and top[place - 1][0] < number - 1


def _joined_by_shape(upper: list[Cell], lower: list[Cell], width: int) -> list[Cell] | None:
    if min(count_filled(upper), count_filled(lower)) < 2 or not could_be_headings(upper + lower):
        return None
    stacked = list(_stacked(upper, lower))
    uses = Counter(below for _, below, _ in stacked)
    joined: list[Cell] = [below if below and uses[below] == 1 else whole for _, below, whole in stacked]
    is_grouped = _has_groups(upper) or any(uses[below] > 1 for _, below, _ in stacked if below)
    return joined if count_filled(joined) >= width and (is_grouped or count_filled(lower) < width) else None


def _stacked(upper: list[Cell], lower: list[Cell]) -> Iterator[tuple[str, str, str]]:
    """Yield each column's upper text, its lower text, and both. An upper text also heads the columns after it."""
    group = ""
    for high, low in zip_longest(upper, lower, fillvalue=""):
        above, below = as_text(high).strip(), as_text(low).strip()
        group = above or group
        yield above, below, f"{group} {below}".strip() if below and below != above else above


def _has_groups(cells: list[Cell]) -> bool:
    return any(isinstance(cell, Spanned) for cell in cells)


def _is_data(cell: Cell) -> bool:
    if isinstance(cell, str):
        text = cell.strip()
        return not text[:1].isalpha() and bool(amounts_in(text) or _DATE.match(text))
    return isinstance(cell, int | float | datetime | Formatted)
