"""Comments on a step, a verifier or a row of the task's data."""

from django.db import transaction

from authoring.models import Comment, Task
from authoring.notifications import notify
from authoring.task_page.threads import parts_of, subjects
from core import audit
from core.access import require
from core.models import User
from goldsmith_runtime.english import shortened
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec

MAX_LENGTH = 20_000


def _part(spec: TaskSpec, anchor: str) -> object:
    return next((content for own, _, content in parts_of(spec) if own == anchor), None)


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise UserError(f"A comment can have {MAX_LENGTH:,} characters, and this one has {len(text):,}.")


@transaction.atomic
def add_comment(*, actor: User, task: Task, anchor: str, text: str, version: int | None = None) -> Comment:
    """Comment on a part of the task, unless that part has changed since the `version` that the writer read."""
    require(actor, task.project, "write")
    if task.archived_at:
        raise UserError("This task is archived. Restore it first.")
    if not text.strip():
        raise UserError("Write the comment first.")
    check_length(text)
    subject = subjects(task.spec).get(anchor)
    if subject is None:
        raise UserError("What you are commenting on is no longer in the task. Reload the page.")
    seen = task.snapshots.filter(version__lte=version).first() if version and version != task.version else None
    if seen and _part(seen.spec, anchor) != _part(task.spec, anchor):
        raise UserError("What you are commenting on has been changed since you opened the page. Reload it to see how.")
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
