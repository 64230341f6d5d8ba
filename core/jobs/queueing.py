"""Putting jobs on a queue, and putting them back when a worker or a message is lost."""

from collections.abc import Mapping
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from core.jobs.running import fail, log_ending, still_ours
from core.models import Job, Project, User

QUEUES = ("validation", "trials")
# A job that kills its worker has to end. Most that lose theirs are bystanders, so they get many tries.
MAX_LOSSES = 10
RESEND_AFTER = timedelta(seconds=30)


def enqueue(
    *,
    project: Project,
    kind: str,
    payload: Mapping[str, object],
    actor: User | None,
    queue: str = "validation",
    send: bool = True,
) -> Job:
    """Store a job and tell the workers. Without `send` the caller runs it, and workers get it only if overdue."""
    if queue not in QUEUES:
        raise ValueError(f"No worker takes the queue {queue!r}.")
    job = Job.objects.create(
        project=project, kind=kind, payload=payload, actor=actor, queue=queue, overdue_at=timezone.now() + RESEND_AFTER
    )
    if send:
        transaction.on_commit(partial(_send, job.pk, queue))
    return job


def requeue(job: Job) -> None:
    """Queue a failed job again. Call this in a transaction."""
    fresh = {"losses": 0, "error": "", "finished_at": None, "progress_done": 0, "progress_total": 0}
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    if failed.update(state=Job.State.QUEUED, overdue_at=timezone.now() + RESEND_AFTER, progress_note="", **fresh):
        transaction.on_commit(partial(_send, job.pk, job.queue))


@transaction.atomic
def reap() -> None:
    """Take back the running jobs whose lease ran out."""
    now = timezone.now()
    lost = Job.objects.filter(state=Job.State.RUNNING, overdue_at__lte=now)
    for job in lost.select_for_update(skip_locked=True, no_key=True).order_by("id"):
        if job.losses + 1 >= MAX_LOSSES:
            fail(job, f"The worker stopped during each of {MAX_LOSSES} attempts.")
        else:
            still_ours(job).update(state=Job.State.QUEUED, losses=job.losses + 1, overdue_at=now + RESEND_AFTER)
            log_ending(job, "lost")
            transaction.on_commit(partial(_send, job.pk, job.queue))


def resend_overdue() -> None:
    """Send again the jobs that have waited long, unless they only wait their turn in a queue that is moving."""
    now = timezone.now()
    overdue = Job.objects.filter(state=Job.State.QUEUED, overdue_at__lte=now)
    for queue in list(overdue.values_list("queue", flat=True).distinct()):
        lately = Job.objects.filter(queue=queue, started_at__gt=now - RESEND_AFTER)
        front = lately.aggregate(front=Max("id"))["front"]
        resend(overdue.filter(queue=queue, id__lte=front) if front else overdue.filter(queue=queue))


@transaction.atomic
def resend(jobs: QuerySet[Job]) -> None:
    """Send the queued jobs to the broker again. A spare message is harmless, since only one claim succeeds."""
    waiting = jobs.filter(state=Job.State.QUEUED).select_for_update(skip_locked=True, no_key=True)
    queues = dict(waiting.order_by("id").values_list("id", "queue"))
    Job.objects.filter(id__in=queues).update(overdue_at=timezone.now() + RESEND_AFTER)
    for job_id, queue in queues.items():
        transaction.on_commit(partial(_send, job_id, queue))


def _send(job_id: int, queue: str) -> None:
    # Found by name because Celery is slow to import, and most commands queue nothing.
    import_string(settings.JOB_SENDER)(job_id, queue)
