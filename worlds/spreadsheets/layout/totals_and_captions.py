"""The lines of a table that are not rows: units, totals, captions and footnotes."""

import math
import re
from collections import defaultdict
from itertools import pairwise, zip_longest
from statistics import median_high

from goldsmith_runtime.engine.definition import Table
from worlds.spreadsheets.cells.numbers import amounts_in, is_unit
from worlds.spreadsheets.results import Inquiry, Option, Question
from worlds.spreadsheets.sheets import Cell, Line, Sheet, Spanned, as_text, count_filled, in_quotes, is_filled, squeezed

_ABROAD = (
    "summe|gesamt|gesamtsumme|gesamtergebnis|zwischensumme|totaal|eindtotaal|subtotaal|totale|totalt|summa|razem"
    "|celkem|toplam|итого|合計|総計|小計|合计|总计|小计"
)
TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "totalgeneral", "totalgeral", *_ABROAD.split("|")}
SUMMARIES = {"average", "avg", "mean", "count", "minimum", "maximum"}
_TOTAL = re.compile(rf"\b(?:(?:sub-?)?totals?|{_ABROAD})\b", re.IGNORECASE)
_PAGE = re.compile(r"(page|seite|p[aá]gina) \d+( ?(of|von|de|sur|di|/) ?\d+)?", re.IGNORECASE)
_COUNTED = re.compile(r"[:(]?\s*\d[\d.,]*(?: \w+)?\)?$")  # "Total: 12 items"


def skipped(line: Line, reason: str) -> str:
    return f"Line {line[0]}, {_quoted(line)}, was skipped: {reason}."


def without_units(body: list[Line], table: Table, columns: dict[int, str], notes: list[str]) -> list[Line]:
    if body and all(
        position in columns and is_unit(as_text(cell), table.columns[columns[position]])
        for position, cell in enumerate(body[0][1])
        if is_filled(cell)
    ):
        notes.append(skipped(body[0], "it holds only units"))
        return body[1:]
    return body


def without_totals(body: list[Line], sheet: Sheet, inquiry: Inquiry) -> list[Line]:
    """Drop lines of totals. A label that a row could have too, such as Total Station, needs numbers that add up."""
    own = [cells for _, cells in body]
    if sheet.has_merged_rows:
        own[1:] = [_without_repeats(cells, above) for above, cells in pairwise(own)]
    foot = len(own)
    while foot > 1 and _label(own[foot - 1]) in TOTALS | SUMMARIES and _is_sparse(own[foot - 1]):
        foot -= 1
    foot_verdict = any(_label(cells) in TOTALS for cells in own[foot:]) or None
    if not foot_verdict and own[foot:] and count_filled(own[-1]) >= count_filled(own[foot - 1]):
        foot = len(own)  # With no total beside it and no gaps, Average is a grade.
    rows: list[Line] = []
    sums = _Sums(rows)
    answer = None  # One answer is for every line in doubt.
    for place, (line, cells) in enumerate(zip(body, own, strict=True)):
        is_candidate = _may_be_total(cells) or (place == foot - 1 and _is_bare(line[1], rows))
        is_total = foot_verdict if place >= foot else is_candidate and _is_total(cells, sums)
        if is_total is None:
            answer = answer or inquiry.ask(_total_or_row(line)) or "skip"
            is_total = answer == "skip"
        if is_total:
            inquiry.notes.append(skipped(line, "it holds totals"))
            sums.end_group()
        else:
            rows.append(line)
    return rows


def without_captions(body: list[Line], inquiry: Inquiry) -> list[Line]:
    """Ask about lines of one cell among full rows, if one is merged across or set apart as captions and notes are."""
    counts = [count_filled(cells) for _, cells in body]
    lone = [place for place, count in enumerate(counts) if count == 1]
    others = [count for count in counts if count > 1]
    if not lone or not others:
        return body
    is_merged = any(isinstance(cell, Spanned) for place in lone for cell in body[place][1])
    is_apart = any(place and body[place - 1][0] < body[place][0] - 1 for place in lone)
    is_footer = any(_PAGE.fullmatch(as_text(cell).strip()) for place in lone for cell in body[place][1])
    if not (is_merged or is_footer or (is_apart and median_high(others) > 2)):
        return body
    first = body[lone[0]]
    more = f", and so do {len(lone) - 1:,} more" if len(lone) > 1 else ""
    text = f"Line {first[0]} holds only {_quoted(first)}{more}. Is a line of one cell a row?"
    options = [Option("skip", "No, it is a caption or a note"), Option("read", "Yes, it is a row")]
    answer = inquiry.ask(Question("captions", text, options, first[0]))
    if answer == "skip":
        inquiry.notes += [skipped(body[place], "it is a caption or a note") for place in lone]
    return body if answer == "read" else [line for line, count in zip(body, counts, strict=True) if count > 1]


class _Sums:
    """Each column's sums over a growing list of rows: of them all, and of those since the last line of totals."""

    def __init__(self, rows: list[Line]) -> None:
        self._rows = rows
        self._added = self._group_start = 0
        self._all: dict[tuple[int, str], float] = defaultdict(float)
        self._group: dict[tuple[int, str], float] = defaultdict(float)

    def adding_up(self, cells: list[Cell]) -> list[bool]:
        """Tell of each number of a line, other than nought, whether it is the sum of those above it."""
        self._catch_up()
        # One row alone adds up to any row that repeats its price.
        is_group = len(self._rows) - self._group_start > 1 or _label(cells).endswith("total")
        sums = ([self._group] if is_group else []) + ([self._all] if len(self._rows) > 1 else [])
        found: dict[int, bool] = defaultdict(bool)
        for key, amount in _amounts(cells).items():
            if amount:
                found[key[0]] |= any(math.isclose(amount, one.get(key, 0), abs_tol=0.005) for one in sums)
        return list(found.values())

    def end_group(self) -> None:
        self._catch_up()
        self._group.clear()
        self._group_start = len(self._rows)

    def _catch_up(self) -> None:
        for _, cells in self._rows[self._added :]:
            for key, amount in _amounts(cells).items():
                self._all[key] += amount
                self._group[key] += amount
        self._added = len(self._rows)


def _is_total(cells: list[Cell], sums: _Sums) -> bool | None:
    """Return None if the line's label and its numbers disagree, or its numbers do among themselves."""
    label, adding = _label(cells), sums.adding_up(cells)
    if label in ("subtotal", "grandtotal"):
        return True
    if label in TOTALS and adding:
        return any(adding) or None
    return any(adding) and (all(adding) or None)


def _total_or_row(line: Line) -> Question:
    text = f"Line {line[0]}, {_quoted(line)}, looks like totals, but does not add up. Is such a line a row?"
    options = [Option("skip", "No, it holds totals"), Option("read", "Yes, it is a row")]
    return Question("totals", text, options, line[0])


def _without_repeats(cells: list[Cell], above: list[Cell]) -> list[Cell]:
    """Empty the texts that a line shares with the one above, since a merged cell may reach down over a subtotal."""
    own = [
        "" if cell == upper and not amounts_in(cell) else cell
        for cell, upper in zip_longest(cells, above, fillvalue="")
    ]
    return own if any(map(is_filled, own)) else cells


def _amounts(cells: list[Cell]) -> dict[tuple[int, str], float]:
    """Return a line's numbers, by position and decimal mark."""
    return {(p, mark): float(amount) for p, cell in enumerate(cells) for mark, amount in amounts_in(cell).items()}


def _first_text(cells: list[Cell]) -> str:
    return as_text(next(filter(is_filled, cells)))[:200]


def _label(cells: list[Cell]) -> str:
    return squeezed(_COUNTED.sub("", _first_text(cells).strip()))


def _may_be_total(cells: list[Cell]) -> bool:
    return bool(_TOTAL.search(_first_text(cells))) and _is_sparse(cells)


def _is_sparse(cells: list[Cell]) -> bool:
    """Tell whether a line holds only numbers and formulas after its label."""
    return all(amounts_in(cell) or as_text(cell).startswith("=") for cell in list(filter(is_filled, cells))[1:])


def _is_bare(cells: list[Cell], rows: list[Line]) -> bool:
    """Tell whether a line holds only numbers, and nothing in the column where each row begins."""
    if not rows or not all(map(amounts_in, filter(is_filled, cells))):
        return False
    start = next(position for position, cell in enumerate(rows[0][1]) if is_filled(cell))
    return not count_filled(cells[: start + 1]) and all(count_filled(row[: start + 1]) for _, row in rows)


def _quoted(line: Line) -> str:
    return in_quotes(" ".join(map(as_text, line[1])))
