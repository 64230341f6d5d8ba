"""Reading against the bundled seed, with no session."""

import io
import json

import openpyxl

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_folder
from worlds.spreadsheets.reading import read_rows
from worlds.spreadsheets.results import Choices

WORLD = bundled_world("itsm")
SEED = json.loads((bundled_folder("itsm") / "seeds/harbourline.json").read_bytes())


class SeedLookup:
    world = WORLD

    def rows(self, table, columns):
        return [{column: row[column] for column in columns} for row in SEED[table]]


def read(data, table="configuration_item", columns=None, answers=None):
    return read_rows(data, WORLD.tables[table], SeedLookup(), Choices(answers or {}, columns or {}))


def rows_of(data, table="configuration_item", **choices):
    reading = read(data, table, **choices)
    assert reading.ready, reading
    return [row.values for row in reading.rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def arranged(rows, *, merged=(), formats=None, hidden_rows=(), hidden_columns="", name="Sheet"):
    """A workbook of one sheet. `formats` are number formats, by cell."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = name
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for cell, number_format in (formats or {}).items():
        sheet[cell].number_format = number_format
    for number in hidden_rows:
        sheet.row_dimensions[number].hidden = True
    for letter in hidden_columns:
        sheet.column_dimensions[letter].hidden = True
    return saved(book)
