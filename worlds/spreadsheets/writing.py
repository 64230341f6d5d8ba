"""A table as a file to edit and upload again. Read back untouched, it gives the same rows."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.cells.texts import needs_apostrophe, reads_unchanged
from worlds.spreadsheets.formats.number_formats import EXCEL_DIGITS

EXCEL_CELL_LENGTH = 32_767
# XML cannot hold these characters, so a workbook spells them _x0000_, and must escape text that looks like that.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_csv(table: Table, rows: Iterable[Row]) -> bytes:
    columns = _columns(table)
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_csv_text(column.name) for column in columns)
    writer.writerows([_csv_cell(column, row.get(column.name)) for column in columns] for row in rows)
    return file.getvalue().encode("utf-8-sig")  # Without the mark, Excel does not take it for UTF-8.


def write_xlsx(table: Table, rows: Iterable[Row]) -> bytes:
    import openpyxl
    from openpyxl.utils import get_column_letter

    columns = _columns(table)
    values = [[_xlsx_value(column, row.get(column.name)) for column in columns] for row in rows]
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet(re.sub(r"\W", "_", table.name)[:31])
    sheet.freeze_panes = "A2"
    for number, column in enumerate(columns, 1):
        dimension = sheet.column_dimensions[get_column_letter(number)]
        dimension.width = 50 if column.compare == "prose" else max(20, len(column.name) + 2)
    sheet.append([_xlsx_cell(sheet, column.name) for column in columns])
    for row in values:
        sheet.append([_xlsx_cell(sheet, value) for value in row])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _columns(table: Table) -> list[Column]:
    return [column for column in table.columns.values() if not column.secret]


def _csv_text(text: str) -> str:
    return f"'{text}" if needs_apostrophe(text) else text


def _csv_cell(column: Column, value: object) -> str:
    if value is None:
        return ""
    if column.type == "boolean":
        return "yes" if value else "no"
    if isinstance(value, str):
        return _csv_text(value)
    # 1.234 could be read as a thousand and more; 1.2340 cannot.
    return re.sub(r"^-?\d{1,3}\.\d{3}$", r"\g<0>0", str(value))


def _xlsx_value(column: Column, value: object) -> object:
    if value is None:
        return None
    if column.type == "boolean":
        return bool(value)
    if not isinstance(value, str):
        exact = float(f"{value:.{EXCEL_DIGITS}g}") == value
        return value if exact else _csv_cell(column, value)
    if column.type == "instant" and re.fullmatch(r"(19[1-9]|[2-9]\d\d)\d-\d\d-\d\d \d\d:\d\d:\d\d", value):
        return datetime.fromisoformat(value)
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value if reads_unchanged(value) else f"'{value}")
    if len(text) > EXCEL_CELL_LENGTH:
        raise UserError(f"A text in {column.label} is longer than a workbook's cell can hold. Download CSV instead.")
    return text


def _xlsx_cell(sheet: Any, value: object) -> object:
    if not isinstance(value, str) or value[0].isalpha():
        return value
    from openpyxl.cell import WriteOnlyCell

    # Marked as text, so that it is no formula now and does not become one, or a number, when it is edited.
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"
    cell.number_format = "@"
    return cell
