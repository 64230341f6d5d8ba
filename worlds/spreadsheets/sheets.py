"""What every kind of file is turned into: lines of cells."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

MAX_FILE_BYTES = 100_000_000
MAX_UNZIPPED_BYTES = 400_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 10_000_000
MAX_SHEETS = 200
MAX_LINES = 2_000_000  # of text, with the empty ones and those inside cells


@dataclass(frozen=True)
class Fault:
    """A cell that holds no usable value, whatever its column."""

    text: str
    message: str


@dataclass(frozen=True)
class Absent:
    """A key that one JSON object lacks. Unlike an empty cell, it says nothing about the value."""


@dataclass(frozen=True, slots=True)
class Formatted:
    """A workbook's number whose format shows a unit, or a fixed count of decimals. For 15% the number is 15."""

    number: int | float
    unit: str
    decimals: int | None


class Month(datetime):
    """A workbook's date whose format shows no day. Excel makes one of a typed 2026-03."""


@dataclass(frozen=True)
class Spanned:
    """A cell that a merged cell on its left reaches across. It is empty unless the uploader chooses to fill it."""

    value: "Cell"


Value = str | int | float | datetime | Formatted
Cell = Value | Fault | Absent | Spanned
Line = tuple[int, list[Cell]]


@dataclass(frozen=True)
class Sheet:
    name: str
    kind: Literal["text", "workbook", "json"]
    lines: Callable[[], Iterator[Line]]
    least_rows: int = 0  # where it is known without reading them, which takes minutes at the limit
    hidden_lines: Container[int] = ()
    hidden_columns: Container[int] = ()  # by position
    has_merged_rows: bool = False


class BadCell(Exception):
    """Says why a cell cannot be read. The message finishes a sentence that starts with the cell's text."""


def as_text(cell: Cell) -> str:
    match cell:
        case str():
            return cell
        case Fault():
            return cell.text
        case Absent() | Spanned():
            return ""
        case Formatted():
            return as_text(cell.number) + ("%" if cell.unit == "%" else "")
        case float() if cell.is_integer():
            return str(int(cell))
        case Month():
            return f"{cell:%Y-%m}"
        case datetime():
            return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def is_filled(cell: Cell) -> bool:
    return bool(as_text(cell).strip())


def count_filled(cells: Iterable[Cell]) -> int:
    return sum(map(is_filled, cells))


def squeezed(text: str) -> str:
    """Return a name without its case, accents, spaces and punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text)
    return re.sub(r"[\W_]+", "", text.casefold())


def in_quotes(text: str) -> str:
    text = " ".join(text[:200].encode(errors="replace").decode().replace("\0", "").split())
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"


def letter_of(position: int) -> str:
    """Return a column's name in a spreadsheet: A for 0, AA for 26."""
    before, last = divmod(position, 26)
    return (letter_of(before - 1) if before else "") + chr(ord("A") + last)
