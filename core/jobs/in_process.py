"""Running one job in this process, for a caller that cannot count on a worker."""

import threading
import time
from contextlib import suppress

from django.db import DatabaseError
from django.utils import timezone

from core.jobs.running import renew_leases, run_job
from core.jobs.store import stored
from core.jobs.workers import HEARTBEAT_SECONDS, unserved_queues
from core.models import Job


def run_here(job: Job) -> None:
    """Run the job and refresh it. If a live worker has it, wait, and take it over should that worker die."""
    ended = threading.Event()
    threading.Thread(target=_keep_leases, args=[ended], daemon=True).start()
    try:
        while True:
            lost = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, overdue_at__lte=timezone.now())
            lost.update(state=Job.State.QUEUED)
            run_job(job.pk)
            job.refresh_from_db()
            if job.finished_at:
                return
            time.sleep(1)
    finally:
        ended.set()


def wait_for(job: Job) -> Job:
    """Return the job once it has ended. If no worker is there to run it, it is run here."""
    while not Job.objects.filter(pk=job.pk, finished_at__isnull=False).exists():
        if job.queue in unserved_queues():
            run_here(job)
        else:
            time.sleep(0.2)
    job.refresh_from_db()
    return job


def _keep_leases(ended: threading.Event) -> None:
    while not ended.wait(HEARTBEAT_SECONDS):
        with suppress(DatabaseError):  # If it lasts, the job meets it too and says so.
            stored(renew_leases)
