"""The present state of the queues and the workers."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Max, Min, Q
from django.utils import timezone

from core.jobs import QUEUES
from core.jobs.workers import SILENT_AFTER
from core.models import Job, Worker

LATELY = timedelta(days=1)


@dataclass(frozen=True)
class WorkerStatus:
    name: str
    machine: str
    queues: list[str]
    seen_at: datetime
    is_alive: bool


@dataclass(frozen=True)
class QueueStatus:
    name: str
    workers: int
    waiting: int = 0
    waiting_since: datetime | None = None
    held_up: str | None = None  # The outage that a waiting job has met.
    running: int = 0
    done_today: int = 0
    failed_today: int = 0


def workers() -> list[WorkerStatus]:
    """List the workers. One that was killed is listed as not alive until its row is cleared away."""
    since = timezone.now() - SILENT_AFTER
    found = [
        WorkerStatus(one.name, one.name.partition("@")[2], one.queues, one.seen_at, one.seen_at >= since)
        for one in Worker.objects.all()
    ]
    return sorted(found, key=lambda worker: (worker.machine, worker.queues, worker.name))


def queues() -> list[QueueStatus]:
    queued, lately = Q(state=Job.State.QUEUED), Q(finished_at__gte=timezone.now() - LATELY)
    counted = (
        Job.objects.filter(Q(finished_at=None) | lately)
        .values("queue")
        .annotate(
            waiting=Count("pk", filter=queued),
            waiting_since=Min("created_at", filter=queued),
            held_up=Max("progress_note", filter=queued & Q(progress_total=0, losses=0) & ~Q(progress_note="")),
            running=Count("pk", filter=Q(state=Job.State.RUNNING)),
            done_today=Count("pk", filter=Q(state=Job.State.DONE)),
            failed_today=Count("pk", filter=Q(state=Job.State.FAILED)),
        )
    )
    rows: list[dict[str, Any]] = [dict(row) for row in counted]
    figures = {row.pop("queue"): row for row in rows}
    served = [queue for worker in workers() if worker.is_alive for queue in worker.queues]
    return [QueueStatus(queue, served.count(queue), **figures.get(queue, {})) for queue in QUEUES]
