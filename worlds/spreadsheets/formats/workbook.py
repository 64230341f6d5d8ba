"""Excel workbooks."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from itertools import repeat
from typing import Any
from xml.etree.ElementTree import ParseError

import openpyxl

from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.formats.merged_cells import unmerged
from worlds.spreadsheets.formats.number_formats import shown_date, shown_duration, shown_number
from worlds.spreadsheets.formats.workbook_survey import DAMAGED, SheetSurvey, survey
from worlds.spreadsheets.sheets import MAX_CELLS, MAX_SHEETS, Cell, Fault, Line, Sheet, in_quotes

EXCEL_ROWS = 1_048_576
# openpyxl has no error of its own for a damaged file: these are what its parsers let out.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ParseError),
    *(LookupError, ValueError, TypeError, AttributeError, OverflowError),
)
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def workbook_sheets(data: bytes, notes: list[str]) -> list[Sheet]:
    """Return the sheets that are not hidden."""
    found = survey(data)
    with _opening():
        values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        # Only a second reading tells an empty cell from a formula that was never calculated.
        formulas = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False) if found.has_formulas else None
        )
        if len(values.worksheets) > MAX_SHEETS:
            raise UserError(f"The workbook has more than {MAX_SHEETS} sheets.")
        if hidden := [in_quotes(sheet.title) for sheet in values.worksheets if sheet.sheet_state != "visible"]:
            notes.append(f"Hidden sheets were left out: {', '.join(hidden)}.")
        return [
            _sheet(sheet, formulas[sheet.title] if formulas else None, found.sheets)
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        ]


def _sheet(sheet: Any, formulas: Any, surveys: dict[str, SheetSurvey]) -> Sheet:
    found = surveys.get(sheet._worksheet_path, SheetSurvey())
    return Sheet(
        sheet.title,
        "workbook",
        lambda: unmerged(_lines(sheet, formulas), found.merges),
        least_rows=found.filled_rows,
        hidden_lines=found.hidden_lines,
        hidden_columns=found.hidden_columns,
        has_merged_rows=any(merge.bottom > merge.top for merge in found.merges),
    )


@contextmanager
def _opening() -> Iterator[None]:
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which hold no data
    try:
        yield
    except _DAMAGE as error:
        raise UserError(DAMAGED) from error


def _lines(sheet: Any, formulas: Any) -> Iterator[Line]:
    cells = 0
    with _opening():
        sources = _rows(formulas) if formulas else repeat(())
        for number, (row, source) in enumerate(zip(_rows(sheet), sources, strict=False), 1):
            cells += len(row)
            if cells > MAX_CELLS or number > EXCEL_ROWS:
                raise UserError(f"The sheet has more than {MAX_CELLS:,} cells, counting formatted empty ones.")
            line = [_cell(cell) for cell in row]
            for position, cell in enumerate(source):
                if cell.data_type == "f" and row[position].value is None and row[position].data_type == "n":
                    message = "is a formula with no saved result. Open the workbook and save it again."
                    line[position] = Fault(cell.value if isinstance(cell.value, str) else "=…", message)
            yield number, line


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs state a wrong size, and rows beyond it would be lost.
    yield from sheet.iter_rows()


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Fault(str(value), "is a spreadsheet's error, not a value.")
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return shown_number(value, cell.number_format)
    if isinstance(value, datetime):
        return shown_date(value, cell.number_format)
    if isinstance(value, timedelta):
        return shown_duration(value)
    return value.isoformat() if isinstance(value, date) else str(value)
