"""Trials' results and reports, and taking a trial's run into its task."""

import io
from copy import copy
from datetime import datetime
from decimal import Decimal

from django.db.models import QuerySet
from django.db.models.lookups import Exact
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from pydantic import Field, model_validator

from authoring.drafts.services import Draft
from authoring.models import Task
from authoring.selectors import visible_tasks
from core.models import Job, Project, User
from goldsmith.api.endpoints.models import ModelName
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Given, Id, JobStatus, Paging, Shown, TaskDetail, Versioned
from goldsmith_runtime.agent.setup import EXAMINERS
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.transcript import ToolCall
from goldsmith_runtime.results import RefusedCall, Verdict
from goldsmith_runtime.task_file.spec import Run
from publishing.exports import trial_dataset
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import rule_of, sorting_of
from verification.judge import testing
from verification.models import Sort, Sorting, Trial
from verification.reports import selectors
from verification.reports import variants as results
from verification.reports.consistency import TaskHolding
from verification.reports.figures import Examiners, Figures
from verification.reports.wording import who_plays
from verification.trials import adopting_runs
from verification.trials.order import MAX_K
from verification.trials.selectors import current_outcome

TRIAL = "tasks/<int:task>/trials/<int:trial>/"


class TrialQuery(Paging):
    task_key: str | None = None
    batch: Id | None = None
    model: Id | None = None
    outcome: str | None = Field(default=None, description="pass, fail, invalid, or empty for those under way.")


class TrialSummary(Shown):
    id: int
    batch_id: int
    task_key: str
    model: ModelName
    number: int
    outcome: str = Field(description="Empty until today's rules have graded it.")
    cause: str = Field(description="Why it is invalid.")
    grader: str = Field(description="The version of the rules that last graded it.")
    input_tokens: int
    output_tokens: int
    cost: Decimal
    finished_at: datetime | None

    @model_validator(mode="before")
    @classmethod
    def _without_an_older_verdict(cls, trial: Trial) -> Trial:
        if trial.is_outdated:
            trial = copy(trial)
            trial.outcome, trial.cause, trial.error, trial.verdicts_json, trial.finished_at = "", "", "", "[]", None
        return trial


class TrialTurn(Shown):
    role: str
    text: str
    calls: list[ToolCall]
    call: ToolCall | None
    ok: bool


class TrialDetail(TrialSummary):
    error: str
    verdicts: list[Verdict]
    refused_calls: list[RefusedCall]
    turns: list[TrialTurn]
    run: Run


class TrialsExport(Given):
    held_out: bool = Field(default=False, description="Also those of held-out tasks. Only a lead may ask.")


class ReportQuery(Given):
    k: int | None = Field(default=None, ge=1, le=MAX_K)
    judge: str | None = Field(default=None, description="A model's name. By default, the project's judge.")
    simulator: str | None = None
    planner: str | None = None


class TaskSort(Shown):
    sort: Sort
    reason: str
    evidence: list[int]


class JudgeTestShown(Shown):
    judge: ModelName | None = Field(description="The project's. Null if it names none.")
    is_running: bool
    result: testing.JudgeTestResult | None = Field(description="Null until it has been tested on the task as it is.")


class VariantResults(Shown):
    results: list[TaskHolding] = Field(description="One for each model, setup and set of examiners.")


@endpoint(f"GET {PROJECT}trials/", "view", TrialSummary, paged=True)
def list_trials(user: User, project: Project, query: TrialQuery) -> QuerySet[Trial]:
    chosen = query.model_dump(exclude=set(Paging.model_fields), exclude_none=True)
    visible = project.trials.filter(task_key__in=visible_tasks(user, project).values("key"))
    if "outcome" in chosen:
        visible = visible.filter(Exact(current_outcome(), chosen.pop("outcome")))
    return visible.filter(**chosen).select_related("model").order_by("pk")


@endpoint(f"GET {PROJECT}trials/report/", "view", Figures)
def read_report(user: User, project: Project, query: ReportQuery) -> Figures:
    """Pass rates with their intervals, from the trials that are not stale and share the `examiners` that it names."""
    tried = selectors.attempts(project, [task.spec for task in visible_tasks(user, project)])
    wanted: Examiners = {part: name for part in EXAMINERS if (name := getattr(query, part))}
    report = selectors.report(project, tried, k=query.k, wanted=wanted)
    if not wanted.items() <= report.examiners.items():
        raise UserError(f"No trial of this report's setup has these: {', '.join(who_plays(wanted))}.")
    return report


@endpoint(f"POST {PROJECT}trials/export/", "view", "application/zip")
def export_trials(user: User, project: Project, query: TrialsExport) -> FileResponse:
    content = trial_dataset.download(actor=user, project=project, held_out=query.held_out)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"{project.slug}-trials.zip")


@endpoint(f"GET {TRIAL}", "view", TrialDetail)
def read_trial(task: Task, trial: int) -> Trial:
    return get_object_or_404(task.project.trials, task_key=task.key, pk=trial)


@endpoint(f"POST {TRIAL}accept/", "write", TaskDetail)
def accept_trial(draft: Draft, trial: int, body: Versioned) -> None:
    """As another right answer."""
    adopting_runs.accept(draft, read_trial(draft.task, trial))


@endpoint(f"POST {TRIAL}gold/", "write", TaskDetail)
def start_gold_from_trial(draft: Draft, trial: int, body: Versioned) -> None:
    adopting_runs.start_gold(draft, read_trial(draft.task, trial))


@endpoint("GET tasks/<int:task>/sort/", "view", TaskSort)
def read_sort(task: Task) -> Sorting | None:
    return sorting_of(task.project, task.spec)


@endpoint("POST tasks/<int:task>/sort/", "write")
def sort_task(user: User, task: Task) -> None:
    """Runs the project's sorting rule on the draft."""
    if rule_of(task.project) is None:
        raise UserError("This project has no sorting rule.")
    filtering.begin(actor=user, project=task.project, spec=task.spec)


@endpoint("GET tasks/<int:task>/judge-test/", "view", JudgeTestShown)
def read_judge_test(task: Task) -> testing.Standing:
    """How the project's judge ruled on runs, derived from the gold, whose right verdict is known."""
    return testing.standing_of(task.project, task.spec)


@endpoint("POST tasks/<int:task>/judge-test/", "write", JobStatus, status=202)
def test_judge(user: User, task: Task) -> Job:
    """This calls the judge, which costs money."""
    return testing.start(actor=user, task=task)


@endpoint("GET tasks/<int:task>/variants/results/", "view", VariantResults)
def read_variant_results(task: Task) -> dict[str, list[TaskHolding]]:
    """Whether each model's success holds across the task's variants."""
    return {"results": results.holdings(task.project, [task.spec])}
