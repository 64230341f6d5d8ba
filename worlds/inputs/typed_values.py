"""Reads a number or a date that someone typed into a form, in every spelling that an uploaded sheet may use."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from goldsmith_runtime.engine.definition import Column, ValueType
from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.cells.columns import ColumnReading
from worlds.spreadsheets.cells.numbers import LARGEST_NUMBER

_WANTED = {
    "integer": "a whole number",
    "number": "a number such as 1250.50",
    "instant": "a date such as 2026-03-02 09:00, or words such as “3 days ago”",
}
UNITS = {"minute": 1, "min": 1, "hour": 60, "h": 60, "day": 1440, "d": 1440, "week": 10080, "w": 10080}
DAYS = {"now": 0, "today": 0, "yesterday": -1, "tomorrow": 1}
OFFSET = re.compile(r"(?P<sign>in |\+|-)?\s*(?P<count>\d{1,5}|an? )\s*(?P<unit>[a-z]+?)s?(?P<ago> ago)?")
TIME_OF_DAY = re.compile(r"(?P<day>.+?)(?: at)? (?P<hour>\d{1,2}):(?P<minute>\d\d)")


def read_typed(label: str, kind: ValueType, text: str, clock: str) -> Any:
    """Return the integer, number or instant that the text spells. Text with two meanings is refused with both."""
    if kind == "instant":
        with suppress(ValueError):
            return read_instant(text, clock)
    # Pages write numbers with a decimal point, which settles 1,250. No whole number is written 1.000, so that is asked.
    is_settled = kind == "number" or "," in text
    reading = _as_cell(label, kind, text, {})
    if reading.questions and is_settled:
        reading = _as_cell(label, kind, text, {"decimal": "point"})
    for question in reading.questions.values():
        meanings = " or ".join(option.label for option in question.options)
        raise UserError(f"{label}: {question.text} It could be {meanings}. Write it so that it has one meaning.")
    value = reading.values.get(text)
    if value is None or (kind != "instant" and abs(value) > LARGEST_NUMBER):
        raise UserError(f"{label} needs {_WANTED[kind]}, not “{text[:60]}”.")
    return int(value) if kind == "number" and value == int(value) else value


def as_compared(column: Column, text: str, value: Any) -> Any:
    """Cut the value that was read from `text` to its date if a whole day is meant, for a condition to compare with."""
    if column.type != "instant" or not isinstance(value, str):
        return value
    day, _, time = value.partition(" ")
    names_a_day = text.lower() in ("today", "yesterday", "tomorrow") or (time == "00:00:00" and ":" not in text)
    return day if column.date_only or names_a_day else value


def _as_cell(label: str, kind: ValueType, text: str, answers: dict[str, str]) -> ColumnReading:
    reading = ColumnReading(Column("typed", label, kind, "exact"), {text: 1}, answers)
    reading.read()
    return reading


def read_instant(text: str, clock: str) -> str:
    """Read an ISO date or a phrase such as "3 days ago", and raise ValueError for anything else.

    dateutil has no phrases: it refuses "3 days ago" and "tomorrow", and reads "-2h" as two o'clock.
    """
    try:
        instant = datetime.fromisoformat(text.strip())
    except ValueError:
        instant = _relative(" ".join(text.lower().split()), datetime.fromisoformat(clock))
    return instant.isoformat(sep=" ", timespec="seconds")


def _relative(phrase: str, now: datetime) -> datetime:
    if timed := TIME_OF_DAY.fullmatch(phrase):
        return _relative(timed["day"], now).replace(hour=int(timed["hour"]), minute=int(timed["minute"]), second=0)
    if phrase in DAYS:
        return now + timedelta(days=DAYS[phrase])
    offset = OFFSET.fullmatch(phrase)
    if not offset or offset["unit"] not in UNITS or bool(offset["sign"]) == bool(offset["ago"]):
        raise ValueError(phrase)
    minutes = (int(offset["count"]) if offset["count"].isdigit() else 1) * UNITS[offset["unit"]]
    try:
        return now + timedelta(minutes=-minutes if offset["ago"] or offset["sign"] == "-" else minutes)
    except OverflowError:
        raise ValueError(phrase) from None
