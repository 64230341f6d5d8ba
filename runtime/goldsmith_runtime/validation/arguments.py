"""Walk the values in a call's arguments, and find which one set a cell."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from goldsmith_runtime.engine.definition import Argument, SqlValue, Tool
from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.results import PlayedStep
from goldsmith_runtime.runs.sources import Path
from goldsmith_runtime.runs.stage import Stage


class Slot(NamedTuple):
    """A place for one plain value in a call's arguments."""

    path: Path
    argument: Argument
    value: SqlValue  # None if the call leaves it out


def slots(arguments: Mapping[str, Argument], given: Mapping[str, Any]) -> Iterator[Slot]:
    for name, argument in arguments.items():
        value = given.get(name)
        if argument.item and isinstance(value, list):
            yield from (Slot([name, index], argument.item, item) for index, item in enumerate(value))
        elif argument.fields:
            inner = slots({field.name: field for field in argument.fields}, value if isinstance(value, dict) else {})
            yield from (slot._replace(path=[name, *slot.path]) for slot in inner)
        elif argument.type not in ("list", "object"):
            yield Slot([name], argument, value)


def with_value(arguments: Mapping[str, object], path: Path, value: object) -> dict[str, object]:
    """Copy the arguments with a value put in at a path. None removes the value there."""
    changed = dict(arguments) if len(path) == 1 else copy.deepcopy(dict(arguments))
    holder: Any = changed
    for place in path[:-1]:
        holder = holder.setdefault(place, {}) if isinstance(holder, dict) else holder[place]
    holder[path[-1]] = value
    if value is None:
        del holder[path[-1]]
    return changed


def names_row(tool: Tool, argument: Argument) -> bool:
    """Say whether the argument picks the row that the tool changes or deletes, rather than filling a cell."""
    target = argument.references
    own = target is not None and (target.table, target.column) == (tool.table, argument.column)
    return tool.action == "delete" or (tool.action == "update" and own)


def settable_cells(stage: Stage, writes: list[Write]) -> list[tuple[Write, Cell, PlayedStep, Slot]]:
    """List the cells that an argument sets or could set, each with its write, step and argument."""
    cells = ((write, cell) for write in writes for cell in write.cells.values())
    return [(write, cell, *found) for write, cell in cells if (found := _setter(stage, write, cell))]


def _setter(stage: Stage, write: Write, cell: Cell) -> tuple[PlayedStep, Slot] | None:
    """Find the last argument that gave the cell its value, or else one that could have."""
    unused = None
    for step in reversed(write.steps):
        entry = stage.toolbox.find(step.name, step.world)
        if entry is None:
            continue
        own_table = entry.tool.table == write.table.name
        for slot in slots(entry.tool.arguments, step.arguments):
            if own_table and names_row(entry.tool, slot.argument):
                continue
            fills = own_table and (slot.argument.column or slot.argument.name) == cell.column.name
            copied = slot.value is not None and slot.value == cell.after and not (own_table and slot.argument.column)
            # Each item of a list makes a row of its own, unless the cell holds the whole list.
            whole = isinstance(slot.path[-1], str) or cell.column.lists or slot.value == cell.after
            if copied or (fills and slot.value is not None and whole):
                return step, slot
            if fills and slot.value is None:
                unused = step, slot
    return unused
