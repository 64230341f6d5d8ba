"""Finding the table in a file: its sheet, its header, and which lines are rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from authoring.spreadsheets.headings import Matcher
from authoring.spreadsheets.numbers import is_unit, looks_like_number
from authoring.spreadsheets.results import Option, Question, Unanswered
from authoring.spreadsheets.sheets import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Cell,
    Line,
    Sheet,
    as_text,
    folded,
    in_quotes,
    is_filled,
)
from core.errors import UserError
from worlds.engine.definition import Table

LINES_ABOVE_HEADER = 50
TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "summe", "gesamt", "totaal", "totale"}
_RULE = re.compile(r"\s*(:?[-=]{3,}:?)?\s*")


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    line: int
    cells: list[Cell]
    matches: int


def find_header(sheets: list[Sheet], matcher: Matcher, chosen: str | None) -> Header:
    headers = [header for sheet in sheets if (header := _header_of(sheet, matcher))]
    if not headers:
        raise UserError("The file is empty.")
    if chosen and all(header.sheet.name != chosen for header in headers):
        known = ", ".join(in_quotes(header.sheet.name) for header in headers if header.sheet.name) or "none"
        raise UserError(f"The file has no sheet {in_quotes(chosen)}. Its sheets: {known}.")
    table = matcher.table
    names = {folded(name) for name in (table.name, table.label, table.plural)}
    matching = [header for header in headers if header.matches]
    fitting = (
        [header for header in headers if header.sheet.name == chosen]
        or [header for header in matching if folded(header.sheet.name) in names]
        or [header for header in matching if 2 * header.matches > sum(map(is_filled, header.cells))]
        or matching
        or headers
    )
    if len(fitting) > 1:
        options = [Option(header.sheet.name, header.sheet.name) for header in fitting]
        raise Unanswered(Question("sheet", f"More than one sheet could hold {table.plural}. Which is it?", options))
    return fitting[0]


def _header_of(sheet: Sheet, matcher: Matcher) -> Header | None:
    top = islice(_filled_lines(sheet), 1 if sheet.kind == "json" else LINES_ABOVE_HEADER)
    headers = [Header(sheet, number, cells, matcher.count(cells)) for number, cells in top]
    best = max(headers, key=lambda header: (header.matches, sum(map(is_filled, header.cells))), default=None)
    if best is None or best.matches:
        return best
    # With no heading to go by, a title is told from the table by having one cell.
    return next((header for header in headers if sum(map(is_filled, header.cells)) > 1), headers[0])


def _filled_lines(sheet: Sheet) -> Iterator[Line]:
    for number, cells in sheet.lines():
        if any(map(is_filled, cells[MAX_COLUMNS:])):
            raise UserError(f"Line {number} has more than {MAX_COLUMNS} columns.")
        if any(map(is_filled, cells)):
            yield number, cells[:MAX_COLUMNS]


def body_of(header: Header, first_line: int, notes: list[str]) -> list[Line]:
    """The lines from `first_line` on, without the rules and repeated headers of a printed report."""
    too_large = UserError(f"The file has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it up.")
    if header.sheet.least_rows - first_line >= MAX_ROWS:
        raise too_large
    body: list[Line] = []
    width = len(header.cells)
    for number, cells in _filled_lines(header.sheet):
        if number < first_line:
            if number != header.line:
                notes.append(_skipped(number, cells, "it is above the header"))
        elif cells == header.cells and number != header.line and header.matches > 1:
            notes.append(_skipped(number, cells, "it repeats the header"))
        elif len(cells) == 1 or not all(isinstance(cell, str) and _RULE.fullmatch(cell) for cell in cells):
            body.append((number, cells))
            width = max(width, len(cells))
        if len(body) > MAX_ROWS or len(body) * width > MAX_CELLS:
            raise too_large
    return body


def drop_trimmings(body: list[Line], table: Table, columns: dict[int, str], notes: list[str]) -> None:
    """Takes off a line of units under the header, and a line of totals at the foot."""
    if body and all(
        position in columns and is_unit(as_text(cell), table.columns[columns[position]])
        for position, cell in enumerate(body[0][1])
        if is_filled(cell)
    ):
        notes.append(_skipped(*body.pop(0), "it holds only units"))
    if len(body) > 1 and len(columns) > 1:
        label, *rest = (as_text(cell) for cell in body[-1][1] if is_filled(cell))
        if folded(label) in TOTALS and all(looks_like_number(text) or text.startswith("=") for text in rest):
            notes.append(_skipped(*body.pop(), "it holds totals"))


def _skipped(number: int, cells: list[Cell], reason: str) -> str:
    return f"Line {number}, {in_quotes(' '.join(map(as_text, cells)))}, was skipped: {reason}."
