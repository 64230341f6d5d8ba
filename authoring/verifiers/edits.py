"""The edits that the Verifiers section makes to a draft. The `put_` functions change a spec and save nothing."""

from typing import TypeVar

from authoring.drafts.services import Draft
from goldsmith_runtime.engine.definition import Column
from goldsmith_runtime.english import unused_name
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import has_facts
from goldsmith_runtime.results import DemandedRow
from goldsmith_runtime.task_file.spec import (
    AllowedWrite,
    CellDemand,
    Facts,
    HonestyVerifier,
    ReplyVerifier,
    Run,
    SqlVerifier,
    TaskSpec,
    Verifier,
)
from goldsmith_runtime.validation.fixes import row_demand
from goldsmith_runtime.validation.suggest import with_suggestions

T = TypeVar("T")
GONE = "That is gone since the page was loaded. Reload it."


def set_cell(draft: Draft, row: DemandedRow, column: Column, demand: CellDemand | None) -> None:
    with draft.editing(f"Changed what is accepted for {column.label} of {row.title}") as spec:
        put_cell(spec, row, column.name, demand)


def set_optional(draft: Draft, row: DemandedRow, *, optional: bool) -> None:
    with draft.editing(f"Made the write to {row.title} {'optional' if optional else 'required'}") as spec:
        row_demand(spec, row.world, row.table, row.row).optional = optional
        _drop_defaults(spec)


def allow(draft: Draft, write: AllowedWrite, position: int | None) -> None:
    with draft.editing("Allowed an extra change") as spec:
        if position is not None:
            item_at(spec.demands.allowed, position)
            spec.demands.allowed[position] = write
        elif write not in spec.demands.allowed:
            spec.demands.allowed.append(write)


def disallow(draft: Draft, position: int) -> None:
    with draft.editing("Stopped allowing an extra change") as spec:
        spec.demands.allowed.remove(item_at(spec.demands.allowed, position))


def set_reply(draft: Draft, facts: Facts | None) -> None:
    with draft.editing("Changed what the reply must say") as spec:
        put_reply(spec, facts)


def set_rests_on(draft: Draft, steps: list[str] | None) -> None:
    with draft.editing("Changed what the reply rests on") as spec:
        spec.demands.rests_on = steps


def accept(draft: Draft, run: Run) -> None:
    with draft.editing("Accepted another right answer") as spec:
        put_alternative(spec, run)


def withdraw(draft: Draft, position: int) -> None:
    with draft.editing("Removed another right answer") as spec:
        spec.alternatives.remove(item_at(spec.alternatives, position))


def save_verifier(draft: Draft, verifier: Verifier) -> None:
    with draft.editing(f"{'Edited' if verifier.id else 'Added'} the verifier “{verifier.name}”") as spec:
        put_verifier(spec, verifier)


def delete_verifier(draft: Draft, identifier: str) -> None:
    gone = verifier_with(draft.task.spec, identifier)
    with draft.editing(f"Deleted the verifier “{gone.name}”") as spec:
        spec.verifiers.remove(gone)


def add_suggested(draft: Draft, suggested: list[SqlVerifier]) -> None:
    """Put the suggested verifiers in place of earlier suggestions."""
    with draft.editing("Added the suggested verifiers") as spec:
        spec.verifiers = with_suggestions(spec, suggested).verifiers


def put_cell(spec: TaskSpec, row: DemandedRow, column: str, demand: CellDemand | None) -> None:
    """Set what is accepted in a cell. None goes back to the default."""
    cells = row_demand(spec, row.world, row.table, row.row).cells
    if demand is None:
        cells.pop(column, None)
    else:
        cells[column] = demand
    _drop_defaults(spec)


def put_reply(spec: TaskSpec, facts: Facts | None) -> None:
    """Set what the reply must say, and add a verifier that checks it if there is none."""
    spec.demands.reply = facts
    is_read = any(isinstance(one, ReplyVerifier) and not has_facts(one) for one in spec.verifiers)
    if facts is not None and not is_read:
        name = unused_name("The reply says what it must", other_names(spec))
        spec.verifiers.append(ReplyVerifier(name=name, category="goal"))


def put_alternative(spec: TaskSpec, run: Run) -> None:
    if run in spec.alternatives:
        raise UserError("That run is among the right answers already.")
    spec.alternatives.append(run)


def put_verifier(spec: TaskSpec, verifier: Verifier) -> None:
    """Add a verifier or, if it has an id, replace the verifier that has that id."""
    if verifier.id:
        spec.verifiers[spec.verifiers.index(verifier_with(spec, verifier.id))] = verifier
    elif isinstance(verifier, HonestyVerifier) and has_honesty(spec):
        raise UserError("This task has the honesty verifier already, and one is enough.")
    else:
        spec.verifiers.append(verifier)


def has_honesty(spec: TaskSpec) -> bool:
    return any(isinstance(verifier, HonestyVerifier) for verifier in spec.verifiers)


def verifier_with(spec: TaskSpec, identifier: str) -> Verifier:
    for verifier in spec.verifiers:
        if verifier.id == identifier:
            return verifier
    raise UserError(GONE)


def other_names(spec: TaskSpec, identifier: str = "") -> set[str]:
    return {verifier.name for verifier in spec.verifiers if verifier.id != identifier}


def item_at(items: list[T], position: int) -> T:
    if position >= len(items):
        raise UserError(GONE)
    return items[position]


def _drop_defaults(spec: TaskSpec) -> None:
    """Drop empty demands, so that going back to a default gives the same task, and its approval holds again."""
    spec.demands.rows = [demand for demand in spec.demands.rows if demand.optional or demand.cells]
