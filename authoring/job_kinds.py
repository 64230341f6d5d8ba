"""How each kind of job is shown to an admin, and what it takes to run a failed one again."""

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from authoring import selectors
from authoring.making import moving as worlds
from authoring.models import Push, Release, Submission
from authoring.notifications import services as notifications
from authoring.releases import publishing
from authoring.releases import services as releases
from authoring.review import services as review
from authoring.seeds import services as seeds
from authoring.transfer import export_jobs, import_jobs, regrading
from authoring.trials import filtering
from core.models import Job
from core.operations.retrying import KINDS, Kind, Link
from verification.batches import scheduling
from verification.models import Cause, Trial
from worlds.models import Seed
from worlds.services import world_names


class Validation(Kind):
    def subject(self, job: Job) -> Link | None:
        task = self._submission(job).revision.task
        return Link(task.title or task.key, reverse("task", args=[task.pk]))

    def obstacle(self, job: Job) -> str:
        submission = self._submission(job)
        current = selectors.current_submission(submission.revision.task)
        if current is None:
            return "The task has been edited since."
        return "" if current.pk == submission.pk else "The task has been submitted again since."

    def undo_failure(self, job: Job, error: str) -> None:
        review.follow_job(job)

    def _submission(self, job: Job) -> Submission:
        return Submission.objects.select_related("revision__task").defer("report").get(pk=job.payload["submission"])


class TrialRun(Kind):
    def subject(self, job: Job) -> Link | None:
        trial = Trial.objects.filter(pk=job.payload["trial"]).select_related("model").first()
        if trial is None:
            return None
        return Link(f"{trial.model.name} on {trial.task_key}", _batch_url(job, trial.batch_id))

    def obstacle(self, job: Job) -> str:
        return "" if self._given_up(job).exists() else "The trial has been retried or has ended since."

    def undo_failure(self, job: Job, error: str) -> None:
        scheduling.reopen(self._given_up(job))
        Trial.objects.filter(pk=job.payload["trial"]).update(job=job)

    def _given_up(self, job: Job) -> QuerySet[Trial]:
        return Trial.objects.filter(job=job, cause=Cause.WORKER)


class Sorting(Kind):
    def subject(self, job: Job) -> Link | None:
        return Link(f"Batch {job.payload['batch']}", _batch_url(job, job.payload["batch"]))

    def undo_failure(self, job: Job, error: str) -> None:
        filtering.take_up_again(job, error)


class Build(Kind):
    def subject(self, job: Job) -> Link | None:
        release = Release.objects.filter(pk=job.payload["release"]).first()
        return Link(release.version, release.get_absolute_url()) if release else None

    def obstacle(self, job: Job) -> str:
        release = Release.objects.filter(pk=job.payload["release"]).first()
        if release is None:
            return "The release has been deleted."
        return "" if release.job_id == job.pk else "The release has been built again since."


class HubPush(Kind):
    def subject(self, job: Job) -> Link | None:
        if (push := Push.objects.filter(job=job).first()) is None:
            return None
        return Link(f"{push.split.release.version} to {push.dataset}", push.split.release.get_absolute_url())

    def obstacle(self, job: Job) -> str:
        push = Push.objects.filter(job=job).first()
        if push is None:
            return "The release has been deleted."
        if push.cancelled:
            return "A lead cancelled it."
        later = Push.objects.filter(dataset__iexact=push.dataset, pk__gt=push.pk).exclude(job__state=Job.State.FAILED)
        return "There has been a later push to that dataset." if later.exists() else ""


class Email(Kind):
    def obstacle(self, job: Job) -> str:
        return "" if settings.SENDS_EMAIL else "The site no longer sends email."


class SeedCheck(Kind):
    def subject(self, job: Job) -> Link | None:
        seed = Seed.objects.filter(pk=job.payload["seed"]).first()
        return Link(seed.name, reverse("seed", args=[job.project.slug, seed.pk])) if seed else None

    def obstacle(self, job: Job) -> str:
        return "" if Seed.objects.filter(pk=job.payload["seed"]).exists() else "The seed has been deleted."


class WorldCheck(Kind):
    def subject(self, job: Job) -> Link | None:
        return Link(job.payload["world"], reverse("worlds", args=[job.project.slug]))

    def obstacle(self, job: Job) -> str:
        return "" if job.payload["world"] in world_names(job.project) else "The world has been deleted."


class Transfer(Kind):
    def obstacle(self, job: Job) -> str:
        return "Whoever started it was shown the failure, and can start it again."


def _batch_url(job: Job, batch_id: int) -> str:
    return reverse("batch", args=[job.project.slug, batch_id])


KINDS.update(
    {
        review.VALIDATE: Validation("Validation"),
        scheduling.RUN_TRIAL: TrialRun("Trial"),
        filtering.SORT: Sorting("Sorting by trials"),
        releases.BUILD: Build("Release build"),
        publishing.PUSH: HubPush("Push to Hugging Face"),
        import_jobs.IMPORT: Transfer("Import"),
        regrading.REGRADE: Kind("Regrading after an import"),
        export_jobs.EXPORT: Transfer("Export"),
        notifications.EMAIL: Email("Email"),
        seeds.CHECK: SeedCheck("Check of a seed’s tasks"),
        worlds.CHECK: WorldCheck("Check of a world’s tasks"),
    }
)
