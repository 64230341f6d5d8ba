"""This app's jobs: what workers run, how an admin sees each, and what it takes to run a failed one again."""

from core.jobs import handler
from core.models import Job
from core.operations.retrying import KINDS, Kind, Link
from publishing.exports import jobs as export_jobs
from publishing.imports import jobs as import_jobs
from publishing.imports import regrading
from publishing.models import Push, Release
from publishing.releases import building, pushing
from publishing.releases import services as releases

handler(pushing.PUSH, on_success=pushing.record_push, is_long=True)(pushing.run_push)
handler(releases.BUILD, is_long=True)(building.build)
handler(import_jobs.IMPORT, is_long=True)(import_jobs.run)
handler(regrading.REGRADE, is_long=True)(regrading.run)
handler(export_jobs.EXPORT, is_long=True)(export_jobs.run)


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
