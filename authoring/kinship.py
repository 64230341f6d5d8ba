"""Tasks that give each other's gold away are kin: a copy and its original, a whole and its parts, and any two with the
same request. Each task collects marks, and two tasks that share a mark are kin.

A mark is never taken away, since a task's history keeps all that the task has held.
"""

import hashlib
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from authoring.models import Mark, Task
from verification.spec import TaskSpec


def with_kin(tasks: Collection[int] | QuerySet[Any, Any]) -> Q:
    """Build a condition on tasks: they are among `tasks`, which are ids, or are kin to one of them."""
    marks = Mark.objects.filter(task__in=tasks).values("value")
    return Q(pk__in=tasks) | Q(pk__in=Mark.objects.filter(value__in=marks).values("task"))


def marks_of(task: Task, spec: TaskSpec) -> list[Mark]:
    """Return the marks that this content gives the task, unsaved. Case and spacing in a request do not count."""
    request = " ".join(spec.request.replace("\0", "").casefold().split())
    return [Mark(task=task, value=hashlib.sha256(request.encode()).hexdigest())] if request else []


def mark(task: Task, spec: TaskSpec) -> None:
    Mark.objects.bulk_create(marks_of(task, spec), ignore_conflicts=True)


def derive(task: Task, source: Task) -> None:
    """Record that `task` was copied from `source`, or had it appended."""
    own = Mark(task=source, value=f"task {source.pk}")
    inherited = [Mark(task=task, value=value) for value in (own.value, *source.marks.values_list("value", flat=True))]
    Mark.objects.bulk_create([own, *inherited], ignore_conflicts=True)
