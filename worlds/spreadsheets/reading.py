"""From a file or pasted text to rows of a world's table."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial

from core.files.decoding import decode
from goldsmith_runtime.engine.definition import Column, Reference, Table
from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS_FOR_A_FILE, sandboxed
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.cells.columns import ColumnReading
from worlds.spreadsheets.cells.lookup import Names, SessionLookup
from worlds.spreadsheets.formats.csv_text import separated_sheet
from worlds.spreadsheets.formats.json_rows import is_json, json_sheets
from worlds.spreadsheets.layout.finding import Header, body_of, find_header, rows_in
from worlds.spreadsheets.layout.headings import Matcher, may_be_of_another, needs_converting
from worlds.spreadsheets.layout.hidden_and_merged import hidden_columns_to_skip
from worlds.spreadsheets.results import Choices, Heading, Inquiry, Option, Question, Reading, ReadRow, first_notes
from worlds.spreadsheets.sheets import MAX_FILE_BYTES, Cell, Line, Sheet, as_text, in_quotes, is_filled

NO_CHOICES = Choices()
MAX_NOTES = 60
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (xls), or one with a password",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"PAR1": "a Parquet file",
    b"SQLite format": "a database",
}
_FENCED = re.compile(r"(\s*)```\w*(.*)```\s*", re.DOTALL)


@sandboxed(LENGTHY, seconds=SECONDS_FOR_A_FILE)
def read_for_starts(starts: list[Start], table: str, data: bytes | str, choices: Choices = NO_CHOICES) -> Reading:
    """Read a file as rows of a table. Names are looked up in all of the starts, which share a world."""
    with ExitStack() as stack:
        lookup = SessionLookup(*(stack.enter_context(open_session(start)) for start in starts))
        return read_rows(data, lookup.world.tables[table], lookup, choices)


def read_rows(data: bytes | str, table: Table, lookup: SessionLookup, choices: Choices = NO_CHOICES) -> Reading:
    """Read a file's bytes, or pasted text. A bad cell is reported in the result, and a bad file raises UserError."""
    matcher = Matcher(table)
    inquiry = Inquiry(choices.answers)
    notes, questions = inquiry.notes, inquiry.questions
    sheets, encoding = _sheets(data, matcher, choices, notes)
    header = find_header(sheets, matcher, choices.answers.get("sheet"))
    if isinstance(header, Question):
        return Reading(questions=[header], notes=notes, encoding=encoding)
    headless = not header.matches and choices.answers.get("header") == "no"
    body = body_of(header, header.line if headless else header.line + 1, notes)
    headings = _visible_headings(header, headless, body, matcher, choices, inquiry)
    columns = {heading.position: heading.column for heading in headings if heading.column}
    body = rows_in(body, header.sheet, table, columns, inquiry)

    rows = [
        ReadRow(number, [cell if isinstance(cell, str) else as_text(cell) for cell in cells], {}, {})
        for number, cells in body
    ]
    for column in _fill(rows, body, table, columns, lookup, choices.answers):
        questions += column.questions.values()
        notes += column.notes
    if columns and header.sheet.kind == "text":
        _check_widths(rows, len(header.cells), columns[max(columns)], notes)
    _check_keys(rows, table)
    _square(rows, headings, table)
    return Reading(header.sheet.name, headings, rows, questions, first_notes(notes, MAX_NOTES), encoding)


def _sheets(data: bytes | str, matcher: Matcher, choices: Choices, notes: list[str]) -> tuple[list[Sheet], str]:
    """Return the file's sheets, and its encoding if that is not Unicode."""
    encoding = ""
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"The file is larger than {MAX_FILE_BYTES // 10**6} MB. Split it up.")
    if isinstance(data, bytes):
        if data.startswith(b"PK\x03\x04"):
            from worlds.spreadsheets.formats.workbook import workbook_sheets  # openpyxl is slow to import

            return workbook_sheets(data, notes), encoding
        for opening, kind in _OTHER_FILES.items():
            if data.startswith(opening):
                raise UserError(f"This is {kind}. Save the table as xlsx or CSV.")
        decoded = decode(data, choices.answers.get("encoding", ""))
        data = decoded.text
        if decoded.note:
            encoding = decoded.encoding
            notes.append(decoded.note)
    fenced = _FENCED.fullmatch(data)
    text = (fenced[1] + fenced[2] if fenced else data).rstrip("\x1a")
    if not text.strip():
        return [], encoding
    return json_sheets(text) if is_json(text) else [separated_sheet(text, matcher)], encoding


def _visible_headings(
    header: Header, headless: bool, body: list[Line], matcher: Matcher, choices: Choices, inquiry: Inquiry
) -> list[Heading]:
    """Match the headings, and match them again without the columns that are to be left out."""
    headings, questions = _headings(header, headless, body, matcher, choices)
    known = {h.position: h.text for h in headings if matcher.match(h.text) and h.position not in choices.columns}
    skipped = hidden_columns_to_skip(known, header.sheet, inquiry)
    skipped += [h.position for h in headings if h.position not in skipped and _is_left_out(h, matcher.table, inquiry)]
    if skipped:
        choices = replace(choices, columns=choices.columns | dict.fromkeys(skipped))
        headings, questions = _headings(header, headless, body, matcher, choices)
    inquiry.questions += questions
    return headings


def _is_left_out(heading: Heading, table: Table, inquiry: Inquiry) -> bool:
    """Ask about a column whose heading says that its cells are in thousands, say, or are someone else's."""
    if not heading.column:
        return False
    column = table.columns[heading.column]
    if needs_converting(heading.text, column):
        taken = "times would be taken as UTC" if column.type == "instant" else "numbers would be taken as they are"
        kind, text = "unconverted", f"is not converted for {column.label}: its {taken}"
    elif may_be_of_another(heading.text, table, column):
        kind, text = "remark", f"would be read as each row’s own {column.label}"
    else:
        return False
    text = f"{in_quotes(heading.text)} {text}. Is that right?"
    options = [Option("read", "Yes, read it as it stands"), Option("skip", "No, leave the column out")]
    return inquiry.ask(Question(f"{kind}:{column.name}", text, options, column=column.name)) == "skip"


def _headings(
    header: Header, headless: bool, body: list[Line], matcher: Matcher, choices: Choices
) -> tuple[list[Heading], list[Question]]:
    """Match the file's columns, up to the last that holds anything, and return them with any questions."""
    cells: list[Cell] = [] if headless else header.cells
    used = {position for position, cell in enumerate(cells) if is_filled(cell)}
    for position in set(range(max((len(row) for _, row in body), default=0))) - used:
        if any(position < len(row) and is_filled(row[position]) for _, row in body):
            used.add(position)
    width = max(used) + 1
    headings, questions = matcher.headings((cells + [""] * width)[:width], choices)
    # A column with nothing in it is no problem.
    headings = [h if h.position in used else Heading(h.position, h.letter, "", h.column) for h in headings]
    if not header.matches and header.line and choices.answers.get("header") not in ("yes", "no"):
        text = f"Nothing on line {header.line} names a column of {matcher.table.plural}. Is it the header?"
        options = [Option("yes", "Yes, it holds the headings"), Option("no", "No, it is the first row")]
        questions.append(Question("header", text, options, header.line))
    return headings, questions


def _fill(
    rows: list[ReadRow],
    body: list[Line],
    table: Table,
    columns: dict[int, str],
    lookup: SessionLookup,
    answers: Mapping[str, str],
) -> list[ColumnReading]:
    def refers_to_table(column: Column) -> bool:
        return column.references is not None and column.references.table == table.name

    @cache
    def names(reference: Reference) -> Names:
        found = Names(lookup, reference)
        if reference.table == table.name:
            found.add(row.values for row in rows)
        return found

    def names_for(column: Column) -> Names:
        return names(column.references or Reference(listed := column.lists or "", lookup.world.tables[listed].key[0]))

    def held(name: str) -> list[object]:
        return [row[name] for row in lookup.rows(table.name, [name])]

    readings = []
    # A row may name another row of the same file, so such columns are read last.
    for position, name in sorted(columns.items(), key=lambda item: refers_to_table(table.columns[item[1]])):
        cells = [line[position] if position < len(line) else "" for _, line in body]
        first_lines: dict[Cell, int] = {}
        for row, cell in zip(rows, cells, strict=True):
            first_lines.setdefault(cell, row.line)
        reading = ColumnReading(table.columns[name], first_lines, answers, partial(held, name))
        reading.read(names_for)
        for row, cell in zip(rows, cells, strict=True):
            if cell in reading.values:
                row.values[name] = reading.values[cell]
            elif cell in reading.errors:
                row.errors[name] = reading.errors[cell]
        readings.append(reading)
    return readings


def _check_widths(rows: list[ReadRow], width: int, last_column: str, notes: list[str]) -> None:
    """Flag lines with too many or too few cells, which would put every later cell under the wrong heading."""
    for row in rows:
        counts = f"This line has {len(row.cells)} where the header has {width} cells."
        if any(cell.strip() for cell in row.cells[width:]):
            row.errors[last_column] = f"{counts} Put quotation marks around a cell that holds the separator."
        elif len(row.cells) == 1 and width > 2:
            row.errors[last_column] = f"{counts} Remove it if it is not a row."
        elif len(row.cells) < width:
            notes.append(f"Line {row.line} is shorter than the header. Its last cells were taken as empty.")
        if last_column in row.errors:
            row.values.pop(last_column, None)


def _check_keys(rows: list[ReadRow], table: Table) -> None:
    lines: dict[str, int] = {}
    for row in rows:
        if all(row.values.get(column) is not None for column in table.key):
            key = table.key_of(row.values)
            if lines.setdefault(key, row.line) != row.line:
                row.errors[table.key[-1]] = f"{in_quotes(key)} is also on line {lines[key]}."
                del row.values[table.key[-1]]


def _square(rows: list[ReadRow], headings: list[Heading], table: Table) -> None:
    """Give each row one cell for each heading, with secrets masked."""
    secrets = [heading.position for heading in headings if heading.column and table.columns[heading.column].secret]
    for row in rows:
        row.cells[:] = (row.cells + [""] * len(headings))[: len(headings)]
        for position in secrets:
            row.cells[position] = "••••" if row.cells[position] else ""
