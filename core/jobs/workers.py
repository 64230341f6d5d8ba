"""Which workers are alive."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from core import repeats
from core.jobs.queueing import QUEUES, reap, resend
from core.jobs.running import renew_leases
from core.models import Job, Worker
from core.writing import another_is_writing

HEARTBEAT_SECONDS = 2
SILENT_AFTER = timedelta(seconds=10)
SILENT_AFTER_WHILE_LOCKED = timedelta(seconds=40)
SETTLING = timedelta(seconds=3 * HEARTBEAT_SECONDS)


def arrive(queues: list[str]) -> None:
    """Send the waiting jobs again, since the previous worker or the broker may have lost their messages."""
    resend(Job.objects.filter(queue__in=queues))
    Worker.objects.filter(seen_at__lt=timezone.now() - SILENT_AFTER).delete()


def beat(name: str, queues: list[str]) -> None:
    renew_leases()
    with transaction.atomic():  # It may wait long for SQLite's lock, so the time is read only once it has that.
        now = timezone.now()
        last = Worker.objects.filter(name=name, seen_at__gte=now - SILENT_AFTER).first()
        steady_since = last.steady_since if last else now
        Worker.objects.update_or_create(
            name=name, defaults={"queues": queues, "seen_at": now, "steady_since": steady_since}
        )
    # Every lease runs out while the database is away. Live workers get time to renew theirs before any is taken back.
    if now - steady_since >= SETTLING:
        reap()
    repeats.forget_old()


def leave(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def unserved_queues() -> list[str]:
    unserved = _unserved_for(SILENT_AFTER)
    # No worker can write its heartbeat while the end of a large import holds SQLite's lock.
    return _unserved_for(SILENT_AFTER_WHILE_LOCKED) if unserved and another_is_writing() else unserved


def _unserved_for(silence: timedelta) -> list[str]:
    alive = Worker.objects.filter(seen_at__gte=timezone.now() - silence)
    served = {queue for worker in alive for queue in worker.queues}
    return [queue for queue in QUEUES if queue not in served]
