"""Comments on a step, a verifier or a row of the task's data."""

from django.db import transaction

from authoring.models import Comment, Task
from authoring.notifications.services import notify
from authoring.workbench.fields import label_of
from core import audit
from core.access import require
from core.errors import UserError
from core.models import User
from verification.judging.english import shortened
from verification.spec import TaskSpec

MAX_LENGTH = 20_000


def subjects(spec: TaskSpec) -> dict[str, str]:
    """What can be commented on, by its anchor."""
    found = {f"step/{step.id}": f"Step {n}, {label_of(step.name)}" for n, step in enumerate(spec.gold, 1)}
    found |= {f"verifier/{one.id}": f"Verifier “{one.name or one.id}”" for one in spec.verifiers}
    for use in spec.worlds:
        for table, rows in use.changes.items():
            found |= {f"row/{use.world}/{table}/{key}": f"{label_of(table)} {key}" for key in rows}
    return found


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise UserError(f"A comment can have {MAX_LENGTH:,} characters, and this one has {len(text):,}.")


@transaction.atomic
def add_comment(*, actor: User, task: Task, anchor: str, text: str) -> Comment:
    require(actor, task.project, "write")
    if task.archived_at:
        raise UserError("This task is archived. Restore it first.")
    if not text.strip():
        raise UserError("Write the comment first.")
    check_length(text)
    subject = subjects(task.spec).get(anchor)
    if subject is None:
        raise UserError("What you are commenting on is no longer in the task. Reload the page.")
    people = [task.author, *(other.author for other in task.comments.filter(anchor=anchor).select_related("author"))]
    comment = task.comments.create(anchor=anchor, subject=subject.replace("\0", ""), author=actor, text=text)
    audit.record(
        actor=actor, project=task.project, action="comment.added", subject=task.key, anchor=anchor, digest=task.digest
    )
    # A review's comments come several at a time, and its decision is what is emailed.
    news = f"{actor.name} commented on “{task.title}”: {shortened(text)}"
    notify(actor=actor, project=task.project, people=people, task=task, text=news, email=False)
    return comment


@transaction.atomic
def resolve(*, actor: User, comment: Comment, resolved: bool = True) -> None:
    task = comment.task
    require(actor, task.project, "write")
    to_change = task.comments.filter(pk=comment.pk, resolved_by__isnull=resolved)
    if to_change.update(resolved_by=actor if resolved else None):
        action = "comment.resolved" if resolved else "comment.reopened"
        audit.record(actor=actor, project=task.project, action=action, subject=task.key, anchor=comment.anchor)
