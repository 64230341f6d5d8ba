"""Running trials in this process, for a command that cannot count on a worker."""

import threading
import time
from collections.abc import Iterator
from queue import Empty, SimpleQueue

from django.db.models import QuerySet
from django.utils import timezone

from core.jobs.running import LEASE, renew_leases, run_job
from core.jobs.store import stored
from core.jobs.workers import HEARTBEAT_SECONDS
from core.models import Job
from core.outages import outage_of
from verification.models import Batch, Trial
from verification.trials.scheduling import give_job


def run_here(trials: list[Trial], threads: int) -> Iterator[Trial]:
    """Run the trials and yield each as it ends. One that a worker has is waited for, or taken over if that dies."""
    batches = Batch.objects.filter(id__in={trial.batch_id for trial in trials})
    waiting = [trial.pk for trial in reversed(trials)]
    ended: SimpleQueue[int | Exception] = SimpleQueue()
    running, beat_at = 0, 0.0
    while waiting or running:
        if time.monotonic() >= beat_at:
            stored(_hold, batches)
            beat_at = time.monotonic() + HEARTBEAT_SECONDS
        while waiting and running < threads:
            # Daemons, so that Ctrl-C need not wait for a model.
            threading.Thread(target=_see_through, args=[waiting.pop(), ended], daemon=True).start()
            running += 1
        try:
            trial_id = ended.get(timeout=HEARTBEAT_SECONDS)
        except Empty:
            continue
        if isinstance(trial_id, Exception):
            raise trial_id
        running -= 1
        yield stored(Trial.objects.select_related("model").get, pk=trial_id)


def _hold(batches: QuerySet[Batch]) -> None:
    batches.update(held_until=timezone.now() + LEASE)
    renew_leases()


def _see_through(trial_id: int, ended: SimpleQueue[int | Exception]) -> None:
    try:
        while stored(Trial.objects.filter(pk=trial_id, outcome="").exists):
            if job := stored(_take, trial_id):
                run_job(job.pk)
            else:
                time.sleep(1)
    except Exception as error:
        if outage_of(error) is None:  # A bug has made this trial invalid, and the others go on.
            raise
        ended.put(error)
    finally:
        ended.put(trial_id)


def _take(trial_id: int) -> Job | None:
    trial = Trial.objects.select_for_update(no_key=True).get(pk=trial_id)
    held = trial.job and trial.job.state == Job.State.RUNNING and trial.job.overdue_at > timezone.now()
    return None if held or trial.outcome else give_job(trial, send=False)
