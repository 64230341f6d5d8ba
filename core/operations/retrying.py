"""Running a failed job again. Each app says what that takes for its own kinds, in its module `jobs`."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from core import audit
from core.access import Actor, require_admin
from core.jobs.queueing import requeue
from core.jobs.running import find_handlers
from core.models import Job
from goldsmith_runtime.errors import UserError

MOST_AT_ONCE = 2_000


class Link(NamedTuple):
    text: str
    url: str


@dataclass(frozen=True)
class Kind:
    """How one kind of job is shown and retried. The defaults suit a job whose failure changed nothing."""

    label: str

    def subject(self, job: Job) -> Link | None:
        return None

    def obstacle(self, job: Job) -> str:
        """Say why the job should not run again, or return nothing if it may."""
        return ""

    def undo_failure(self, job: Job) -> None:
        """Undo what the handler's `on_failure` did, in the transaction that has queued the job again.

        `job` is as it was when it had failed, with its `error`.
        """


@dataclass(frozen=True)
class Described:
    job: Job
    label: str
    subject: Link | None
    obstacle: str


KINDS: dict[str, Kind] = {}


def kind_of(job: Job) -> Kind:
    find_handlers()
    return KINDS.get(job.kind) or Kind(job.kind)


def jobs_of_site(actor: Actor, state: str) -> QuerySet[Job]:
    require_admin(actor)
    jobs = Job.objects.filter(state=state).select_related("project", "actor").defer("result")
    return jobs.order_by("-finished_at", "pk")


def describe(job: Job) -> Described:
    kind = kind_of(job)
    return Described(job, kind.label, kind.subject(job), kind.obstacle(job) if job.state == Job.State.FAILED else "")


@transaction.atomic
def retry(*, actor: Actor, job: Job) -> bool:
    """Queue a failed job again. Return False if it is no longer a failed one, as after a double click."""
    require_admin(actor)
    job = Job.objects.select_for_update(no_key=True).get(pk=job.pk)
    if job.state != Job.State.FAILED:
        return False
    kind = kind_of(job)
    if obstacle := kind.obstacle(job):
        raise UserError(obstacle)
    requeue(job)
    kind.undo_failure(job)
    audit.record(actor=actor, project=job.project, action="job.retried", subject=job.pk, kind=kind.label)
    return True


def retry_all(*, actor: Actor) -> int:
    """Retry the failed jobs that may run again, the latest first, and return how many they were."""
    retried = 0
    for job in list(jobs_of_site(actor, Job.State.FAILED).select_related(None).only("pk")):
        with suppress(UserError):
            retried += retry(actor=actor, job=job)
        if retried == MOST_AT_ONCE:
            break
    return retried
