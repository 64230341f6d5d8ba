"""Compare cells as their columns ask, in Python and in SQL."""

import math
import re
from collections.abc import Container, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import apsw

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.titles import listed_keys

CLOSING_MARKS = " .!"
_COMMON_BLANKS = "\t\n\r\xa0"
# SQLite refuses a pattern of 50,000 bytes, and a letter can take ten.
_LONGEST_PATTERN = 5000
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def typed(column: Column, value: Any) -> Any:
    """Convert a value to the form that its column is compared in. One that does not fit is returned unchanged."""
    if value is None:
        return None
    if type(value) is str and column.type == "text" and column.compare in ("exact", "prose"):
        return value
    try:
        if column.type == "boolean":
            return _TRUTHS.get(str(value).lower(), value)
        if is_instant(column):
            instant = datetime.fromisoformat(str(value))
            return (instant.astimezone(UTC) if instant.tzinfo else instant).strftime("%Y-%m-%d %H:%M:%S")
        if is_number(column) and not isinstance(value, int):
            number = float(value)
            return int(number) if number.is_integer() else number
    except (ValueError, TypeError, OverflowError):
        return value
    return value if is_number(column) else str(value)


def is_instant(column: Column) -> bool:
    return "instant" in (column.type, column.compare)


def is_number(column: Column) -> bool:
    return column.type in ("integer", "number") or column.compare == "number"


def same(column: Column, one: object, other: object) -> bool:
    if one == other:
        return True
    if keys := column.lists and listed_keys(column, one):
        # Tools sort such a list by id, and the ids of new rows depend on the order of the calls.
        return set(keys) == set(listed_keys(column, other))
    if column.compare == "prose":
        return _plain(one) == _plain(other)
    return bool(typed(column, one) == typed(column, other))


def _plain(text: object) -> str:
    return " ".join(str(text or "").casefold().split()).rstrip(CLOSING_MARKS)


def pieces(text: str) -> list[str]:
    """Split a text into the words that could be ids, and what lies between them."""
    return re.split(r"([\w-]+)", text)


def with_ids(text: str, renamed: Mapping[str, str]) -> str:
    return "".join(renamed.get(piece) or piece for piece in pieces(text))


def is_compared(column: Column) -> bool:
    return column.compare != "ignored" and column.stamp is None and not column.secret


def is_generated(table: Table, column: Column) -> bool:
    numbered_key = table.key == (column.name,) and column.type == "integer" and column.references is None
    return column.pattern is not None or numbered_key


def changed_columns(table: Table, before: Row, after: Row, besides: Container[str] = ()) -> list[str]:
    differing = [table.columns[name] for name in after if after[name] != before[name] and name not in besides]
    return [
        column.name
        for column in differing
        if is_compared(column) and typed(column, before[column.name]) != typed(column, after[column.name])
    ]


def sql_name(name: str) -> str:
    """Quote a name only where SQL needs it, so that the SQL reads as if a person wrote it."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name.upper() not in apsw.keywords:
        return name
    return quoted(name)


def sql_value(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return repr(value)
    return "'" + str(value).replace("\0", "").replace("'", "''") + "'"


def sql_list(values: Iterable[object]) -> str:
    return f"({', '.join(map(sql_value, values))})"


def sql_like(name: str, text: str) -> str:
    escaped = re.sub(r"[\\%_]", r"\\\g<0>", text)
    return f"{name} LIKE {sql_value(f'%{escaped}%')}" + (" ESCAPE '\\'" if escaped != text else "")


def sql_same_text(name: str, text: str) -> str:
    """Write an SQL test that compares prose as `same` does, ignoring case, spacing and closing punctuation."""
    cell = name
    for blank in sorted({*_COMMON_BLANKS, *filter(str.isspace, text)} - {" "}):
        cell = f"replace({cell}, char({ord(blank)}), ' ')"
    # Each space gets a mark, and a marked space goes if another follows. That leaves one of any number.
    cell = f"replace(replace(replace({cell}, ' ', ' ' || char(1)), char(1) || ' ', ''), char(1), '')"
    cell, text = f"rtrim(ltrim({cell}), {sql_value(CLOSING_MARKS)})", " ".join(text.split()).rstrip(CLOSING_MARKS)
    if len(text) > _LONGEST_PATTERN or all(letter.isascii() or letter == letter.swapcase() for letter in text):
        return f"{cell} = {sql_value(text)} COLLATE NOCASE"
    return f"lower({cell}) GLOB {sql_value(''.join(map(_either_case, text)))}"


def _either_case(letter: str) -> str:
    """Write a GLOB pattern for a letter in either case, since SQLite knows the case of English letters only."""
    if letter.isascii():
        return f"[{letter}]" if letter in "*?[" else letter.lower()
    return f"[{''.join(sorted(form for form in {letter, letter.lower(), letter.upper()} if len(form) == 1))}]"


def sql_cell(column: Column) -> str:
    """Write the SQL for a column in the form that compares with a `typed` value."""
    return f"datetime({sql_name(column.name)})" if is_instant(column) else sql_name(column.name)
