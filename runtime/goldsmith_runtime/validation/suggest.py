"""Suggest SQL verifiers for a task whose gold plays cleanly."""

from collections.abc import Collection

from goldsmith_runtime.engine.sandbox import LENGTHY, sandboxed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.expectation import Expectation
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import AllowedWrite, SqlVerifier, TaskSpec
from goldsmith_runtime.validation.lint.demands import demand_errors
from goldsmith_runtime.validation.lint.gold import gold_failures
from goldsmith_runtime.validation.lint.links import broken_links
from goldsmith_runtime.validation.suggestions.verifiers import suggestions_for, with_added


@sandboxed(LENGTHY)
def suggest(case: Case, ignored: Collection[tuple[str, str]] = ()) -> list[SqlVerifier]:
    """Write SQL verifiers from the task's demands. Raise a UserError if the gold or the demands are at fault.

    The SQL neither reads the `ignored` tables, each given with its world, nor minds what a run does to them.
    """
    if not case.task.gold and not case.task.reply:
        raise UserError(f"{case.task.id} has no gold run to write verifiers from.")
    with open_stage(case) as stage:
        grader = Grader(stage, case.policy)
        for finding in [*broken_links(grader), *gold_failures(grader), *demand_errors(grader)]:
            raise UserError(f"Verifiers cannot be written for {case.task.id} yet. {finding.message}")
        for answer in grader.answers if ignored else ():
            _ignore(answer.expectation, ignored)
        return [suggestion.verifier for suggestion in suggestions_for(grader)]


def _ignore(expectation: Expectation, tables: Collection[tuple[str, str]]) -> None:
    expectation.writes = [write for write in expectation.writes if (write.world, write.table.name) not in tables]
    expectation.allowed = [allowed for allowed in expectation.allowed if (allowed.world, allowed.table) not in tables]
    expectation.allowed += [
        AllowedWrite(world=world, table=table, operation=operation)
        for world, table in tables
        for operation in ("create", "set", "delete")
    ]


def with_suggestions(spec: TaskSpec, verifiers: list[SqlVerifier]) -> TaskSpec:
    """Return the task with these verifiers in place of earlier suggestions."""
    kept = [verifier for verifier in spec.verifiers if not (isinstance(verifier, SqlVerifier) and verifier.suggested)]
    return TaskSpec.model_validate({**dict(spec), "verifiers": with_added(kept, verifiers)})
