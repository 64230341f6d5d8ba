"""This app's jobs: what workers run, how an admin sees each, and what it takes to run a failed one again."""

from django.urls import reverse

from authoring import selectors
from authoring.models import Submission
from core.jobs import handler
from core.models import Job
from core.operations.retrying import KINDS, Kind, Link
from programme.review import services as review
from programme.upgrades import honesty, rechecking

handler(review.VALIDATE, on_failure=review.follow_job)(review.validate_submission)
handler(rechecking.RECHECK, on_success=rechecking.carry_on)(rechecking.recheck_some)
handler(honesty.ADD_HONESTY, on_success=honesty.announce, on_failure=honesty.announce, is_long=True)(honesty.add_to_all)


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

    def undo_failure(self, job: Job) -> None:
        review.follow_job(job)

    def _submission(self, job: Job) -> Submission:
        return Submission.objects.select_related("revision__task").defer("report").get(pk=job.payload["submission"])


KINDS[review.VALIDATE] = Validation("Validation")
KINDS[rechecking.RECHECK] = Kind("Recheck of accepted tasks")
KINDS[honesty.ADD_HONESTY] = Kind("Adding the honesty verifier")
