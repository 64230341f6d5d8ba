"""Converts values to their columns' types, and builds rows from given values or from SQLite's."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from goldsmith_runtime.engine.definition import Column, Row, SqlValue, Table, ValueType
from goldsmith_runtime.engine.wording import no_such, shown
from goldsmith_runtime.errors import UserError

MAX_TEXT_CHARACTERS = 1_000_000
BOOLEANS = {"true": True, "false": False, "1": True, "0": False}
NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # a NUL, or half of a surrogate pair

_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_WANTED = {
    "text": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "instant": "a date and time such as 2026-03-02 09:00:00",
}


class BadValue(UserError):
    def __init__(self, message: str, column: str | None = None) -> None:
        super().__init__(message)
        self.column = column


def stored_value(column: Column, value: object) -> str | int | float | None:
    """Convert a value to its column's type. Instants keep their spelling, so a seed goes out as it came in."""
    if value is None or (value == "" and column.type != "text"):
        if column.required:
            raise BadValue("it must have a value", column.name)
        return None
    converted = _CONVERTERS[column.type](value)
    if converted is None:
        raise BadValue(f"{shown(value)} is not {_WANTED[column.type]}", column.name)
    if not isinstance(converted, str):
        return converted
    if column.type == "text" and len(converted) > MAX_TEXT_CHARACTERS:
        raise BadValue(f"it is longer than {MAX_TEXT_CHARACTERS:,} characters", column.name)
    return converted.removesuffix(" 00:00:00") if column.date_only else converted


def stored_values(table: Table, given: Mapping[str, object]) -> Row:
    for name in given:
        if name not in table.columns:
            raise BadValue(no_such("column", name, table.columns))
    return {name: stored_value(table.columns[name], value) for name, value in given.items()}


def whole_row(table: Table, given: Mapping[str, object]) -> Row:
    """Build a row with every column. One that is left out is empty, or takes its default if it is required."""
    row = stored_values(table, given)
    return {
        name: row[name] if name in row else stored_value(column, column.default) if column.required else None
        for name, column in table.columns.items()
    }


def key_values(table: Table, key: str) -> Row:
    """Split a key, as `Table.key_of` spells it, into the values of its columns."""
    parts = key.split(":", len(table.key) - 1)
    if len(parts) != len(table.key):
        raise BadValue(f"its key must be spelt {':'.join(table.key)}")
    return stored_values(table, dict(zip(table.key, parts, strict=True)))


def filed_row(table: Table, key: str, given: Mapping[str, object]) -> Row:
    """Build the whole row that a file lists under `key`. Its values may repeat the key or leave it out."""
    if all(given.get(name) is not None for name in table.key):
        row = whole_row(table, given)
    else:
        row = whole_row(table, {**given, **key_values(table, key)})
    if table.key_of(row) != key:
        raise BadValue(f"the row says that its key is {shown(table.key_of(row))}")
    return row


def row_of(table: Table, values: Sequence[SqlValue]) -> Row:
    """Build a row from what `SELECT *` gave."""
    row: Row = dict(zip(table.columns, values, strict=True))
    for name in table.booleans:
        if row[name] is not None:
            row[name] = bool(row[name])
    return row


def parsed_json(value: object) -> object:
    """Parse a cell of a JSON column. A seed may hold anything there, so what is not JSON is returned as it is."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value)
            json.dumps(parsed, allow_nan=False, ensure_ascii=False).encode()
            return parsed
    return value


def _text(value: object) -> str | None:
    if type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return str(value) if isinstance(value, float) and math.isfinite(value) else None
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:  # half of a surrogate pair, which JSON can spell
            return None
    return value


def _number(value: object) -> float | None:
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value)
    return float(value) if (type(value) is int or type(value) is float) and abs(value) < 1e308 else None


def _integer(value: object) -> int | None:
    number = _number(value)
    if number is None or not number.is_integer() or abs(number) >= 2**63:
        return None
    text = str(value).strip()
    return int(text) if text.lstrip("+-").isdigit() else int(number)


def _boolean(value: object) -> bool | None:
    if isinstance(value, str):
        return BOOLEANS.get(value.strip().lower())
    return bool(value) if value in (0, 1) else None


def _instant(value: object) -> str | None:
    if not (isinstance(value, str) and _DATE.match(value) and value.isascii()):
        return None
    try:
        datetime.fromisoformat(value)
    except ValueError:
        return None
    return value


_CONVERTERS: dict[ValueType, Callable[[object], str | int | float | None]] = {
    "text": _text,
    "number": _number,
    "integer": _integer,
    "boolean": _boolean,
    "instant": _instant,
}
