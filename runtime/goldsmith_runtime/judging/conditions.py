"""Test conditions on a row, and write them as SQL or as English."""

import re
from collections.abc import Sequence
from typing import Any

from goldsmith_runtime.engine.definition import Column, Row, Table
from goldsmith_runtime.english import Titles, listed, quoted, shown
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.values import is_instant, is_number, sql_cell, sql_like, sql_name, sql_value, typed
from goldsmith_runtime.task_file.spec import Condition

_WORDS = {"is": "is", "is_not": "is not", "above": "is above", "below": "is below"}
_TIME_WORDS = {**_WORDS, "above": "is after", "below": "is before"}
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SIGNS = {"is": "=", "is_not": "IS NOT", "above": ">", "below": "<"}


def column_of(table: Table, name: str) -> Column:
    if name not in table.columns:
        raise UserError(f"{table.plural} have no column named {name}.")
    return table.columns[name]


def holds(table: Table, conditions: Sequence[Condition], row: Row) -> bool:
    return all(_holds(column_of(table, condition.column), condition, row[condition.column]) for condition in conditions)


def _holds(column: Column, condition: Condition, cell: object) -> bool:
    value, wanted = _compared(column, condition, cell), _compared(column, condition, condition.value)
    match condition.operator:
        case "is" | "is_not":
            return bool(value == wanted) == (condition.operator == "is")
        case "is_empty" | "is_not_empty":
            return (value in (None, "")) == (condition.operator == "is_empty")
        case "contains":
            return cell is not None and _sought(condition).lower() in str(cell).lower()
    if value is None or wanted is None or (is_number(column) and str in (type(value), type(wanted))):
        return False
    return bool(value > wanted if condition.operator == "above" else value < wanted)


def _is_by_day(column: Column, condition: Condition) -> bool:
    """Say whether days are compared, which they are if either the column or the value has no time of day."""
    return column.date_only or (is_instant(column) and bool(_DAY.fullmatch(str(condition.value))))


def _compared(column: Column, condition: Condition, value: object) -> Any:
    value = typed(column, value)
    day = _DAY.match(value) if isinstance(value, str) and _is_by_day(column, condition) else None
    return day[0] if day else value


def _sought(condition: Condition) -> str:
    return "" if condition.value is None else str(condition.value)


def condition_sql(table: Table, condition: Condition) -> str:
    column = column_of(table, condition.column)
    name, value = sql_name(column.name), _compared(column, condition, condition.value)
    match condition.operator:
        case "is_empty" | "is_not_empty":
            return f"COALESCE({name}, '') {'=' if condition.operator == 'is_empty' else '!='} ''"
        case "contains":
            return sql_like(name, _sought(condition))
        case "is" if value is None:
            return f"{name} IS NULL"
        case "above" | "below" if is_number(column) and isinstance(value, str):
            raise UserError(f"{column.label} is a number, and {quoted(value)} is not.")
    cell = f"date({name})" if _is_by_day(column, condition) else sql_cell(column)
    return f"{cell} {_SIGNS[condition.operator]} {sql_value(value)}"


def where_sql(table: Table, conditions: Sequence[Condition]) -> str:
    return " AND ".join(condition_sql(table, condition) for condition in conditions) or "TRUE"


def sentence_sql(table: Table, conditions: Sequence[Condition]) -> str:
    """Write the query of a verifier that was built in the form. It counts the rows that meet the conditions."""
    return count_sql(table, [condition_sql(table, condition) for condition in conditions])


def count_sql(table: Table, tests: Sequence[str]) -> str:
    where = "\nWHERE " + "\n  AND ".join(tests) if tests else ""
    return f"SELECT COUNT(*) FROM {sql_name(table.name)}{where}"


def describe_conditions(table: Table, conditions: Sequence[Condition], titles: Titles | None = None) -> str:
    """Write a phrase such as "Status is on hold and Assigned to is Aisha Williams"."""
    return listed((_describe(table, condition, titles) for condition in conditions), most=50)


def describe_where(table: Table, conditions: Sequence[Condition], titles: Titles | None) -> str:
    """Write a clause to follow a noun, such as " where Status is on hold". With no conditions it is empty."""
    return f" where {describe_conditions(table, conditions, titles)}" if conditions else ""


def _describe(table: Table, condition: Condition, titles: Titles | None) -> str:
    column = table.columns.get(condition.column) or Column(condition.column, condition.column, "text", "exact")
    if condition.operator in ("is_empty", "is_not_empty"):
        return f"{column.label} {condition.operator.replace('_', ' ')}"
    if condition.operator == "contains":
        return f"{column.label} contains {quoted(condition.value)}"
    words = _TIME_WORDS if column.type == "instant" else _WORDS
    own_title = (titles or {}).get(table.name, {}).get(str(condition.value)) if table.key == (column.name,) else None
    value = own_title or shown(column, _compared(column, condition, condition.value), titles)
    return f"{'it' if own_title else column.label} {words[condition.operator]} {value}"
