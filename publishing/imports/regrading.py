"""Grades the trials of imported tasks again. That is slow, so it is a job that follows the import's transaction."""

from django.db.models import QuerySet

from authoring.models import Task
from core.jobs import enqueue
from core.models import Job, Project
from core.writing import in_turn
from verification.models import Trial
from verification.trials.services import prepare_regrade, regrade

REGRADE = "regrade_imported"


def job_for(project: Project, replaced: QuerySet[Task]) -> Job | None:
    """Return a job for the caller to run, if any of the tasks has trials. A worker takes it if the caller is killed."""
    tried = replaced.filter(key__in=Trial.objects.filter(project=project).values("task_key"))
    ids = list(tried.values_list("pk", flat=True))
    return enqueue(project=project, kind=REGRADE, payload={"tasks": ids}, actor=None, send=False) if ids else None


def run(job: Job) -> None:
    for pk in job.payload["tasks"]:
        task = job.project.tasks.only("project", "content", "version").get(pk=pk)
        prepare_regrade(project=job.project, spec=(spec := task.spec))
        with in_turn():
            # If the task was edited or imported meanwhile, that change grades its trials again.
            if Task.objects.select_for_update(no_key=True).filter(pk=pk, version=task.version).values_list("pk"):
                regrade(project=job.project, spec=spec)
