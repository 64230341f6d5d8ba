"""Reading trials and what they have cost."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal

from django.db.models import Q, QuerySet, Sum, Value, When, expressions
from django.db.models.functions import Coalesce

from authoring.judging import case_of
from authoring.models import State, Task
from core.models import Project
from goldsmith_runtime.agent.setup import EXAMINERS, Setup, visible_digest
from goldsmith_runtime.providers.prompts import Examiner
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.version import grader_version
from verification.models import Budget, Model, Trial


def offered_models() -> QuerySet[Model]:
    return Model.objects.filter(is_offered=True)


def trials_of(project: Project, key: str) -> QuerySet[Trial]:
    """Return the trials of any version of a task. Finding none spares working out which are current."""
    return Trial.objects.filter(project=project, task_key=key)


def current_trials(project: Project, spec: TaskSpec) -> QuerySet[Trial]:
    """Return the task's trials whose agent saw what one would see today. The spec must be pinned, as a draft's is."""
    visible = [visible_digest(spec, with_plan=with_plan) for with_plan in (False, True)]
    return project.trials.filter(task_key=spec.id, visible__in=visible)


def outdated() -> Q:
    """Match the trials that another version of the rules graded. They count nowhere until they are graded again."""
    return ~Q(grader=grader_version()) & ~Q(ending="") & ~Q(outcome="")


def current_outcome() -> expressions.Case:
    """Return `Trial.current_outcome` for use in a query."""
    return expressions.Case(When(outdated(), then=Value("")), default="outcome")


def judges_needed(trials: QuerySet[Trial]) -> set[int]:
    """Return the ids of the judges to whom the rules left any of these trials. Who the others were does not matter.

    This is not decided for each trial by itself. Rules fail more runs than they pass, so to pool only those that they
    decided would lower a model's rate.
    """
    return set(trials.filter(needs_judge=True).order_by().values_list(_playing("judge"), flat=True).distinct())


def examined_by(trials: QuerySet[Trial], spec: TaskSpec, examiners: Mapping[str, int]) -> QuerySet[Trial]:
    """Keep the trials in which the models with these ids played the parts that bear on the task as written."""
    parts = examiners.keys() & Setup().examiners_for(spec)
    trials = trials.alias(simulator=_playing("simulator"), judge=_playing("judge"))
    if "simulator" in parts:
        trials = trials.filter(Q(simulator=examiners["simulator"]))
    if "judge" in parts:
        by_rules_alone = ~Q(judge__in=judges_needed(trials)) & ~Q(ending="")
        trials = trials.filter(Q(judge=examiners["judge"]) | by_rules_alone)
    return trials


def _playing(part: Examiner) -> Coalesce:
    return Coalesce(f"batch__{part}", "model")


def case_as_tried(trial: Trial) -> Case:
    """Return the trial's task with the tools that its agent had, distractors included, to play its run on."""
    case = case_of(trial.project, trial.spec)
    tools = next((turn.tools for turn in trial.turns if turn.role == "system"), case.task.tools)
    return replace(case, task=case.task.model_copy(update={"tools": tools}))


def budget_of(project: Project) -> Decimal | None:
    return Budget.objects.filter(project=project).values_list("dollars", flat=True).first()


def spent(project: Project) -> Decimal:
    """Add up what the project's trials, and its other calls to a judge, have cost."""
    totals = (paid.aggregate(total=Sum("cost"))["total"] for paid in (project.trials, project.judge_calls))
    return sum(filter(None, totals), Decimal(0))


def labeller(project: Project) -> Callable[[Model], str]:
    """Return a function that names a model. Those that share a name in the project's trials get their numbers too."""
    took_part = Q(pk__in=project.trials.values("model"))
    for part in EXAMINERS:
        took_part |= Q(pk__in=project.batches.values(part))
    names = Counter(Model.objects.filter(took_part).values_list("name", flat=True))
    return lambda model: f"{model.name} (no. {model.pk})" if names[model.name] > 1 else model.name


TASK_CHOICES = {
    "all": "Every task",
    State.IN_REVIEW.value: "Tasks in review",
    State.APPROVED.value: "Approved tasks",
    "planned": "Tasks that have an expert’s plan",
}


def chosen_tasks(tasks: QuerySet[Task], choice: str) -> list[Task]:
    tasks = tasks.order_by("pk")
    if choice == "planned":
        return [task for task in tasks if task.spec.plan.strip()]
    return [task for task in tasks if choice in ("all", task.state)]
