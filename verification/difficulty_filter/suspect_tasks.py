"""What happens to a task's approvals when its trials suggest that it is broken."""

from django.db import transaction

from authoring.drafts.lapsing import approvals, lapse
from authoring.models import Task
from authoring.notifications import notify
from verification.difficulty_filter.sortings import content_of


@transaction.atomic
def on_suspicion(task: Task, content: str) -> None:
    """End the approvals that were given without an answer to the trials, as when the trials ended after them.

    `content` is the `Sorting.content` of the version that is suspect.
    """
    unanswered = [
        review
        for review in approvals(task)
        if not review.trials_answer and content_of(review.submission.revision.spec) == content
    ]
    lapse(None, task, unanswered, "The trials marked the task suspect afterwards.")
    text = (
        f"The trials mark “{task.title}” suspect, so an approval of it no longer counts. "
        "It can be approved again with an answer to them."
    )
    people = [task.author, *(review.reviewer for review in unanswered)] if unanswered else []
    notify(actor=None, project=task.project, people=people, task=task, text=text)
