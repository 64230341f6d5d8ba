"""Giving trials their jobs, and closing trials and batches.

A model has only as many jobs as it may have calls, and as many again for trials that are being graded. Each trial that
ends makes way for the next. So a large batch floods neither the broker nor the threads that other models' trials need.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.jobs import enqueue
from core.models import Job
from goldsmith_runtime.version import grader_version
from verification.models import Batch, Cause, Model, Outcome, Trial

RUN_TRIAL = "run_trial"


@transaction.atomic
def dispatch(model_ids: Iterable[int]) -> None:
    for model in Model.objects.select_for_update(no_key=True).filter(id__in=list(model_ids)).order_by("id"):
        unfinished = model.trials.filter(outcome="")
        for own in (unfinished.filter(ending=""), unfinished.exclude(ending="")):
            room = model.max_calls - own.exclude(job=None).count()
            waiting = own.filter(job=None, batch__held_until__lte=timezone.now()).order_by("position", "id")
            for trial in waiting.select_related("project")[: max(room, 0)]:
                give_job(trial)


def give_job(trial: Trial, *, send: bool = True) -> Job:
    """Give the trial a new job. Whichever job it had before can no longer write to it."""
    job = enqueue(
        project=trial.project, kind=RUN_TRIAL, payload={"trial": trial.pk}, actor=None, queue="trials", send=send
    )
    Trial.objects.filter(pk=trial.pk).update(job=job, calling=None)
    return job


@transaction.atomic
def close(trials: QuerySet[Trial], **result: object) -> int:
    """Give the result to those of the trials that have none yet, and return how many they were."""
    trials = trials.filter(outcome="")
    affected = set(trials.values_list("model_id", "batch_id"))
    model_ids = {model_id for model_id, _ in affected}
    lock_models(model_ids)
    closed = trials.update(finished_at=timezone.now(), grader=grader_version(), **result)
    dispatch(model_ids)
    _finish_batches({batch_id for _, batch_id in affected})
    return closed


def lock_models(ids: Iterable[int]) -> None:
    """Models are locked before trials and batches, or two transactions could each wait for the other."""
    list(Model.objects.select_for_update(no_key=True).filter(id__in=list(ids)).order_by("id").values_list("id"))


def close_as_invalid(trials: QuerySet[Trial], cause: Cause, error: str) -> int:
    return close(trials, outcome=Outcome.INVALID, cause=cause, error=error.replace("\0", ""))


def reopen(trials: QuerySet[Trial]) -> None:
    Batch.objects.filter(id__in=trials.values("batch_id")).update(finished_at=None)
    trials.update(outcome="", cause="", error="", verdicts_json="[]", finished_at=None, job=None, calling=None)


def _finish_batches(batch_ids: set[int]) -> None:
    # Locked, so that of two last trials that end together, the second sees the first.
    batches = Batch.objects.select_for_update(no_key=True).filter(id__in=batch_ids, finished_at=None)
    for batch in batches.order_by("id"):
        if not batch.trials.filter(outcome="").exists():
            batch.finished_at = timezone.now()
            batch.save(update_fields=["finished_at"])
            if batch.then:
                enqueue(project=batch.project, kind=batch.then, payload={"batch": batch.pk}, actor=batch.started_by)
