"""Draft a verifier for one write or cell of the gold, to open in a form."""

from authoring.verifiers.edits import other_names
from authoring.verifiers.sandboxed import suggested_check
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.english import unused_name
from goldsmith_runtime.judging.conditions import sentence_sql
from goldsmith_runtime.results import DemandedCell, DemandedRow, Report
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import Condition, Exact, Sentence, SqlVerifier


def check_for(case: Case, report: Report, world: World, row: DemandedRow, cell: DemandedCell | None) -> SqlVerifier:
    """Build the verifier from conditions if those can state the demand, and otherwise take the suggested SQL."""
    generated = {one.key for one in report.rows if one.operation == "create"}
    if row.optional or case.task.alternatives or (cell and not _is_fixed(cell, generated)):
        check = suggested_check(case, row.world, row.table, row.row)
        return check.model_copy(update={"name": unused_name(check.name, other_names(case.task))})
    table = world.tables[row.table]
    if row.operation == "create":
        telling = [one for one in row.cells if one.after is not None and one.column != world.tenant_column]
        conditions = [_holds(one) for one in telling if one is not cell and _is_fixed(one, generated)]
    else:
        keys = row.key.split(":", len(table.key) - 1)
        conditions = [Condition(column=name, value=key) for name, key in zip(table.key, keys, strict=True)]
    if cell:
        conditions.append(_holds(cell))
    return SqlVerifier(
        category="goal",
        query=sentence_sql(table, conditions),
        expected=0 if row.operation == "delete" else 1,
        sentence=Sentence(table=table.name, conditions=conditions),
    )


def _is_fixed(cell: DemandedCell, generated: set[str]) -> bool:
    """Say whether every right run has this very value. An id that the gold generated may come out differently."""
    return isinstance(cell.demand, Exact) and str(cell.after) not in generated


def _holds(cell: DemandedCell) -> Condition:
    if cell.after in (None, ""):
        return Condition(column=cell.column, operator="is_empty")
    return Condition(column=cell.column, value=cell.after)
