"""Holds a workbook to the limits by counting its tags, which is a hundred times quicker than parsing them."""

import re
import zipfile
from dataclasses import dataclass, field

from authoring.formats.zips import BadZip, open_zip, pieces_of
from authoring.spreadsheets.sheets import MAX_CELLS, MAX_SHEETS, MAX_UNZIPPED_BYTES
from core.errors import UserError

DAMAGED = "The workbook is damaged or cut short. Open it and save it again as xlsx or CSV."
MAX_PARTS = 10_000
MAX_TAGS_IN_A_ROW = 1_000_000  # openpyxl holds a whole row, and each of these parts whole
MAX_TAGS_IN_A_PART = 2_000_000
_HELD_WHOLE = re.compile(r"styles\.xml$|workbook\.xml$|\.rels$|\[Content_Types]|^docProps/.*xml$")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")


@dataclass
class Survey:
    has_formulas: bool = False
    filled_rows: dict[str, int] = field(default_factory=dict)  # at the least, by the sheet's part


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
    """A tag that two pieces share goes uncounted, so each count is the least that there is."""
    is_sheet, is_held = "worksheets/" in part.filename, bool(_HELD_WHOLE.search(part.filename))
    tags = cells = filled_rows = in_row = 0
    tail = b""
    for piece in pieces_of(archive, part):
        own = piece.count(b"<")
        tags += own
        if is_held and tags > MAX_TAGS_IN_A_PART:
            raise UserError("The workbook has too many styles or names. Copy its cells to a new one, or save as CSV.")
        if is_sheet:
            cells += piece.count(b"<c ") + piece.count(b"<c>") + piece.count(b"<c/")
            filled_rows += piece.count(b"</v></c></row>") + piece.count(b"</is></c></row>")
            in_row = 0 if b"row" in piece else in_row + own
            found.has_formulas = found.has_formulas or bool(_FORMULA.search(tail + piece))
            tail = piece[-20:]
        elif part.filename.endswith("sharedStrings.xml"):
            cells += piece.count(b"<si")
        if cells > MAX_CELLS or in_row > MAX_TAGS_IN_A_ROW:
            raise UserError(f"A sheet has more than {MAX_CELLS:,} cells, counting formatted empty ones.")
    found.filled_rows[part.filename] = filled_rows
