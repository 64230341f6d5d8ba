"""This app's jobs: what workers run, how an admin sees each, and what it takes to run a failed one again."""

from django.db.models import QuerySet
from django.urls import reverse

from core.jobs import handler
from core.models import Job
from core.operations.retrying import KINDS, Kind, Link
from verification import upgrades
from verification.difficulty_filter import filtering
from verification.judge import testing
from verification.models import Cause, Trial
from verification.trials import running, scheduling

handler(scheduling.RUN_TRIAL, on_failure=running.give_up)(running.run_trial)
handler(filtering.SORT, on_failure=filtering.give_up)(filtering.sort_tasks)
handler(upgrades.REGRADE)(upgrades.run)
handler(testing.TEST_JUDGE)(testing.run)


class TrialRun(Kind):
    def subject(self, job: Job) -> Link | None:
        trial = Trial.objects.filter(pk=job.payload["trial"]).select_related("model").first()
        if trial is None:
            return None
        return Link(f"{trial.model.name} on {trial.task_key}", _batch_url(job, trial.batch_id))

    def obstacle(self, job: Job) -> str:
        return "" if self._given_up(job).exists() else "The trial has been retried or has ended since."

    def undo_failure(self, job: Job) -> None:
        scheduling.reopen(self._given_up(job))
        Trial.objects.filter(pk=job.payload["trial"]).update(job=job)

    def _given_up(self, job: Job) -> QuerySet[Trial]:
        return Trial.objects.filter(job=job, cause=Cause.WORKER)


class Sorting(Kind):
    def subject(self, job: Job) -> Link | None:
        return Link(f"Batch {job.payload['batch']}", _batch_url(job, job.payload["batch"]))

    def undo_failure(self, job: Job) -> None:
        filtering.take_up_again(job)


class JudgeTesting(Kind):
    def subject(self, job: Job) -> Link | None:
        task = job.project.tasks.filter(pk=job.payload["task"]).first()
        return Link(task.key, reverse("task-trials", args=[task.pk])) if task else None

    def obstacle(self, job: Job) -> str:
        return "" if job.project.judge_tests.filter(job=job).exists() else "The test has been started again since."


def _batch_url(job: Job, batch_id: int) -> str:
    return reverse("batch", args=[job.project.slug, batch_id])


KINDS[scheduling.RUN_TRIAL] = TrialRun("Trial")
KINDS[filtering.SORT] = Sorting("Sorting by trials")
KINDS[upgrades.REGRADE] = Kind("Grading trials by new rules")
KINDS[testing.TEST_JUDGE] = JudgeTesting("Test of the judge")
