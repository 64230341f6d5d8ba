"""Build the edits that a finding can offer. Each gives new values for top-level keys of the task file."""

from collections.abc import Mapping, Sequence

from goldsmith_runtime.judging.expectation import Write
from goldsmith_runtime.results import Fix
from goldsmith_runtime.task_file.spec import CellDemand, RowDemand, TaskSpec, Verifier


def fix(task: TaskSpec, label: str, **fields: object) -> Fix:
    mended = task.model_copy(update=fields)
    written = mended.to_json()
    # The task file leaves out what is at its default, but a fix has to say so.
    plain = mended.model_dump(mode="json", include=set(fields) - set(written))
    return Fix(label, {name: written[name] if name in written else plain[name] for name in fields})


def change_step(task: TaskSpec, label: str, step_id: str, **changes: object) -> Fix:
    return fix(task, label, gold=[s.model_copy(update=changes) if s.id == step_id else s for s in task.gold])


def change_verifiers(task: TaskSpec, label: str, changes: Mapping[str, Mapping[str, object]]) -> Fix:
    return fix(task, label, verifiers=[v.model_copy(update=changes.get(v.id, {})) for v in task.verifiers])


def without_verifiers(task: TaskSpec, removed: Sequence[Verifier]) -> list[Verifier]:
    ids = {verifier.id for verifier in removed}
    return [verifier for verifier in task.verifiers if verifier.id not in ids]


def remove_verifiers(task: TaskSpec, removed: Sequence[Verifier]) -> Fix:
    label = "Remove the verifier" if len(removed) == 1 else f"Remove the {len(removed)} verifiers"
    return fix(task, label, verifiers=without_verifiers(task, removed))


def demand_cell(task: TaskSpec, label: str, write: Write, column: str, demand: CellDemand | None) -> Fix:
    """Offer to set a cell's demand. With None, the cell goes back to its default."""
    mended = task.model_copy(update={"demands": task.demands.model_copy(deep=True)})
    row = row_demand(mended, *write.identity)
    row.cells = {name: cell for name, cell in {**row.cells, column: demand}.items() if cell is not None}
    return fix(task, label, demands=mended.demands)


def row_demand(task: TaskSpec, world: str, table: str, row: str) -> RowDemand:
    """Return the task's demand on a row, adding an empty one if it has none."""
    first = task.worlds[0].world
    for demand in task.demands.rows:
        if (demand.world or first, demand.table, demand.row) == (world, table, row):
            return demand
    task.demands.rows.append(RowDemand(table=table, row=row, world=None if world == first else world))
    return task.demands.rows[-1]
