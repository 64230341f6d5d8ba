"""Compare cells as their columns ask, in Python and in SQL."""

import json
import math
import re
from collections.abc import Container, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import apsw

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.engine.sql import quoted
from goldsmith_runtime.engine.titles import listed_keys
from goldsmith_runtime.engine.values import parsed_json
from goldsmith_runtime.engine.zones import are_aliases
from goldsmith_runtime.phrases import plain, untypeset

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
    if _is_respelt(column, one, other):
        return True
    if keys := column.lists and not column.ordered and listed_keys(column, one):
        # Tools sort such a list by id, and the ids of new rows depend on the order of the calls.
        return set(keys) == set(listed_keys(column, other))
    if column.compare == "prose":
        return plain(one) == plain(other)
    if isinstance(one, str) and isinstance(other, str) and is_plain_text(column):
        one, other = untypeset(one), untypeset(other)
        # The case of a single word may be what counts, as in a code.
        return one.casefold() == other.casefold() if " " in one or "@" in one else one == other
    return bool(typed(column, one) == typed(column, other))


def _is_respelt(column: Column, one: object, other: object) -> bool:
    """Say whether two texts are the same JSON, or name the same time zone."""
    if not ((column.json or column.zone) and isinstance(one, str) and isinstance(other, str)):
        return False
    if column.zone:
        return are_aliases(one, other)
    try:
        return _usual_json(parsed_json(one), column.ordered) == _usual_json(parsed_json(other), column.ordered)
    except RecursionError:
        return False


def _usual_json(value: object, is_ordered: bool) -> str:
    if isinstance(value, dict):
        return f"{{{','.join(sorted(f'{json.dumps(k)}:{_usual_json(v, is_ordered)}' for k, v in value.items()))}}}"
    if isinstance(value, list):
        items = [_usual_json(item, is_ordered) for item in value]
        return f"[{','.join(items if is_ordered else sorted(items))}]"
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def is_plain_text(column: Column) -> bool:
    """Say whether a column holds a short text that people type, such as a name or a title."""
    is_fixed = column.choices or column.references or column.pattern or column.json
    return column.type == "text" and column.compare == "exact" and not is_fixed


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
        if not _is_respelt(column, before[column.name], after[column.name])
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


def sql_cell(column: Column) -> str:
    """Write the SQL for a column in the form that compares with a `typed` value."""
    return f"datetime({sql_name(column.name)})" if is_instant(column) else sql_name(column.name)
