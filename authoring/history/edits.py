"""Taking a task back to an earlier version."""

from django.db import transaction

from authoring.drafts.services import Draft, store
from authoring.models import Snapshot, Task
from authoring.notifications import notify
from authoring.signals import draft_saving
from goldsmith_runtime.errors import UserError


def restore(draft: Draft, snapshot: Snapshot) -> None:
    """Go back to any version, and tell the people whose edits that takes back."""
    draft.require_write()
    draft.require_latest()
    actor, task = draft.actor, draft.task
    later = task.snapshots.filter(version__gt=snapshot.version).select_related("author").defer("content")
    people = {entry.author for entry in later}
    draft_saving.send(Task, project=task.project, spec=snapshot.spec)
    with transaction.atomic():
        restored = store(draft, snapshot.spec, f"Restored version {snapshot.version}", returning=True)
        if actor and restored.digest != task.digest:
            text = f"{actor.name} restored version {snapshot.version} of “{task.title}”, from before an edit of yours."
            notify(actor=actor, project=task.project, people=people, task=task, text=text)


def undo(draft: Draft) -> Task:
    """Take back the last edit, unless it is another person's."""
    draft.require_write()
    draft.require_latest()
    task = draft.task
    latest = task.snapshots.latest("version")
    if latest.undo_to is None:
        raise UserError("There is nothing to undo.")
    # The latest entry may itself be an undo. The edit that goes is the first that was made from the version restored.
    undone = task.snapshots.filter(undo_to=latest.undo_to).defer("content").earliest("version")
    if undone.author and undone.author != draft.actor:
        raise UserError(
            f"The last edit is {undone.author.name}’s: {undone.summary}. Undo takes back only your own. "
            "To go back all the same, restore an earlier version from the history."
        )
    draft_saving.send(Task, project=task.project, spec=latest.undo_to.spec)
    with transaction.atomic():
        task = store(draft, latest.undo_to.spec, f"Undid: {undone.summary}", returning=True)
        task.snapshots.filter(version=task.version).update(undo_to=latest.undo_to.undo_to_id)
    return task
