"""Tasks that give each other's gold away are kin: a copy and its original, a whole and its parts, and any two with the
same request. Each task collects marks, and two tasks that share a mark are kin.

A mark is never taken away, since a task's history keeps all that the task has held. A held-out task also collects
the requests of its kin, so that a rewritten copy is still held out when it comes back as a file under another id.
"""

import hashlib
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from authoring.models import Mark, Task
from verification.spec import TaskSpec
from verification.variants.expanding import expand


def with_kin(tasks: Collection[int] | QuerySet[Any, Any]) -> Q:
    """Build a condition on tasks: they are among `tasks`, which are ids, or are kin to one of them."""
    marks = Mark.objects.filter(task__in=tasks).values("value")
    return Q(pk__in=tasks) | Q(pk__in=Mark.objects.filter(value__in=marks).values("task"))


def marks_of(task: Task, spec: TaskSpec) -> list[Mark]:
    """Return the marks that this content gives the task, unsaved. Case and spacing in a request do not count."""
    request = " ".join(spec.request.replace("\0", "").casefold().split())
    return [Mark(task=task, value=hashlib.sha256(request.encode()).hexdigest())] if request else []


def mark(task: Task, *specs: TaskSpec) -> None:
    if marks := [one for spec in specs for one in marks_of(task, spec)]:
        holders = Task.objects.filter(with_kin([task.pk]), hold__isnull=False).values_list("pk", flat=True)
        marks += [Mark(task_id=pk, value=one.value) for pk in holders.order_by("pk")[:1] for one in marks]
        Mark.objects.bulk_create(marks, ignore_conflicts=True)


def with_variants(spec: TaskSpec) -> list[TaskSpec]:
    """Some layouts export each variant as a task, which may be imported again."""
    return [spec, *(expand(spec, variant) for variant in spec.variants)]


def gather_requests(holders: QuerySet[Any, Any]) -> None:
    """Give held-out tasks the present requests of all their kin, and of those who become kin by that."""
    kin, done = Task.objects.filter(with_kin(holders)), set[int]()
    while kin.count() > len(done):
        owners = dict(Mark.objects.filter(task__in=holders).values_list("value", "task"))
        shared = Mark.objects.filter(task__in=kin).values_list("task", "value")
        holder_of, marks = {pk: owners[value] for pk, value in shared if value in owners}, []
        for task in kin.only("content").iterator():
            if task.pk not in done:
                values = {one.value for spec in with_variants(task.spec) for one in marks_of(task, spec)}
                marks += [
                    Mark(task_id=pk, value=value)
                    for pk in {task.pk, holder_of.get(task.pk, task.pk)}
                    for value in values
                ]
                done.add(task.pk)
        Mark.objects.bulk_create(marks, ignore_conflicts=True)


def derive(task: Task, source: Task) -> None:
    """Record that `task` was copied from `source`, or had it appended."""
    own = Mark(task=source, value=f"task {source.pk}")
    inherited = [Mark(task=task, value=value) for value in (own.value, *source.marks.values_list("value", flat=True))]
    Mark.objects.bulk_create([own, *inherited], ignore_conflicts=True)
