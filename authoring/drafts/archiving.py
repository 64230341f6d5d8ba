"""Archiving, which is all that deleting a task does."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from authoring.models import Task
from authoring.signals import may_be_held_up
from core import audit
from core.access import Actor, allows, require


def may_archive(actor: Actor, task: Task) -> bool:
    return allows(actor, task.project, "write" if actor and actor.pk == task.author_id else "manage")


@transaction.atomic
def set_archived(actor: Actor, task: Task, *, archived: bool) -> bool:
    """Archive or restore the task, and say whether that changed it. Nothing is lost, and the task keeps its id."""
    require(actor, task.project, "write")
    if not may_archive(actor, task):
        raise PermissionDenied("Only its author or a lead can archive or restore a task.")
    to_change = Task.objects.filter(pk=task.pk, archived_at__isnull=archived)
    if not to_change.update(archived_at=timezone.now() if archived else None):
        return False
    action = "task.archived" if archived else "task.restored"
    audit.record(actor=actor, project=task.project, action=action, subject=task.key, digest=task.digest)
    if not archived:
        may_be_held_up.send(Task, project=task.project, tasks=Task.objects.filter(pk=task.pk))
    return True
