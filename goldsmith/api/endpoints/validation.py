"""Validating a task, answering its findings, and grading runs."""

from typing import Literal

from pydantic import Field

from authoring import judging
from authoring.drafts.services import Draft
from authoring.models import Task
from authoring.validation import edits, thresholds
from authoring.verifiers.edits import add_suggested
from goldsmith.api.editing import case_of
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Shown, TaskDetail, Versioned
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import AssayCount, Finding, Grade, Report, Verdict
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.prompt import offered_tools, system_prompt
from goldsmith_runtime.task_file.spec import Run, SqlVerifier
from programme.review.services import can_be_submitted

MAX_RUNS = 1_000


class Validation(Shown):
    ready: bool = Field(
        description="No finding is an error: the verifiers match this gold. "
        "It does not say that the gold does what was asked."
    )
    can_be_submitted: bool = Field(description="It is ready, and each warning has a reason.")
    findings: list[Finding]
    before: list[Verdict] = Field(description="Of a run that does nothing.")
    after: list[Verdict] = Field(description="Of the gold.")
    assay: list[AssayCount]
    grader: str = Field(description="The version of the rules that made it.")


class ChosenFix(Versioned):
    finding: str = Field(description="Its key.")
    fix: str = Field(description="Its label.")


class Reason(Versioned):
    finding: str = Field(description="Its key.")
    reason: str = Field(description="Empty takes an earlier one back.")


class Suggestions(Shown):
    verifiers: list[SqlVerifier]


class RunsToGrade(Given):
    runs: list[Run] = Field(max_length=MAX_RUNS)
    only: Literal["sql", "state", "calls", "reply", "judge", "honesty"] | None = None


class Grades(Shown):
    grades: list[Grade]


class OfferedTool(Shown):
    name: str
    description: str
    input_schema: dict[str, object]


class AgentView(Shown):
    system_prompt: str
    request: str
    tools: list[OfferedTool]


def validation_of(report: Report) -> Validation:
    return Validation.model_validate(
        vars(report) | {"ready": report.ready, "can_be_submitted": can_be_submitted(report)}
    )


def agent_view(case: Case) -> AgentView:
    tools = [OfferedTool.model_validate(tool) for tool in offered_tools(case)]
    return AgentView(system_prompt=system_prompt(case), request=case.task.request, tools=tools)


@endpoint("GET tasks/<int:task>/agent-view/", "view", AgentView)
def read_agent_view(task: Task) -> AgentView:
    """What an agent is given."""
    return agent_view(case_of(task))


@endpoint("GET tasks/<int:task>/validation/", "view", Validation)
def validate_task(task: Task) -> Validation:
    """Replays the gold, lints the draft and runs the assay."""
    return validation_of(thresholds.validate(task.project, case_of(task)))


@endpoint("POST tasks/<int:task>/fixes/", "write", TaskDetail)
def apply_fix(draft: Draft, body: ChosenFix) -> None:
    with draft.conflicts_first():
        fix = next((one for one in _finding(draft.task, body.finding).fixes if one.label == body.fix), None)
        if fix is None:
            raise UserError("The finding offers no fix with that label.")
    edits.apply_fix(draft, fix)


@endpoint("POST tasks/<int:task>/reasons/", "write", TaskDetail)
def give_reason(draft: Draft, body: Reason) -> None:
    if reason := body.reason.strip():
        with draft.conflicts_first():
            _finding(draft.task, body.finding)
    edits.give_reason(draft, body.finding, reason)


@endpoint("GET tasks/<int:task>/suggestions/", "view", Suggestions)
def suggest_verifiers(task: Task) -> Suggestions:
    return Suggestions(verifiers=judging.suggest(case_of(task)))


@endpoint("POST tasks/<int:task>/suggestions/", "write", TaskDetail)
def add_suggested_verifiers(draft: Draft, body: Versioned) -> None:
    """They replace earlier suggestions."""
    add_suggested(draft, judging.suggest(case_of(draft.task)))


@endpoint("POST tasks/<int:task>/grade/", "view", Grades)
def grade_runs(task: Task, body: RunsToGrade) -> Grades:
    """Stores nothing, and calls no model. A verdict that needs the judge is `not_judged`, and lists its `claims`."""
    return Grades(grades=judging.grade(case_of(task), body.runs, body.only))


def _finding(task: Task, key: str) -> Finding:
    for finding in thresholds.validate(task.project, case_of(task)).findings:
        if finding.key == key:
            return finding
    raise UserError("The task has no finding with that key.")
