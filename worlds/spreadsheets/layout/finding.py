"""Finding the table in a file: its sheet, its header, and which lines are rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.layout.header_lines import joined_by_names, likely_headers
from worlds.spreadsheets.layout.headings import Matcher
from worlds.spreadsheets.layout.hidden_and_merged import with_spans_settled, without_hidden_rows
from worlds.spreadsheets.layout.totals_and_captions import skipped, without_captions, without_totals, without_units
from worlds.spreadsheets.results import Inquiry, Option, Question
from worlds.spreadsheets.sheets import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Cell,
    Line,
    Sheet,
    count_filled,
    in_quotes,
    is_filled,
    squeezed,
)

LINES_ABOVE_HEADER = 50
_RULE = re.compile(r"\s*(:?[-=]{3,}:?)?\s*")


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    line: int
    cells: list[Cell]
    matches: int
    first_line: int  # the one above `line`, if the headings take two


def find_header(sheets: list[Sheet], matcher: Matcher, chosen: str | None) -> Header | Question:
    headers = [header for sheet in sheets if (header := _header_of(sheet, matcher))]
    if not headers:
        raise UserError("The file is empty.")
    if chosen and all(header.sheet.name != chosen for header in headers):
        known = ", ".join(in_quotes(header.sheet.name) for header in headers if header.sheet.name) or "none"
        raise UserError(f"The file has no sheet {in_quotes(chosen)}. Its sheets: {known}.")
    table = matcher.table
    names = {squeezed(name) for name in (table.name, table.label, table.plural)}
    matching = [header for header in headers if header.matches]
    fitting = (
        [header for header in headers if header.sheet.name == chosen]
        or [header for header in matching if squeezed(header.sheet.name) in names]
        or [header for header in matching if 2 * header.matches > count_filled(header.cells)]
        or matching
        or headers
    )
    if len(fitting) > 1:
        options = [Option(header.sheet.name, header.sheet.name) for header in fitting]
        return Question("sheet", f"More than one sheet could hold {table.plural}. Which is it?", options)
    return fitting[0]


def top_lines(sheet: Sheet) -> list[Line]:
    return list(islice(_filled_lines(sheet), 1 if sheet.kind == "json" else LINES_ABOVE_HEADER))


def _header_of(sheet: Sheet, matcher: Matcher) -> Header | None:
    if not (top := top_lines(sheet)):
        return None
    headers = [Header(sheet, number, cells, matcher.count(cells), number) for number, cells in top]
    best = max(headers, key=lambda header: (header.matches, count_filled(header.cells)))
    for upper, lower in pairwise(headers):
        is_beside = best.line in (upper.line, lower.line) and lower.line == upper.line + 1
        if is_beside and (joined := joined_by_names(upper.cells, lower.cells, matcher)):
            return Header(sheet, lower.line, joined, matcher.count(joined), upper.line)
    if best.matches:
        return best
    first_line, (number, cells) = likely_headers(top)[0]
    return Header(sheet, number, cells, 0, first_line)


def _filled_lines(sheet: Sheet) -> Iterator[Line]:
    for number, cells in sheet.lines():
        if any(map(is_filled, cells[MAX_COLUMNS:])):
            raise UserError(f"Line {number} has more than {MAX_COLUMNS} columns.")
        if any(map(is_filled, cells)):
            yield number, cells[:MAX_COLUMNS]


def body_of(header: Header, first_line: int, notes: list[str]) -> list[Line]:
    """Return the lines from `first_line` on, without the rules and repeated headers of a printed report."""
    too_large = UserError(f"The file has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it up.")
    if header.sheet.least_rows - first_line >= MAX_ROWS:
        raise too_large
    body: list[Line] = []
    width = len(header.cells)
    for number, cells in _filled_lines(header.sheet):
        if number < first_line:
            if number < header.first_line:
                notes.append(skipped((number, cells), "it is above the header"))
        elif cells == header.cells and first_line > header.line and count_filled(cells) > 1:
            notes.append(skipped((number, cells), "it repeats the header"))
        elif len(cells) == 1 or not all(isinstance(cell, str) and _RULE.fullmatch(cell) for cell in cells):
            body.append((number, cells))
            width = max(width, len(cells))
        if len(body) > MAX_ROWS or len(body) * width > MAX_CELLS:
            raise too_large
    return body


def rows_in(body: list[Line], sheet: Sheet, table: Table, columns: dict[int, str], inquiry: Inquiry) -> list[Line]:
    """Return the lines that the sheet's owner would call its rows. `columns` names the table's columns by position."""
    if sheet.kind == "json":
        return body
    body = without_units(body, table, columns, inquiry.notes)
    if len(columns) > 1:
        body = without_totals(body, sheet, inquiry)
    body = without_hidden_rows(body, sheet, inquiry)
    if sheet.has_merged_rows:
        inquiry.notes.append("A cell that is merged over several rows was read as the value of each.")
    return with_spans_settled(without_captions(body, inquiry), columns, inquiry)
