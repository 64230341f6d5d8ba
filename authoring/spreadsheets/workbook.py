"""Excel workbooks."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from functools import partial
from itertools import repeat
from typing import Any
from xml.etree.ElementTree import ParseError

import openpyxl

from authoring.spreadsheets.sheets import MAX_CELLS, MAX_SHEETS, Cell, Fault, Line, Sheet
from authoring.spreadsheets.workbook_survey import DAMAGED, survey
from core.errors import UserError

EXCEL_ROWS = 1_048_576
# openpyxl has no error of its own for a damaged file: these are what its parsers let out.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ParseError),
    *(LookupError, ValueError, TypeError, AttributeError, OverflowError),
)
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def workbook_sheets(data: bytes) -> list[Sheet]:
    found = survey(data)
    with _opening():
        values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        # Only a second reading tells an empty cell from a formula that was never calculated.
        formulas = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False) if found.has_formulas else None
        )
        if len(values.worksheets) > MAX_SHEETS:
            raise UserError(f"The workbook has more than {MAX_SHEETS} sheets.")
        return [
            Sheet(
                sheet.title,
                "workbook",
                partial(_lines, sheet, formulas[sheet.title] if formulas else None),
                least_rows=found.filled_rows.get(sheet._worksheet_path, 0),  # type: ignore[attr-defined]
            )
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        ]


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
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return f"{value:0{len(cell.number_format)}}"  # a code, shown with its leading zeros
    if isinstance(value, int | float | datetime):
        return value
    return value.isoformat() if isinstance(value, date) else str(value)
