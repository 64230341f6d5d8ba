"""Build the table of what counts as right, with the verifiers that guard each cell."""

import re

from goldsmith_runtime.judging.expectation import Cell, Write
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.results import DemandedCell, DemandedRow
from goldsmith_runtime.task_file.spec import Free, SqlVerifier, StateVerifier
from goldsmith_runtime.validation.assay.running import Assayed


def demanded_rows(grader: Grader, results: list[Assayed]) -> list[DemandedRow]:
    wrong = [result for result in results if not result.kind.should_pass and result.outcome != "unchecked"]
    return [_row(grader, write, [run for run in wrong if run.derived.write is write]) for write in grader.gold.writes]


def _row(grader: Grader, write: Write, runs: list[Assayed]) -> DemandedRow:
    skipping = [run for run in runs if run.kind.name == "skipped_write"]
    guards = _guards(skipping) if skipping else [] if write.optional else _state_verifiers(grader)
    cells = [
        DemandedCell(
            name,
            cell.before,
            cell.after,
            cell.demand,
            cell.chosen,
            _cell_guards(grader, cell, runs, guards),
            cell.leeway,
        )
        for name, cell in write.cells.items()
    ]
    title, steps = grader.explainer.titles[write], [step.id for step in write.steps]
    return DemandedRow(*write.identity, write.key, title, write.operation, steps, write.optional, cells, guards)


def _cell_guards(grader: Grader, cell: Cell, runs: list[Assayed], row_guards: list[str]) -> list[str]:
    if isinstance(cell.demand, Free):
        return []
    if own := [run for run in runs if run.derived.cell is cell]:
        return _guards(own)
    # No tool gets this cell wrong on its own, so no run can show who guards it. A query that reads it does.
    naming = [
        verifier.id
        for verifier in grader.task.verifiers
        if isinstance(verifier, SqlVerifier) and verifier.id in row_guards
        if cell.column.name in re.findall(r"\w+", verifier.query)
    ]
    return [*_state_verifiers(grader), *naming]


def _guards(runs: list[Assayed]) -> list[str]:
    """List the verifiers that catch every run, or else all that catch any. The list is empty if a run gets through."""
    caught = [[verifier.id for verifier in [*run.failing, *run.asking]] for run in runs]
    if not all(caught):
        return []
    together = list(dict.fromkeys(verifier for ids in caught for verifier in ids))
    return [verifier for verifier in together if all(verifier in ids for ids in caught)] or together


def _state_verifiers(grader: Grader) -> list[str]:
    return [verifier.id for verifier in grader.task.verifiers if isinstance(verifier, StateVerifier)]
