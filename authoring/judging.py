"""Pinning, grading and validating a project's tasks. Each function that plays runs is one request to the sandbox."""

from collections.abc import Iterable
from dataclasses import replace

from authoring.pins import Pins
from core.models import Project
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.world_files import is_made
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging import grading
from goldsmith_runtime.results import STOPPED, Finding, Grade, Place, Report
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import JudgeVerifier, Run, SqlVerifier, TaskSpec
from goldsmith_runtime.validation import validate as validation
from goldsmith_runtime.validation.suggest import suggest as suggest
from goldsmith_runtime.validation.suggest import with_suggestions

_validate_unhurried = replace(validation.validate, lane=sandbox.UNHURRIED)


def pin(project: Project, spec: TaskSpec) -> TaskSpec:
    return Pins(project).pin(spec)


def case_of(project: Project, spec: TaskSpec) -> Case:
    return Pins(project).case_of(spec)


def cases_of(project: Project, specs: Iterable[TaskSpec]) -> list[Case]:
    return list(map(Pins(project).case_of, specs))


def grade(case: Case, runs: list[Run], only: str | None = None) -> list[Grade]:
    """Grade many runs of one task at once. With `only`, use the verifiers of that kind alone."""
    return grading.grade(case, list(map(grading.packed, runs)), only)


def grade_offline(case: Case, runs: list[Run], only: str | None = None, *, ask: bool = False) -> list[grading.Asked]:
    """Grade for a command. If there is no user's SQL to run, do it in this process, and so start no sandbox.

    With `ask`, each run that the rules leave open comes with its question for the judge.
    """
    used = [verifier for verifier in case.task.verifiers if only in (None, "honesty", verifier.kind)]
    has_queries = any(isinstance(verifier, SqlVerifier | JudgeVerifier) and verifier.query for verifier in used)
    is_safe = not has_queries and not any(is_made(start.world_file) for start in case.starts.values())
    packed = list(map(grading.packed, runs))
    if ask:
        return (grading.grade_and_ask.here if is_safe else grading.grade_and_ask)(case, packed, only)
    return [(each, None) for each in (grading.grade.here if is_safe else grading.grade)(case, packed, only)]


def validate(case: Case, *, unhurried: bool = False) -> Report:
    """Validate a task. If that cannot be finished, as when its time runs out, the report has a finding that says so."""
    try:
        return (_validate_unhurried if unhurried else validation.validate)(case)
    except UserError as error:
        return Report([stopped(error)])


def stopped(error: UserError, place: Place | None = None) -> Finding:
    """Return the finding for a validation that the error ended."""
    message = f"Goldsmith could not finish testing this task. {error}"
    if isinstance(error, sandbox.SandboxError):
        message += " Shorten the gold or simplify slow SQL. If the machine was only busy, try again in two minutes."
    return Finding(STOPPED, "error", message, STOPPED, place or Place("verifiers"))


def suggested_again(case: Case) -> TaskSpec:
    """Return the task with its suggested SQL written afresh, or unchanged if its gold is broken."""
    try:
        return with_suggestions(case.task, suggest(case))
    except sandbox.SandboxError:
        raise
    except UserError:
        return case.task
