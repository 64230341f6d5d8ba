"""Restores a task's editors. They may not review it, so an edit that was taken back must not count."""

from authoring.models import Task
from core.access import allows


def put_back(task: Task) -> bool:
    """Give a task that is back at earlier content the editors that it had then. Return False if those are unknown."""
    history = task.snapshots.order_by("version").defer("content")
    earlier = history.filter(content=task.content).first()
    following = history.filter(version__gt=earlier.version).first() if earlier else None
    if following is None or following.editors_before is None:
        return False
    # Being an editor is also what lets an author open a task in some projects, so only reviewers are taken off.
    later = task.editors.exclude(pk__in=following.editors_before)
    freed = [person for person in later if allows(person, task.project, "review")]
    task.editors.remove(*freed)
    task.editors.add(*following.editors_before)
    task.readers.add(*freed)  # They have seen the gold.
    if following.took_task and task.author == following.author and task.author in freed:
        task.author = None
    return True
