"""Handing each reviewer a task of their own."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Case, OuterRef, QuerySet, Subquery, When
from django.utils import timezone

from authoring import selectors
from authoring.models import Claim, Review, State, Submission, Task
from core import audit
from core.access import allows, require
from core.models import Project, User

LEASE = timedelta(minutes=30)


def take_turn(project: Project) -> None:
    """Lock the project, so that nobody else in it is handed a task until the transaction ends."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def waiting_for(reviewer: User, project: Project) -> QuerySet[Task]:
    """Return the tasks that this person could take now."""
    held_by_others = Claim.objects.filter(expires_at__gt=timezone.now()).exclude(reviewer=reviewer)
    return (
        selectors.visible_tasks(reviewer, project)
        .filter(state=State.IN_REVIEW)
        .exclude(selectors.worked_on_by(reviewer))
        .exclude(submission_id__in=held_by_others.values("submission"))
        .exclude(submission_id__in=Review.objects.filter(reviewer=reviewer, lapsed_because="").values("submission"))
    )


def count_waiting(reviewer: User, project: Project) -> int:
    if not allows(reviewer, project, "review"):
        return 0
    return waiting_for(reviewer, project).count()


def is_another_waiting(reviewer: User, task: Task) -> bool:
    return waiting_for(reviewer, task.project).exclude(pk=task.pk).exists()


@transaction.atomic
def claim_next(*, actor: User, project: Project) -> Task | None:
    """Hold the next task for this reviewer. Someone who already holds a task gets the same one again."""
    require(actor, project, "review")
    take_turn(project)
    key = _in_order(actor, project).first()
    if key is None:
        return None
    submission = Submission.objects.select_related("revision__task").defer("report").get(pk=key)
    submission.claims.update_or_create(reviewer=actor, defaults={"expires_at": timezone.now() + LEASE})
    task, number = submission.revision.task, submission.revision.number
    audit.record(actor=actor, project=project, action="review.claimed", subject=task.key, revision=number)
    return task


@transaction.atomic
def renew(*, actor: User, task: Task) -> None:
    """Extend the reviewer's claim, unless it has run out, since another reviewer may have the task by then."""
    require(actor, task.project, "review")
    take_turn(task.project)
    _held(actor, task).update(expires_at=timezone.now() + LEASE)


def release(*, actor: User, task: Task) -> None:
    require(actor, task.project, "review")
    _held(actor, task).update(expires_at=timezone.now())


def end(reviewer: User, tasks: QuerySet[Task]) -> None:
    """Take these tasks back from someone who may no longer review them."""
    held = Claim.objects.filter(reviewer=reviewer, submission__revision__task__in=tasks, expires_at__gt=timezone.now())
    held.update(expires_at=timezone.now())


def _in_order(reviewer: User, project: Project) -> QuerySet[Task, int | None]:
    """Return the waiting submissions' ids. The one in hand comes first, and those that were skipped last.

    Of the rest, those that the reviewer has sent back come first, as they need only read what changed.
    """
    own = Claim.objects.filter(reviewer=reviewer)
    skipped_at = Subquery(own.filter(submission=OuterRef("submission_id")).values("expires_at"))
    read = Review.objects.filter(reviewer=reviewer).values("submission__revision__task")
    order = [
        Case(When(submission_id__in=own.filter(expires_at__gt=timezone.now()).values("submission"), then=0), default=1),
        Case(When(submission_id__in=own.values("submission"), then=skipped_at)).asc(nulls_first=True),
        Case(When(pk__in=read, then=0), default=1),
    ]
    return waiting_for(reviewer, project).order_by(*order, "submission_id").values_list("submission_id", flat=True)


def _held(reviewer: User, task: Task) -> QuerySet[Claim]:
    return Claim.objects.filter(reviewer=reviewer, submission__revision__task=task, expires_at__gt=timezone.now())
