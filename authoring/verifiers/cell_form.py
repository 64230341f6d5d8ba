"""The form that says what a right run may put in one cell."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal

from django.http import QueryDict

from authoring.verifiers.conditions import read_conditions
from authoring.verifiers.facts import read_facts
from goldsmith_runtime.engine.definition import Argument, Column, World
from goldsmith_runtime.engine.wording import in_sentence
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.prose.edits import has_lost, holds_old
from goldsmith_runtime.results import DemandedCell
from goldsmith_runtime.task_file.spec import AnyRow, CellDemand, Exact, Free, OneOf, Prose, Range
from worlds.inputs.fields import Field, Option, Picker, argument_for, build_field, read_field

LEEWAYS = {"dictated": "The words that the request dictates", "untold": "What the gold has, or what a judge accepts"}


@dataclass(frozen=True)
class OldText:
    """One choice of what becomes of the text that a cell had."""

    value: str
    label: str
    selected: bool
    why_not: str  # the gold is a right run, so a choice that it breaks cannot be made


def kinds_for(world: World, column: Column, cell: DemandedCell) -> list[Option]:
    """List the kinds of demand that fit the column, and the kind that it has at present."""
    is_prose, current = column.compare == "prose", cell.leeway or cell.demand.kind
    rows = in_sentence(world.tables[column.references.table].label) if column.references else "row"
    is_ordered = column.type in ("integer", "number", "instant") and not column.references
    kinds = [
        *((leeway, label, False) for leeway, label in LEEWAYS.items()),
        ("prose", "Any wording that says what it must", is_prose),
        ("exact", "Only what the gold has", True),
        ("one_of", "One of several values", not is_prose and column.type != "boolean"),
        ("any_row", f"Any {rows} that meets conditions", column.references is not None and not column.choices),
        ("range", "Anything within a range", is_ordered),
        ("free", "Anything at all", True),
    ]
    return [Option(kind, label, kind == current) for kind, label, fits in kinds if fits or kind == current]


def old_texts_for(cell: DemandedCell) -> list[OldText]:
    if not str(cell.before or "").strip():
        return []
    stated = cell.demand.old_text if isinstance(cell.demand, Prose) else None
    keeps = "The gold keeps it, so an agent has to." if holds_old(cell.before, cell.after) else ""
    loses = "The gold does not keep it, so an agent need not." if has_lost(cell.before, cell.after) else ""
    current = "keep" if keeps else "either" if stated is None or (stated == "keep" and loses) else stated
    choices = [("either", "Either is fine", keeps), ("keep", "Must stay", loses), ("replace", "Must go", keeps)]
    return [OldText(value, label, value == current, why_not) for value, label, why_not in choices]


def fields_for(column: Column, cell: DemandedCell, picker: Picker) -> dict[str, Field]:
    values = cell.demand.values if isinstance(cell.demand, OneOf) else [cell.after]
    bounds = cell.demand if isinstance(cell.demand, Range) else Range()
    low, high = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (bounds.low, bounds.high))
    return {
        "values": build_field(_values(column), "values", [value for value in values if value is not None], picker),
        "low": build_field(_bound(column, "From"), "low", low, picker),
        "high": build_field(_bound(column, "Up to"), "high", high, picker),
    }


def read_demand(world: World, column: Column, cell: DemandedCell, data: QueryDict, clock: str) -> CellDemand | None:
    """Read what is accepted in a cell. None is the default, which goes on following the gold."""
    kind = data.get("kind", "")
    if "default" in data or kind == cell.leeway:
        return None
    if kind not in [option.value for option in kinds_for(world, column, cell)]:
        raise UserError(f"Choose what is accepted for {column.label}.")
    demand: CellDemand = Exact() if kind == "exact" else Free()
    if kind == "one_of":
        demand = _read_one_of(column, cell, data, clock)
    elif kind == "range":
        demand = _read_range(column, cell, data, clock)
    elif kind == "any_row" and column.references:
        demand = AnyRow(conditions=read_conditions(world.tables[column.references.table], data, clock))
    elif kind == "prose":
        demand = Prose(**read_facts(data, cell.demand), old_text=_read_old_text(cell, data))
    was_only_looked_at = demand == cell.demand and not cell.chosen and not cell.leeway
    return None if was_only_looked_at else demand


def _read_old_text(cell: DemandedCell, data: QueryDict) -> Literal["keep", "replace"] | None:
    chosen = next((choice for choice in old_texts_for(cell) if choice.value == data.get("old_text")), None)
    if chosen and chosen.why_not:
        raise UserError(f"Choose again what becomes of the text that was there. {chosen.why_not}")
    if chosen is None or chosen.value == "either":
        return None
    if chosen.selected:  # Where the gold keeps the text, it has to stay without the author's saying so.
        return cell.demand.old_text if isinstance(cell.demand, Prose) else None
    return "keep" if chosen.value == "keep" else "replace"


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
