"""The queues, workers and jobs of the whole site."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field

from core.models import Job, User
from core.operations import retrying, status
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Counted, JobState, Paging, Person, Shown


class Queue(Shown):
    name: str
    workers: int
    waiting: int
    waiting_since: datetime | None
    held_up: str | None = Field(description="The outage that a waiting job has met.")
    running: int
    done_today: int = Field(description="In the last 24 hours.")
    failed_today: int = Field(description="In the last 24 hours.")


class Worker(Shown):
    name: str
    machine: str
    queues: list[str]
    seen_at: datetime
    is_alive: bool


class SiteJobQuery(Paging):
    state: JobState = "failed"


class SiteJob(Shown):
    id: int
    project: str
    actor: Person | None
    kind: str
    subject: str | None
    queue: str
    state: JobState
    attempts: int
    error: str
    obstacle: str = Field(description="Why a failed job cannot be retried, or empty if it can.")
    created_at: datetime
    finished_at: datetime | None


def _as_shown(admin: User, jobs: Iterable[Job]) -> list[dict[str, object]]:
    return [
        vars(one.job)
        | {"project": one.job.project.slug, "actor": one.job.actor}
        | {"subject": one.subject and one.subject.text, "obstacle": one.obstacle}
        for one in map(retrying.describe, jobs)
    ]


@endpoint("GET queues/", "admin", Queue, paged=True)
def list_queues() -> list[status.QueueStatus]:
    return status.queues()


@endpoint("GET workers/", "admin", Worker, paged=True)
def list_workers() -> list[status.WorkerStatus]:
    return status.workers()


@endpoint("GET jobs/", "admin", SiteJob, paged=True, prepare=_as_shown)
def list_site_jobs(user: User, query: SiteJobQuery) -> QuerySet[Job]:
    """Of every project. The failed ones, unless you ask for another state."""
    return retrying.jobs_of_site(user, query.state)


@endpoint("POST jobs/<int:job>/retry/", "admin", Counted)
def retry_job(user: User, job: int) -> dict[str, int]:
    """The count is 0, and nothing changes, if the job is not a failed one."""
    return {"count": int(retrying.retry(actor=user, job=get_object_or_404(Job, pk=job)))}


@endpoint("POST jobs/retry/", "admin", Counted)
def retry_failed_jobs(user: User) -> dict[str, int]:
    """Every one that has no obstacle, up to 2,000 at a time."""
    return {"count": retrying.retry_all(actor=user)}
