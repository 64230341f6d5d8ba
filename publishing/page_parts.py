"""The parts that the Import and Export pages share: links to tasks, recent jobs and a job's progress."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from authoring.models import Task
from authoring.selectors import visible_tasks
from core.models import Job, Project, User
from publishing.formats.notes import Note
from publishing.job_files.services import KEPT_FOR

TASKS_NAMED = 100
JOBS_LISTED = 5


class Named(NamedTuple):
    """The tasks that a page links to, and how many there are in all."""

    tasks: list[Task]
    total: int


def named(user: User, project: Project, keys: Sequence[str]) -> Named:
    tasks = visible_tasks(user, project, archived=None).filter(key__in=keys[:TASKS_NAMED])
    found = {task.key: task for task in tasks.only("project", "key", "title")}
    return Named([found[key] for key in keys[:TASKS_NAMED] if key in found], len(keys))


def with_tasks(user: User, project: Project, notes: list[Note], parents: Mapping[str, str]) -> list[tuple[str, Named]]:
    """Pair each note with its tasks. A variant is listed as its task, which `parents` gives."""
    return [
        (note.text, named(user, project, list(dict.fromkeys(parents.get(key, key) for key in note.tasks))))
        for note in notes
    ]


def own_job(user: User, project: Project, kind: str, pk: int) -> Job:
    return get_object_or_404(project.jobs, actor=user, kind=kind, pk=pk)


def recent_jobs(user: User, project: Project, kind: str) -> QuerySet[Job]:
    jobs = project.jobs.filter(actor=user, kind=kind, created_at__gt=timezone.now() - KEPT_FOR)
    return jobs.order_by("-pk")[:JOBS_LISTED]


def progress_part(request: HttpRequest, job: Job) -> HttpResponse:
    if job.finished_at:
        return HttpResponseClientRefresh()
    return render(request, "publishing/page_parts/progress.html", {"job": job})
