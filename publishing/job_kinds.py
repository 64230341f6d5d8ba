"""How this app's jobs are shown to an admin, and what it takes to run a failed one again."""

from core.models import Job
from core.operations.retrying import KINDS, Kind, Link
from publishing.exports import jobs as export_jobs
from publishing.imports import jobs as import_jobs
from publishing.imports import regrading
from publishing.models import Push, Release
from publishing.releases import pushing
from publishing.releases import services as releases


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


class Transfer(Kind):
    def obstacle(self, job: Job) -> str:
        return "Whoever started it was shown the failure, and can start it again."


KINDS.update(
    {
        releases.BUILD: Build("Release build"),
        pushing.PUSH: HubPush("Push to Hugging Face"),
        import_jobs.IMPORT: Transfer("Import"),
        regrading.REGRADE: Kind("Regrading after an import"),
        export_jobs.EXPORT: Transfer("Export"),
    }
)
