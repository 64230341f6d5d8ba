"""Approvals that stop counting although the task's content is the same. Each stays on record, with the reason."""

from django.db import transaction

from authoring import selectors
from authoring.drafts import states
from authoring.models import Decision, Review, Task
from core import audit
from core.access import Actor
from core.models import User


@transaction.atomic
def on_becoming_author(*, actor: Actor, task: Task, person: User) -> None:
    """End the new author's own approvals, which going back to a version that they approved would otherwise revive."""
    lapse(actor, task, [review for review in approvals(task) if review.reviewer == person], "It became their task.")


def approvals(task: Task) -> list[Review]:
    """Return the approvals that still count. The task is locked first, as in a decision, so that none is missed."""
    Task.objects.select_for_update(no_key=True).only("pk").get(pk=task.pk)
    return list(selectors.reviews_of(task).filter(decision=Decision.APPROVED, lapsed_because=""))


def lapse(actor: Actor, task: Task, reviews: list[Review], reason: str) -> None:
    Review.objects.filter(pk__in=[review.pk for review in reviews]).update(lapsed_because=reason)
    for review in reviews:
        details = {"person": review.reviewer.email, "reason": reason, "revision": review.submission.revision.number}
        audit.record(actor=actor, project=task.project, action="review.lapsed", subject=task.key, **details)
    states.settle_one(task)
