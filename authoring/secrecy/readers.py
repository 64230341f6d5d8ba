"""Keeps track of who has seen a task's gold, so that they are never offered it, or its kin, as a blind solve."""

from collections.abc import Iterable

from django.db.models import Q

from authoring.models import State, Task
from authoring.secrecy.kinship import with_kin
from authoring.signals import may_be_held_up
from core.access import Actor
from core.models import Project, User

AT_ONCE = 500


def note_reader(*, actor: User, task: Task) -> None:
    """Record that the actor has seen the task."""
    if not Task.readers.through.objects.filter(task=task, user=actor).exists():
        note_readers(actor, [task.pk])


def note_readers(actor: Actor, ids: Iterable[int]) -> None:
    """Record that the actor was shown these tasks or downloaded them, even if the project requires no solves yet."""
    if actor is None:
        return
    Reader, read = Task.readers.through, list(ids)
    Reader.objects.bulk_create((Reader(task_id=pk, user_id=actor.pk) for pk in read), AT_ONCE, ignore_conflicts=True)
    # They may have been the last person who could solve one of these, or its kin.
    waiting = Task.objects.filter(with_kin(read) if len(read) <= AT_ONCE else Q(), state=State.AWAITING_SOLVE)
    for project in Project.objects.filter(pk__in=waiting.values("project")):
        may_be_held_up.send(Task, project=project, tasks=waiting.filter(project=project))
