"""Grading stored trials again, and sorting their tasks again, when the grader's version has changed.

What is left to do is whatever still names another version, so the work can stop at any point and begin again.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from django.db import transaction
from django.db.models import Q, QuerySet

from authoring.pins import Pins
from core.jobs import enqueue
from core.jobs.progress import Progress, progress_of
from core.models import Job, Project
from core.outages import outage_of
from core.writing import in_turn
from goldsmith_runtime.agent import evidence
from goldsmith_runtime.version import grader_version
from verification.difficulty_filter import filtering
from verification.models import Sort, Sorting, Trial
from verification.trials import scheduling
from verification.trials.outcomes import Result, by_rules, may_be_the_users_fault
from verification.trials.selectors import outdated

REGRADE = "regrade_for_new_rules"
AT_A_TIME = 200


def queue_regrading() -> None:
    """Give each project that has results of other rules one job. A worker calls this as it starts."""
    sortings = Sorting.objects.filter(~Q(grader=grader_version()) | Q(sort=Sort.RUNNING, upgraded_at__isnull=False))
    behind = (
        each.order_by().values_list("project", flat=True) for each in (Trial.objects.filter(outdated()), sortings)
    )
    for pk in sorted({pk for ids in behind for pk in ids.distinct()}):
        with transaction.atomic():
            for project in Project.objects.select_for_update(no_key=True).filter(pk=pk):
                if not project.jobs.filter(kind=REGRADE, finished_at=None).exists():
                    enqueue(project=project, kind=REGRADE, payload={}, actor=None, queue="trials")


def run(job: Job) -> None:
    regrade(job.project, progress=progress_of(job))


def regrade(project: Project, keys: list[str] | None = None, *, progress: Progress) -> None:
    """Grade the outdated trials of these tasks, or of all. Those that need a model are left to jobs of their own."""
    chosen = {"task_key__in": keys} if keys else {}
    sortings, pins = project.sortings.filter(**chosen), Pins(project)
    filtering.reopen_outdated(sortings)
    ids = list(project.trials.filter(outdated(), **chosen).order_by("spec_blob", "pk").values_list("pk", flat=True))
    progress.begin("Grading trials by the new rules", total=len(ids))
    for start in range(0, len(ids), AT_A_TIME):
        part = Trial.objects.filter(outdated(), pk__in=ids[start : start + AT_A_TIME])
        _store(part, dict(_by_rules(pins, list(part.prefetch_related("batch", "saved_turns")))))
        progress.step(min(AT_A_TIME, len(ids) - start))
    filtering.settle_reopened(sortings)


def _by_rules(pins: Pins, trials: list[Trial]) -> Iterator[tuple[int, Result]]:
    """Yield the results that need no model. Runs of one task are graded together, which costs far less."""

    def kind(trial: Trial) -> tuple[str, list[str]]:
        return trial.spec_blob, trial.turns[0].tools

    for _, group in groupby(sorted(trials, key=kind), kind):
        alike = list(group)
        try:
            examined = evidence.examine(pins.case_of(alike[0].spec), [trial.turns for trial in alike])
        except Exception as error:  # Each trial's own job meets it again and records it, and the others go on.
            if outage_of(error):
                raise
            continue
        for trial, found in zip(alike, examined, strict=True):
            if (result := by_rules(trial, found)) and not may_be_the_users_fault(trial, found, result):
                yield trial.pk, result


def _store(trials: QuerySet[Trial], results: dict[int, Result]) -> None:
    """Store the results, and queue the other trials. One that an edit or a retry has reopened meanwhile is skipped."""
    alike = defaultdict(list)
    for pk, result in results.items():
        alike[tuple(result.columns.items())].append(pk)
    with in_turn():
        scheduling.lock_models(models := set(trials.values_list("model", flat=True)))
        for columns, ids in alike.items():
            trials.filter(pk__in=ids).update(grader=grader_version(), needs_judge=False, **dict(columns))
        scheduling.reopen(trials)
        scheduling.dispatch(models)
