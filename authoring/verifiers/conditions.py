"""The lines of a form that say which rows are meant: a column, a comparison and a value each."""

import re
from dataclasses import dataclass, replace

from django.http import QueryDict

from goldsmith_runtime.engine.definition import Argument, Column, Reference, Table
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Condition
from worlds.inputs.fields import Field, Option, Picker, argument_for, as_text, build_field, read_field

MAX_CONDITIONS = 50
NO_VALUE = ("is_empty", "is_not_empty")
_COLUMN = re.compile(r"when\.(\d{1,4})\.column")

# Conditions by their place in the form. Places are never renumbered, so that typing the browser kept finds its line.
Numbered = dict[int, Condition]


@dataclass(frozen=True)
class Line:
    place: int
    column: str
    columns: list[Option]
    operators: list[Option]  # none on the blank line that adds a condition
    value: Field | None = None


def operators_for(column: Column) -> dict[str, str]:
    offered = {"is": "is", "is_not": "is not"}
    if column.compare == "prose":
        offered = {"contains": "contains"} | offered
    elif column.type == "instant":
        offered |= {"above": "is after", "below": "is before"}
    elif column.type in ("integer", "number") and not column.references:
        offered |= {"above": "is above", "below": "is below"}
    elif column.type == "text" and not (column.choices or column.references):
        offered["contains"] = "contains"
    return offered | {"is_not_empty": "is not empty", "is_empty": "is empty"}


def can_build(table: Table, conditions: list[Condition]) -> bool:
    """Say whether the form can show these conditions without changing what they mean."""
    return all(
        (column := table.columns.get(condition.column))
        and not column.secret
        and condition.operator in operators_for(column)
        and (condition.operator in NO_VALUE or condition.value not in (None, ""))
        for condition in conditions
    )


def value_argument(table: Table, column: Column) -> Argument:
    """Describe the field for a condition's value. A row's own key is picked by name, as a reference is."""
    references = column.references or (Reference(table.name, column.name) if table.key == (column.name,) else None)
    argument = argument_for(column, required=False)
    return replace(argument, references=None if column.choices else references, prose=False)


def column_options(table: Table, chosen: list[str]) -> list[Option]:
    columns = sorted(table.columns.values(), key=lambda column: (column.name not in table.key, column.label))
    return [Option(column.name, column.label, column.name in chosen) for column in columns if not column.secret]


def lines(table: Table, conditions: Numbered, picker: Picker) -> list[Line]:
    known = {place: condition for place, condition in conditions.items() if condition.column in table.columns}
    filled = [_line(table, place, condition, picker) for place, condition in known.items()]
    return [*filled, Line(max(conditions, default=-1) + 1, "", column_options(table, []), [])]


def referred(table: Table, conditions: list[Condition]) -> dict[str, list[str]]:
    """Return the keys of the rows that the conditions name, by table."""
    keys: dict[str, list[str]] = {}
    for condition in conditions:
        column = table.columns.get(condition.column)
        if column and condition.value is not None and (reference := value_argument(table, column).references):
            keys.setdefault(reference.table, []).append(as_text(condition.value))
    return keys


def read_unfinished(table: Table, data: QueryDict) -> Numbered:
    """Read the form's lines without checking them, leaving each value as the text that was typed."""
    places = sorted(int(match[1]) for key in data if (match := _COLUMN.fullmatch(key)))
    if len(places) > MAX_CONDITIONS + 1:
        raise UserError(f"Use at most {MAX_CONDITIONS} conditions.")
    conditions = {}
    for place in places:
        column = table.columns.get(data.get(f"when.{place}.column", ""))
        if column is None or column.secret:
            continue
        offered, chosen = operators_for(column), data.get(f"when.{place}.operator.{column.name}")
        conditions[place] = Condition.model_validate(
            {
                "column": column.name,
                "operator": chosen if chosen in offered else next(iter(offered)),
                "value": data.get(f"when.{place}.value.{column.name}") or None,
            }
        )
    return conditions


def read_conditions(table: Table, data: QueryDict, clock: str) -> list[Condition]:
    conditions = read_unfinished(table, data)
    for place, condition in conditions.items():
        argument = value_argument(table, table.columns[condition.column])
        if condition.operator in NO_VALUE:
            condition.value = None
            continue
        condition.value = read_field(argument, f"when.{place}.value.{condition.column}", data, clock)
        if condition.value is None:
            raise UserError(f"Give a value for {argument.label}, or remove that condition.")
    return list(conditions.values())


def _line(table: Table, place: int, condition: Condition, picker: Picker) -> Line:
    column = table.columns[condition.column]
    # Each control carries its column's name, so that choosing another column starts it afresh.
    name = f"when.{place}.value.{column.name}"
    value = build_field(value_argument(table, column), name, condition.value, picker)
    return Line(
        place=place,
        column=column.name,
        columns=column_options(table, [column.name]),
        operators=[Option(key, label, key == condition.operator) for key, label in operators_for(column).items()],
        value=None if condition.operator in NO_VALUE else value,
    )
