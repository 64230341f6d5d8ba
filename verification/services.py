"""Judging a project's tasks. Each function that plays a run sends one request to the sandbox."""

from collections.abc import Iterable

from core.errors import UserError
from core.models import Project
from verification.judging import grading, suggestions, validation
from verification.judging.case import Case
from verification.judging.suggestions import with_suggestions
from verification.pins import Pins
from verification.results import STOPPED, Finding, Grade, Place, Replay, Report
from verification.spec import Facts, Run, SqlVerifier, TaskSpec
from worlds.engine import sandbox
from worlds.engine.loading import is_made

__all__ = [
    "STOPPED",
    "case_of",
    "cases_of",
    "grade",
    "grade_offline",
    "pin",
    "play",
    "replay",
    "reply_facts",
    "stopped",
    "suggest",
    "suggested_again",
    "validate",
    "with_suggestions",
]

SECONDS_FOR_EACH_RUN = 0.1


def pin(project: Project, spec: TaskSpec) -> TaskSpec:
    return Pins(project).pin(spec)


def case_of(project: Project, spec: TaskSpec) -> Case:
    return Pins(project).case_of(spec)


def cases_of(project: Project, specs: Iterable[TaskSpec]) -> list[Case]:
    return list(map(Pins(project).case_of, specs))


def replay(case: Case) -> Replay:
    return sandbox.run(grading.replay, case, content=_content(case))


def play(case: Case, run: Run) -> Replay:
    return sandbox.run(grading.replay, case, run)


def reply_facts(case: Case) -> Facts | None:
    """Returns what the task demands of a reply, without validating it."""
    return sandbox.run(grading.reply_facts, case)


def grade(case: Case, runs: list[Run], only: str | None = None) -> list[Grade]:
    """With `only`, by the verifiers of that kind alone."""
    seconds = sandbox.SECONDS + SECONDS_FOR_EACH_RUN * len(runs)
    return sandbox.run(grading.grade, case, list(map(grading.packed, runs)), only, seconds=seconds, lengthy=True)


def grade_offline(case: Case, runs: list[Run], only: str | None = None) -> list[Grade]:
    """For a command, which has its process to itself. With no user's SQL to run, it spares the sandbox's start."""
    has_queries = only in (None, "sql") and any(isinstance(verifier, SqlVerifier) for verifier in case.task.verifiers)
    if has_queries or any(is_made(start.world_file) for start in case.starts.values()):
        return grade(case, runs, only)
    return grading.grade(case, list(map(grading.packed, runs)), only)


def validate(case: Case, *, unhurried: bool = False) -> Report:
    """Validate a task. If that cannot be finished, as when its time runs out, the report has a finding that says so."""
    try:
        return sandbox.run(
            validation.validate,
            case,
            seconds=sandbox.SECONDS,
            lengthy=True,
            unhurried=unhurried,
            content=_content(case),
        )
    except UserError as error:
        return Report([stopped(error)])


def stopped(error: UserError, place: Place | None = None) -> Finding:
    """Returns the finding for a validation that the error ended."""
    message = f"Goldsmith could not finish testing this task. {error}"
    if isinstance(error, sandbox.SandboxError):
        message += " Shorten the gold or simplify slow SQL. If the machine was only busy, try again in two minutes."
    return Finding(STOPPED, "error", message, STOPPED, place or Place("verifiers"))


def suggest(case: Case) -> list[SqlVerifier]:
    """Raises a UserError if the gold does not run cleanly."""
    return sandbox.run(suggestions.suggest, case, lengthy=True)


def suggested_again(case: Case) -> TaskSpec:
    """The task with its suggested SQL written afresh, or as it is if its gold is broken, which validation reports."""
    try:
        return with_suggestions(case.task, suggest(case))
    except sandbox.SandboxError:
        raise
    except UserError:
        return case.task


def _content(case: Case) -> tuple[str, ...]:
    return case.task.digest(), repr(case.starts), case.policy, *case.missing
