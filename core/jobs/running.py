"""Claiming a job, running its handler and storing how it ended."""

import logging
import os
import secrets
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from core.jobs.store import stored
from core.models import Job
from core.outages import Outage, outage_of
from goldsmith_runtime.errors import UserError

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
LONGEST_POSTPONEMENT_SECONDS = 60
# In containers, processes can have the same id and the same host name.
THIS_PROCESS = f"{os.getpid()}-{secrets.token_hex(3)}@{socket.gethostname()}"

Handler = Callable[[Job], Mapping[str, object] | None]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class _Kind:
    run: Handler
    on_success: Callable[[Job], None] | None
    on_failure: Callable[[Job, str], None] | None
    is_long: bool


_kinds: dict[str, _Kind] = {}
_in_hand: dict[tuple[int, int], Job] = {}  # The jobs that this process is running, by id and attempt.


def handler(
    kind: str,
    *,
    on_success: Callable[[Job], None] | None = None,
    on_failure: Callable[[Job, str], None] | None = None,
    is_long: bool = False,
) -> Callable[[H], H]:
    """Register a job's function. It runs again after a crash or an outage, so make that harmless.

    `on_success` and `on_failure` run just once, in the transaction that marks the job as done, or as failed for good.
    Jobs that can take many minutes are marked `is_long`, so that a worker keeps most of its threads from them.
    """

    def register(function: H) -> H:
        _kinds[kind] = _Kind(function, on_success, on_failure, is_long)
        return function

    return register


@cache
def find_handlers() -> None:
    autodiscover_modules("jobs")


def long_kinds() -> list[str]:
    find_handlers()
    return [name for name, kind in _kinds.items() if kind.is_long]


def run_job(job_id: int) -> None:
    """Run the job, unless it is claimed already. Any error but a UserError is raised again once it is recorded."""
    find_handlers()
    job = stored(claim, job_id)
    if job is None:
        return
    _in_hand[job.pk, job.attempts] = job
    try:
        stored(_succeed, job, _kinds[job.kind].run(job))
    except Exception as error:
        if outage := outage_of(error):
            stored(_postpone, job, outage)
            raise
        if not isinstance(error, UserError):
            stored(fail, job, "Goldsmith hit a fault of its own. The worker's log has the details.")
            raise
        stored(fail, job, str(error))
    finally:
        del _in_hand[job.pk, job.attempts]


def claim(job_id: int) -> Job | None:
    """Mark a queued job as running in this process, and return it. Call this in a transaction."""
    now = timezone.now()
    claimed = Job.objects.filter(id=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, overdue_at=now + LEASE, started_at=now, worker=THIS_PROCESS
    )
    return Job.objects.select_related("project").get(pk=job_id) if claimed else None


def report_progress(job: Job, done: int, total: int, note: str = "") -> None:
    still_ours(job).update(progress_done=done, progress_total=total, progress_note=note)


def renew_leases() -> None:
    held = list(_in_hand)
    for attempt in {attempt for _, attempt in held}:
        ours = Job.objects.filter(id__in=[pk for pk, number in held if number == attempt], attempts=attempt)
        ours.filter(state=Job.State.RUNNING).update(overdue_at=timezone.now() + LEASE)


@transaction.atomic
def fail(job: Job, error: str) -> None:
    find_handlers()
    kind = _kinds.get(job.kind)
    if _finish(job, Job.State.FAILED, error=error.replace("\0", "")) and kind and kind.on_failure:
        try:
            with transaction.atomic():
                kind.on_failure(job, error)
        except Exception as fault:  # A bug there must not keep this job, and those reaped with it, running for ever.
            if outage_of(fault):
                raise
            logger.exception("Job %s could not be cleared up after.", job.pk, extra={"job": job.pk})


def still_ours(job: Job) -> QuerySet[Job]:
    """Select the job while this attempt holds it, so that a worker that was given up for lost writes nothing."""
    return Job.objects.filter(id=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


def log_ending(job: Job, outcome: str) -> None:
    """Log how one attempt at a job ended."""
    lasted = timezone.now() - (job.started_at or job.created_at)
    facts = {"job": job.pk, "kind": job.kind, "queue": job.queue, "attempt": job.attempts, "outcome": outcome}
    extra = {**facts, "duration_ms": round(lasted.total_seconds() * 1000)}
    logger.info("Job %s (%s): %s", job.pk, job.kind, outcome, extra=extra)


def _succeed(job: Job, result: Mapping[str, object] | None) -> None:
    if _finish(job, Job.State.DONE, result=result) and (on_success := _kinds[job.kind].on_success):
        on_success(job)


def _postpone(job: Job, outage: Outage) -> None:
    """Queue the job again after a growing delay. An outage is not the job's fault, so it never fails for one."""
    due = timezone.now() + timedelta(seconds=min(2 ** (job.attempts - 1), LONGEST_POSTPONEMENT_SECONDS))
    progress = {"progress_done": 0, "progress_total": 0, "progress_note": f"{outage.value}. Waiting to try again"}
    if still_ours(job).update(state=Job.State.QUEUED, overdue_at=due, **progress):
        log_ending(job, "postponed")


def _finish(job: Job, state: Job.State, **outcome: object) -> bool:
    if finished := bool(still_ours(job).update(state=state, finished_at=timezone.now(), **outcome)):
        log_ending(job, state.value)
    return finished
