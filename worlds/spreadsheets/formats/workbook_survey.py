"""Holds a workbook to the limits by counting its tags, which is a hundred times quicker than parsing them.

The same pass finds what is hidden or merged, which openpyxl does not tell of a sheet that it streams.
"""

import re
import zipfile
from dataclasses import dataclass, field

from openpyxl.utils import range_boundaries

from core.files.zips import BadZip, open_zip, pieces_of
from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.formats.merged_cells import Merge
from worlds.spreadsheets.sheets import MAX_CELLS, MAX_COLUMNS, MAX_SHEETS, MAX_UNZIPPED_BYTES

DAMAGED = "The workbook is damaged or cut short. Open it and save it again as xlsx or CSV."
MAX_PARTS = 10_000
MAX_TAGS_IN_A_ROW = 1_000_000  # openpyxl holds a whole row, and each of these parts whole
MAX_TAGS_IN_A_PART = 2_000_000
MAX_MERGES = 1_000_000
MAX_HIDDEN_ROWS = 2_000_000
LONGEST_TAG = 2_000
_HELD_WHOLE = re.compile(r"styles\.xml$|workbook\.xml$|\.rels$|\[Content_Types]|^docProps/.*xml$")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)(?=[^<>]*?\s(?:hidden=["'][1t]|(?:ht|width)=["']0["']))(\s[^<>]*)>""")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})["']""")
_NUMBERED = re.compile(rb"""\s(r|min|max)=["'](\d{1,7})["']""")


@dataclass
class SheetSurvey:
    filled_rows: int = 0  # at the least
    hidden_lines: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merges: list[Merge] = field(default_factory=list)


@dataclass
class Survey:
    has_formulas: bool = False
    sheets: dict[str, SheetSurvey] = field(default_factory=dict)  # by the sheet's part


def survey(data: bytes) -> Survey:
    found = Survey()
    try:
        archive = open_zip(data)
        parts = archive.infolist()
        if not any(part.filename.endswith("workbook.xml") for part in parts) or any(p.flag_bits & 1 for p in parts):
            raise UserError("This is a zip or another kind of document, not an xlsx workbook. Save it as xlsx or CSV.")
        if sum(part.file_size for part in parts) > MAX_UNZIPPED_BYTES:
            raise UserError(f"The workbook unpacks to more than {MAX_UNZIPPED_BYTES // 10**6} MB. Split it up.")
        if len(parts) > MAX_PARTS:
            raise UserError(f"The workbook has more than {MAX_SHEETS} sheets, or {MAX_PARTS:,} parts. Split it up.")
        for part in parts:
            _survey_part(archive, part, found)
    except BadZip:
        raise UserError(DAMAGED) from None
    return found


def _survey_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo, found: Survey) -> None:
    """Count and check one part's tags. A tag that two pieces share is missed, so each count is a lower bound."""
    is_sheet, is_held = "worksheets/" in part.filename, bool(_HELD_WHOLE.search(part.filename))
    tags = cells = in_row = 0
    tail, sheet = b"", SheetSurvey()
    if is_sheet:
        found.sheets[part.filename] = sheet
    for piece in pieces_of(archive, part):
        own = piece.count(b"<")
        tags += own
        if is_held and tags > MAX_TAGS_IN_A_PART:
            raise UserError("The workbook has too many styles or names. Copy its cells to a new one, or save as CSV.")
        if is_sheet:
            cells += piece.count(b"<c ") + piece.count(b"<c>") + piece.count(b"<c/")
            sheet.filled_rows += piece.count(b"</v></c></row>") + piece.count(b"</is></c></row>")
            in_row = 0 if b"row" in piece else in_row + own
            whole, opening, rest = (tail + piece).rpartition(b"<")
            found.has_formulas = found.has_formulas or bool(_FORMULA.search(whole))
            _find_arrangement(whole, sheet)
            _check_arrangement(found)
            tail = (opening + rest)[:LONGEST_TAG]
        elif part.filename.endswith("sharedStrings.xml"):
            cells += piece.count(b"<si")
        if cells > MAX_CELLS or in_row > MAX_TAGS_IN_A_ROW:
            raise UserError(f"A sheet has more than {MAX_CELLS:,} cells, counting formatted empty ones.")


def _find_arrangement(xml: bytes, sheet: SheetSurvey) -> None:
    for tag, attributes in _HIDDEN.findall(xml):
        numbers = {name: int(number) for name, number in _NUMBERED.findall(attributes)}
        if tag == b"col":
            sheet.hidden_columns.update(range(numbers.get(b"min", 1) - 1, min(numbers.get(b"max", 0), MAX_COLUMNS)))
        elif b"r" in numbers:
            sheet.hidden_lines.add(numbers[b"r"])
    for cells in _MERGE.findall(xml):
        left, top, right, bottom = (edge or 0 for edge in range_boundaries(cells.decode()))
        if left <= right:
            sheet.merges.append(Merge(top, bottom, left - 1, right - 1))


def _check_arrangement(found: Survey) -> None:
    if sum(len(sheet.merges) for sheet in found.sheets.values()) > MAX_MERGES:
        raise UserError(f"The workbook has more than {MAX_MERGES:,} merged cells. Split it up.")
    if sum(len(sheet.hidden_lines) for sheet in found.sheets.values()) > MAX_HIDDEN_ROWS:
        raise UserError(f"The workbook has more than {MAX_HIDDEN_ROWS:,} hidden rows. Split it up.")
