"""Test whether one cell of a run meets its demand, as far as its own value shows."""

import json
from collections.abc import Iterable, Mapping

from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.session import Session
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.conditions import holds
from goldsmith_runtime.judging.expectation import Cell, Expectation, Origin, Write, facts_with_ids
from goldsmith_runtime.judging.prose.edits import has_lost, holds_old
from goldsmith_runtime.judging.prose.facts import fault_in
from goldsmith_runtime.judging.rows import referred_row
from goldsmith_runtime.judging.values import same, typed, with_ids
from goldsmith_runtime.phrases import plain
from goldsmith_runtime.task_file.spec import AnyRow, CellDemand, Exact, OneOf, Prose, Range

# For each new row of the gold that others refer to, the row of this run that stands for it.
Binding = dict[Write, Row | None]
_NOT_MADE = object()


def meets(
    session: Session, expectation: Expectation, write: Write, cell: Cell, value: object, binding: Binding
) -> bool:
    demand, column = cell.demand, cell.column
    if cell.wording:
        return prose_fault(expectation, write.world, cell, cell.wording, value, binding) is None
    if isinstance(demand, Exact):
        if cell.leeway == "untold":
            return True
        if write.operation == "set" and cell.before != cell.after and same(column, cell.before, cell.after):
            return value == cell.after  # The task is to mend the spelling.
        return same(column, _rebound(expectation, write.world, cell, cell.after, binding), value)
    if isinstance(demand, OneOf):
        return any(same(column, _rebound(expectation, write.world, cell, c, binding), value) for c in demand.values)
    if isinstance(demand, Range):
        return _in_range(cell, demand, value)
    if isinstance(demand, AnyRow):
        if column.references is None:
            raise UserError(f"{column.label} does not refer to another row, so it cannot be any row of a kind.")
        row = referred_row(session, column, value)
        return row is not None and holds(session.world.tables[column.references.table], demand.conditions, row)
    return True


def _rebound(expectation: Expectation, world: str, cell: Cell, value: object, binding: Binding) -> object:
    """Return a value of the gold with this run's ids in place of those that the gold generated."""
    if not binding:
        return value
    if cell.column.lists and (listed := expectation.listed(world, cell.column, value)):
        keys = [_bound(key, origin, binding) for key, origin in listed.items()]
        return _NOT_MADE if _NOT_MADE in keys else json.dumps(keys)
    if quoting := expectation.quoting(world, cell.column, value):
        parts = [_bound(piece, origin, binding) for piece, origin in quoting]
        return _NOT_MADE if _NOT_MADE in parts else "".join(map(str, parts))
    return _bound(value, expectation.origin(world, cell.column, value), binding)


def rebound_demand(expectation: Expectation, write: Write, cell: Cell, binding: Binding) -> CellDemand:
    """Return a cell's demand with the ids that another run got."""
    demand = cell.demand
    if isinstance(demand, OneOf):
        values = (_rebound(expectation, write.world, cell, value, binding) for value in demand.values)
        return OneOf(values=[value for value in values if value is not _NOT_MADE])
    if isinstance(demand, Prose):
        return facts_with_ids(demand, renamed_ids(expectation, binding, world=write.world))
    return demand


def _bound(value: object, origin: Origin | None, binding: Binding) -> object:
    if origin is None or origin[0] not in binding:
        return value
    row = binding[origin[0]]
    return row[origin[1]] if row else _NOT_MADE


def renamed_ids(
    expectation: Expectation, binding: Binding, ids: Iterable[str] | None = None, world: str = ""
) -> dict[str, str]:
    """Map the gold's generated ids, or just `ids`, to this run's. An optional row that it left out maps to ""."""
    renamed = {}
    for old in expectation.generated if ids is None else ids:
        write, name = expectation.made(world, old)
        if row := binding.get(write):
            renamed[old] = str(row[name])
        elif write.optional and write in binding:
            renamed[old] = ""  # Another row may have got its id.
    return renamed


def as_in_this_run(text: str, renamed: Mapping[str, str]) -> str:
    """Return a text of the gold with the ids that `renamed_ids` gave."""
    return with_ids(text, {old: new or "[a record that this run did not add]" for old, new in renamed.items()})


def prose_fault(
    expectation: Expectation, world: str, cell: Cell, demand: Prose, value: object, binding: Binding
) -> str | None:
    """Say what is wrong with a text cell, such as "is unchanged", or return None."""
    text = None if value is None else str(value)
    if text and value == cell.before != cell.after:
        return "is unchanged"
    if text and cell.keeps_old_text and has_lost(cell.before, text):
        return "has lost the text that was there"
    if demand.old_text == "replace" and holds_old(cell.before, text):
        return "still has the text that was there"
    if cell.twin_texts and plain(text) in cell.twin_texts:
        return "has the text that is meant for another"
    ids = expectation.ids_in(demand)
    if not text and cell.may_be_empty and not ids:
        return None
    if demand.mentions and not cell.chosen:  # A proposed fact may be in any text of its row, so `texts` looks for it.
        demand = demand.model_copy(update={"mentions": [each for each in demand.mentions if each in ids]})
    renamed = renamed_ids(expectation, binding, ids, world) if binding else {}
    return fault_in(text, demand, renamed, str(cell.after), cell.before)


def _in_range(cell: Cell, demand: Range, value: object) -> bool:
    low, actual, high = (typed(cell.column, end) for end in (demand.low, value, demand.high))
    try:
        return actual is not None and (low is None or low <= actual) and (high is None or actual <= high)
    except TypeError:
        raise UserError(f"The range for {cell.column.label} has an end that does not fit that column.") from None
