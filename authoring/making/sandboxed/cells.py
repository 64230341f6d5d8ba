"""Works out what a sheet's column holds, by trying to read it as each kind in turn."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any, NoReturn

from authoring.making.schema_text import KINDS, ColumnPlan
from authoring.spreadsheets.columns import ColumnReading
from authoring.spreadsheets.sheets import Cell, as_text, folded, is_filled
from core.errors import UserError
from worlds.engine.definition import Column

MAX_CHOICES = 12
LONGEST_CHOICE = 30
PROSE_LENGTH = 50
_CHOICE = re.compile(r"(^|_)(status|state|stage|priority|severity|type|kind|category|role|level|tier|condition)$")
_CODE = re.compile(r"(^|_)(phone|mobile|tel|telephone|fax|zip|postcode|isbn|iban|barcode|version)(_|$)")
_FLAG = re.compile(r"(is|has|can)_|(active|enabled)$")


def read_column(
    plan: ColumnPlan, cells: list[tuple[int, Cell]], answers: dict[str, str]
) -> tuple[ColumnPlan, list[Any]]:
    """The plan with its kind, and a value for each cell. An error starts with the line."""
    lines = {cell: line for line, cell in reversed(cells)}
    for kind in _likely_kinds(plan.name, [cell for cell in lines if is_filled(cell)]):
        column = Column(plan.name, plan.label, KINDS[kind][2], "exact")
        reading = ColumnReading(column, dict(reversed(lines.items())), answers)
        reading.read(_no_references)
        if not reading.errors and (kind == "text" or reading.questions or set(reading.values.values()) - {None}):
            break
    for cell, error in reading.errors.items():
        raise UserError(f"line {lines[cell]}, {plan.label}: {error}")
    for question in reading.questions.values():
        raise UserError(f"line {question.line}, {plan.label}: {question.text} Say how under “Dates and numbers”.")
    values = [reading.values.get(cell) for _, cell in cells]
    filled = [value for value in values if value is not None]
    if (
        kind == "number"
        and all(value == int(value) and abs(value) < 2**53 for value in filled)
        and not _is_amount(plan)
    ):
        kind, values = "integer", [None if value is None else int(value) for value in values]
    elif kind == "instant" and all(value.endswith(" 00:00:00") for value in filled):
        kind, values = "date", [value and value[:10] for value in values]
    elif kind == "text" and sum(map(len, filled)) > PROSE_LENGTH * len(filled):
        kind = "prose"
    return replace(plan, kind=kind), values


def with_choices(plan: ColumnPlan, values: list[Any]) -> tuple[ColumnPlan, list[Any]]:
    """A few short texts that repeat, or that stand under a name such as Status, are the column's choices."""
    filled = [value for value in values if value is not None]
    if plan.kind != "text" or any(len(value) > LONGEST_CHOICE or not value.isprintable() for value in filled):
        return plan, values
    usual: dict[str, str] = {}
    for value, _ in Counter(filled).most_common():
        usual.setdefault(value.casefold(), value)
    if not 1 < len(usual) <= MAX_CHOICES or not (_CHOICE.search(plan.name) or len(filled) >= 3 * len(usual)):
        return plan, values
    values = [value and usual[value.casefold()] for value in values]
    return replace(plan, choices=tuple(dict.fromkeys(filter(None, values)))), values


def _likely_kinds(name: str, cells: list[Cell]) -> Iterator[str]:
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    has_dates = any(isinstance(cell, datetime) for cell in cells)
    if cells and (_FLAG.match(name) or not any(as_text(cell).strip().isdigit() for cell in cells)):
        yield "boolean"
    # Read as numbers, codes would lose their leading zeros, and long ones their last digits.
    is_code = _CODE.search(name) or any(re.fullmatch(r"[+0][\d ]+|\d{16,}|[A-Za-z]+\d+", text) for text in texts)
    if cells and not (has_dates or is_code):
        yield "number"
    if cells and not is_code and all(isinstance(cell, datetime | str) for cell in cells):
        yield "instant"
    yield "text"


def _is_amount(plan: ColumnPlan) -> bool:
    """Prices that happen to be round can still take pence."""
    return any(word in folded(plan.name) for word in ("price", "cost", "amount", "total", "fee", "balance", "salary"))


def _no_references(column: Column) -> NoReturn:
    raise AssertionError(f"References such as {column.name} are found after the kinds.")
