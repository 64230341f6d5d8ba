"""Rows in JSON: a list of objects, JSON Lines, rows by key, or a whole seed."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from core.files.limits import MAX_FILE_VALUES
from core.files.text import Flaw, check, parse_json
from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.sheets import MAX_COLUMNS, MAX_ROWS, Absent, Cell, Fault, Line, Sheet

_OPENING = re.compile(r"""(?:\s|//[^\n]*\n)*+(?:\{\s*["'}/]|\[\s*[\[{\]/])""")
_ABSENT = Absent()


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def json_sheets(text: str) -> list[Sheet]:
    try:
        data = parse_json("The JSON", text, MAX_FILE_VALUES)
        check(data)
    except Flaw as flaw:
        raise UserError(f"The JSON, at {flaw.key or 'the top'}: {flaw.cause}") from None
    if isinstance(data, dict):
        tables = {name: rows for name, value in data.items() if (rows := _rows_in(value))}
        tables = tables or {"": _rows_in(data) or [data]}
    else:
        assert isinstance(data, list)  # `is_json` has seen its opening bracket.
        tables = {"": data}
    if len(tables) > MAX_ROWS:
        raise UserError(f"The JSON has more than {MAX_ROWS:,} tables or rows.")
    return [Sheet(name, "json", partial(_lines, rows), least_rows=len(rows)) for name, rows in tables.items()]


def _rows_in(value: object) -> list[Any]:
    rows = list(value.values()) if isinstance(value, dict) else value
    return rows if isinstance(rows, list) and all(isinstance(row, dict) for row in rows) else []


def _lines(rows: list[Any]) -> Iterator[Line]:
    if all(isinstance(row, list) for row in rows):
        yield from ((number, [_cell(value) for value in row]) for number, row in enumerate(rows, 1))
        return
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise UserError(f'Item {number} of the JSON is not a row. Write each as {{"column": "value"}}.')
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if len(keys) > MAX_COLUMNS:
        raise UserError(f"The JSON has more than {MAX_COLUMNS} different keys.")
    yield 0, list(keys)
    for number, row in enumerate(rows, 1):
        yield number, [_cell(row[key]) if key in row else _ABSENT for key in keys]


def _cell(value: object) -> Cell:
    if value is None:
        return ""
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, str | int | float):
        return value
    return Fault(json.dumps(value, ensure_ascii=False), "is a list or an object, and a cell holds one value.")
