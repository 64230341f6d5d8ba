"""Works out what a sheet's column holds, by trying to read it as each kind in turn."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from goldsmith_runtime.engine.definition import Column
from goldsmith_runtime.errors import UserError
from worlds.editor.schema_text import KINDS, ColumnPlan
from worlds.spreadsheets.cells.columns import ColumnReading
from worlds.spreadsheets.cells.numbers import amounts_in, currency_of, is_named_for_percentages, is_percentage
from worlds.spreadsheets.results import Inquiry, Option, Question
from worlds.spreadsheets.sheets import Cell, as_text, in_quotes, is_filled, squeezed

MAX_CHOICES = 12
LONGEST_CHOICE = 30
PROSE_LENGTH = 50
_CHOICE = re.compile(r"(^|_)(status|state|stage|priority|severity|type|kind|category|role|level|tier|condition)$")
_CODE = re.compile(r"(^|_)(phone|mobile|tel|telephone|fax|zip|postcode|isbn|iban|barcode|version)(_|$)")
_ADDRESS = ("city", "town", "zip", "zip_code", "postcode", "country", "street", "address")
_INITIALS = {"f", "t", "n", "si", "ja", "on"}  # A column of only one of these is more likely a grade or a place.
_PLACE = re.compile(r"(^|_)(country|nationality|language)(_code)?$")  # NO is Norway there.
_DAY = re.compile(r"(^|_)(date|dob|deadline)$|^date_|ed_(on|at)$")
_FLAG = re.compile(r"(is|has|can)_|(active|enabled)$")


def read_column(plan: ColumnPlan, cells: list[tuple[int, Cell]], inquiry: Inquiry) -> tuple[ColumnPlan, list[Any]]:
    """Return the plan with its kind, and a value for each cell. An error starts with the line."""
    lines: dict[Cell, int] = {}
    for line, cell in cells:
        lines.setdefault(cell, line)
    notes = []
    distinct = [cell for cell in lines if is_filled(cell)]
    for kind in ["instant"] if _holds_counted_days(plan, lines, inquiry) else _likely_kinds(plan.name, distinct):
        column = Column(plan.name, plan.label, KINDS[kind][2], "exact")
        if kind == "number" and any(map(is_percentage, lines)):
            column = _for_percentages(column, inquiry)
        reading = ColumnReading(column, lines, inquiry.answers)
        reading.read()
        if not reading.errors and (kind == "text" or reading.questions or set(reading.values.values()) - {None}):
            break
        if kind != "boolean" and 0 < 2 * len(reading.errors) < len(lines):
            odd, error = next(iter(reading.errors.items()))
            notes.append(f"{plan.label} was made a column of text, since on line {lines[odd]} {error}")
    for cell, error in reading.errors.items():
        raise UserError(f"line {lines[cell]}, {plan.label}: {error}")
    inquiry.questions += reading.questions.values()
    inquiry.notes += reading.notes + (notes[:1] if kind == "text" else [])
    values = [reading.values.get(cell) for _, cell in cells]
    filled = [value for value in values if value is not None]
    if (
        kind == "number"
        and all(value == int(value) and abs(value) < 2**53 for value in filled)
        and not _is_amount(column, lines)
    ):
        kind, values = "integer", [None if value is None else int(value) for value in values]
    elif kind == "instant" and all(value.endswith(" 00:00:00") for value in filled):
        kind, values = "date", [value and value[:10] for value in values]
    elif kind == "text" and sum(map(len, filled)) > PROSE_LENGTH * len(filled):
        kind = "prose"
    return replace(plan, label=column.label, kind=kind), values


def with_choices(plan: ColumnPlan, values: list[Any], beside: Container[str]) -> tuple[ColumnPlan, list[Any]]:
    """Make a few short texts the column's choices, if it has a name such as Status. `beside` are the other columns.

    That texts repeat is no sign: the next customer may live in a fourth city.
    """
    if not _CHOICE.search(plan.name) or (plan.name.endswith("state") and _is_in_address(plan.name, beside)):
        return plan, values
    filled = [value for value in values if value is not None]
    if plan.kind != "text" or any(len(value) > LONGEST_CHOICE or not value.isprintable() for value in filled):
        return plan, values
    usual: dict[str, str] = {}
    for value, _ in Counter(filled).most_common():
        usual.setdefault(value.casefold(), value)
    if not 1 < len(usual) <= MAX_CHOICES:
        return plan, values
    values = [value and usual[value.casefold()] for value in values]
    return replace(plan, choices=tuple(dict.fromkeys(filter(None, values)))), values


def _is_in_address(name: str, beside: Container[str]) -> bool:
    return any(name.removesuffix("state") + part in beside for part in _ADDRESS)


def _for_percentages(column: Column, inquiry: Inquiry) -> Column:
    """Add “(%)” to the label of a column that will keep 15% as 15, unless its name says so already."""
    answer = inquiry.answers.get(f"percent:{column.name}") or inquiry.answers.get("percent")
    is_clear = answer == "fraction" or is_named_for_percentages(column)
    return column if is_clear else replace(column, label=f"{column.label} (%)")


def _holds_counted_days(plan: ColumnPlan, lines: dict[Cell, int], inquiry: Inquiry) -> bool:
    """Ask whether numbers under a heading such as Start date, or Paid to date, are dates that lost their format."""
    if not _DAY.search(plan.name) or not any(map(amounts_in, lines)) or any(map(currency_of, lines)):
        return False
    reading = ColumnReading(Column(plan.name, plan.label, "instant", "exact"), lines, inquiry.answers)
    reading.read()
    cell = next((cell for cell, value in reading.values.items() if value and amounts_in(cell)), None)
    if cell is None or reading.errors:
        return False
    options = [Option("dates", f"The date {reading.values[cell][:10]}"), Option("numbers", "A number")]
    question = Question(f"holds:{plan.name}", f"What is {in_quotes(as_text(cell))}?", options, lines[cell], plan.name)
    return inquiry.ask(question) == "dates"


def _likely_kinds(name: str, cells: list[Cell]) -> Iterator[str]:
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    has_dates = any(isinstance(cell, datetime) for cell in cells)
    words = {as_text(cell).strip().casefold() for cell in cells}
    is_other = any(map(str.isdigit, words)) or _PLACE.search(name) or (len(words) == 1 and words <= _INITIALS)
    if cells and (_FLAG.match(name) or not is_other):
        yield "boolean"
    # Read as numbers, codes would lose their leading zeros, and long ones their last digits.
    is_code = _CODE.search(name) or any(re.fullmatch(r"[+0][\d ]+|\d{16,}|[A-Za-z]+\d+", text) for text in texts)
    if cells and not (has_dates or is_code):
        yield "number"
    if cells and not is_code and all(isinstance(cell, datetime | str) for cell in cells):
        yield "instant"
    yield "text"


def _is_amount(column: Column, cells: Iterable[Cell]) -> bool:
    """Say whether a column holds prices or rates, which can take fractions even if its values are all round."""
    is_money = any(
        word in squeezed(column.name) for word in ("price", "cost", "amount", "total", "fee", "balance", "salary")
    )
    return is_money or is_named_for_percentages(column) or any(map(currency_of, cells))
