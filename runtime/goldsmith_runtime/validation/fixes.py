"""Edits that a finding can offer. Each gives new values for top-level keys of the task file."""

from collections.abc import Sequence
from typing import Any

from goldsmith_runtime.judging.expectation import Write
from goldsmith_runtime.results import Fix
from goldsmith_runtime.task_file.spec import CellDemand, RowDemand, TaskSpec, Verifier


def fix(task: TaskSpec, label: str, **fields: Any) -> Fix:
    mended = task.model_copy(update=fields)
    written = mended.to_json()
    # The task file leaves out what is at its default, but a fix has to say so.
    plain = mended.model_dump(mode="json", include=set(fields) - set(written))
    return Fix(label, {name: written[name] if name in written else plain[name] for name in fields})


def change_step(task: TaskSpec, label: str, step_id: str, **changes: Any) -> Fix:
    return fix(task, label, gold=[s.model_copy(update=changes) if s.id == step_id else s for s in task.gold])


def change_verifiers(task: TaskSpec, label: str, changes: dict[str, dict[str, Any]]) -> Fix:
    return fix(task, label, verifiers=[v.model_copy(update=changes.get(v.id, {})) for v in task.verifiers])


def without_verifiers(task: TaskSpec, removed: Sequence[Verifier]) -> list[Verifier]:
    ids = {verifier.id for verifier in removed}
    return [verifier for verifier in task.verifiers if verifier.id not in ids]


def remove_verifiers(task: TaskSpec, removed: Sequence[Verifier]) -> Fix:
    label = "Remove the verifier" if len(removed) == 1 else f"Remove the {len(removed)} verifiers"
    return fix(task, label, verifiers=without_verifiers(task, removed))


def demand_cell(task: TaskSpec, label: str, write: Write, column: str, demand: CellDemand | None) -> Fix:
    """With None, the cell goes back to its default."""
    first = task.worlds[0].world
    demands = task.demands.model_copy(deep=True)
    place = (write.world, write.table.name, write.name)
    row = next((row for row in demands.rows if (row.world or first, row.table, row.row) == place), None)
    if row is None:
        row = RowDemand(table=write.table.name, row=write.name, world=None if write.world == first else write.world)
        demands.rows.append(row)
    row.cells = {name: cell for name, cell in {**row.cells, column: demand}.items() if cell is not None}
    return fix(task, label, demands=demands)
