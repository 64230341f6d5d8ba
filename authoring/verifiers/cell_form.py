"""The form that says what a right run may put in one cell."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from django.http import QueryDict

from authoring.verifiers.conditions import read_conditions
from authoring.verifiers.facts import read_facts
from goldsmith_runtime.engine.definition import Argument, Column, World
from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import has_facts
from goldsmith_runtime.results import DemandedCell
from goldsmith_runtime.task_file.spec import AnyRow, CellDemand, Exact, Free, OneOf, Prose, Range
from worlds.inputs.fields import Field, Option, Picker, argument_for, build_field, read_field


def kinds_for(world: World, column: Column, current: CellDemand) -> list[Option]:
    """List the kinds of demand that fit the column, and the kind that it has at present."""
    is_prose = column.compare == "prose"
    rows = in_sentence(world.tables[column.references.table].label) if column.references else "row"
    is_ordered = column.type in ("integer", "number", "instant") and not column.references
    kinds = [
        ("prose", "Any wording that has the facts", is_prose),
        ("exact", "Only these exact words" if is_prose else "Only what the gold has", True),
        ("one_of", "One of several values", not is_prose and column.type != "boolean"),
        ("any_row", f"Any {rows} that meets conditions", column.references is not None and not column.choices),
        ("range", "Anything within a range", is_ordered),
        ("free", "Anything at all", True),
    ]
    return [Option(kind, label, kind == current.kind) for kind, label, fits in kinds if fits or kind == current.kind]


def fields_for(column: Column, cell: DemandedCell, picker: Picker) -> dict[str, Field]:
    values = cell.demand.values if isinstance(cell.demand, OneOf) else [cell.after]
    bounds = cell.demand if isinstance(cell.demand, Range) else Range()
    low, high = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (bounds.low, bounds.high))
    return {
        "values": build_field(_values(column), "values", [value for value in values if value is not None], picker),
        "low": build_field(_bound(column, "From"), "low", low, picker),
        "high": build_field(_bound(column, "Up to"), "high", high, picker),
    }


def read_demand(world: World, column: Column, cell: DemandedCell, data: QueryDict, clock: str) -> CellDemand:
    kind = data.get("kind")
    if kind not in [option.value for option in kinds_for(world, column, cell.demand)]:
        raise UserError(f"Choose what is accepted for {column.label}.")
    if kind == "one_of":
        return _read_one_of(column, cell, data, clock)
    if kind == "range":
        return _read_range(column, cell, data, clock)
    if kind == "any_row" and column.references:
        return AnyRow(conditions=read_conditions(world.tables[column.references.table], data, clock))
    if kind == "prose":
        return read_prose(data)
    return Exact() if kind == "exact" else Free()


def read_prose(data: QueryDict) -> Prose:
    prose = Prose(**read_facts(data))
    if not has_facts(prose):
        raise UserError("Name at least one fact, or choose “Anything at all”.")
    return prose


def _read_one_of(column: Column, cell: DemandedCell, data: QueryDict, clock: str) -> OneOf:
    # The gold is a right run, so its own value is always among them.
    values = list(dict.fromkeys([cell.after, *(read_field(_values(column), "values", data, clock) or [])]))
    if len(values) < 2:
        raise UserError("Add at least one value besides the gold's.")
    return OneOf(values=values)


def _read_range(column: Column, cell: DemandedCell, data: QueryDict, clock: str) -> Range:
    low = read_field(_bound(column, "From"), "low", data, clock)
    high = read_field(_bound(column, "Up to"), "high", data, clock)
    if low is None and high is None:
        raise UserError("Give at least one end of the range.")
    in_order = [_comparable(column, value) for value in (low, cell.after, high) if value is not None]
    if in_order != sorted(in_order):
        raise UserError(f"The range has to run from low to high, and take in what the gold has: {cell.after}.")
    return Range(low=low, high=high)


def _comparable(column: Column, value: Any) -> Any:
    try:
        return datetime.fromisoformat(value).replace(tzinfo=None) if column.type == "instant" else float(value)
    except (TypeError, ValueError):
        raise UserError(f"The gold has “{value}” here, which no range can take in.") from None


def _values(column: Column) -> Argument:
    item = argument_for(column, required=False)
    item = replace(item, references=None) if column.choices else item
    return Argument(name="values", label="Accepted values", type="list", item=item)


def _bound(column: Column, label: str) -> Argument:
    return Argument(name=column.name, label=label, type=column.type)
