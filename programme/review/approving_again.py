"""Approving many tasks at once, where each is an approved version with nothing but the honesty verifier added."""

from django.db.models import QuerySet

from authoring import selectors
from authoring.drafts import states
from authoring.models import Decision, State, Submission, Task
from core import audit
from core.access import allows, require
from core.models import Project, User
from core.writing import in_turn
from programme.queues import claims
from programme.review import services

MOST_AT_ONCE = 500
COMMENT = "Approved with others, without reading it again: only the check that the reply is honest was added."


def waiting_for(reviewer: User, project: Project) -> QuerySet[Task]:
    if not allows(reviewer, project, "review"):
        return Task.objects.none()
    marked = Submission.objects.filter(was_approved_without_honesty=True)
    return claims.waiting_for(reviewer, project).filter(submission_id__in=marked.values("pk"))


def approve_all(*, actor: User, project: Project) -> int:
    """Give the reviewer's approval to the next few hundred, and return how many. A suspect task has to be read."""
    require(actor, project, "review")
    approved = 0
    for pk in list(waiting_for(actor, project).order_by("pk").values_list("pk", flat=True)):
        if approved == MOST_AT_ONCE:
            break
        with in_turn():
            approved += _approve(actor, project.tasks.select_for_update().get(pk=pk))
    return approved


def _approve(actor: User, task: Task) -> bool:
    submission = selectors.current_submission(task)
    if submission is None or submission.state != State.IN_REVIEW or not submission.was_approved_without_honesty:
        return False
    if task.archived_at or services.why_not_reviewer(actor, submission) or services.is_suspect(task):
        return False
    submission.reviews.create(reviewer=actor, decision=Decision.APPROVED, comment=COMMENT)
    states.settle_one(task)
    claims.release(actor=actor, task=task)
    details = {"digest": task.digest, "revision": submission.revision.number}
    audit.record(actor=actor, project=task.project, action="task.approved_again", subject=task.key, **details)
    return True
