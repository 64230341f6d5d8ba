"""The trials of tasks' variants, beside those of the tasks themselves."""

from collections.abc import Iterable
from dataclasses import dataclass

from authoring.validation.variants import names_by_visible, with_variants
from core.models import Project
from goldsmith_runtime.task_file.spec import TaskSpec
from verification.reports.consistency import Count, TaskHolding, by_task
from verification.reports.selectors import attempt_of, finished_trials
from verification.reports.statistics import Estimate
from verification.reports.wording import describe, percent
from verification.trials.selectors import judges_needed, labeller


@dataclass(frozen=True)
class Line:
    name: str
    count: Count
    change: str = ""
    verdict: str = ""


def holdings(project: Project, specs: Iterable[TaskSpec]) -> list[TaskHolding]:
    """Compare each task's trials with those of its variants. The caller has checked who is asking."""
    varied = [spec for spec in specs if spec.variants]
    if not varied:
        return []
    names = {spec.id: names_by_visible(project, spec) for spec in varied}
    trials, label = finished_trials(project, with_variants(project, varied)), labeller(project)
    judges = judges_needed(project.trials.all())
    return by_task((names[spec.id][trial.visible], attempt_of(trial, spec, label, judges)) for trial, spec in trials)


def tables(project: Project, spec: TaskSpec) -> dict[str, list[Line]]:
    """Build the tables for one task's page, by their captions."""
    return {
        f"{each.model} · {describe(each.setup, each.examiners)}": _lines(each) for each in holdings(project, [spec])
    }


def in_points(change: Estimate | None) -> str:
    if change is None:
        return ""
    return f"{percent(change.value):+} points ({percent(change.low):+} to {percent(change.high):+})"


def verdict(change: Estimate | None) -> str:
    if change is None:
        return ""
    return "Does worse" if change.high < 0 else "Does better" if change.low > 0 else "No clear difference"


def _lines(holding: TaskHolding) -> list[Line]:
    lines = [Line("The task itself", holding.original)] if holding.original else []
    for name, count in sorted(holding.variants.items()):
        change = holding.change(name)
        lines.append(Line(name, count, in_points(change), verdict(change)))
    return lines
