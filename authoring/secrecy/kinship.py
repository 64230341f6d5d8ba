"""Tasks that give each other's gold away are kin: a copy and its original, a whole and its parts, and any two with the
same request. Each task collects marks, and two tasks that share a mark are kin.

A mark is never taken away, since a task's history keeps all that the task has held. A held-out task also collects
the requests of its kin, so that a rewritten copy is still held out when it comes back as a file under another id.

A hold reaches all kin, and a task whose present request is one of the holder's, but not through a mark that stands for
something published, nor through one that is freed.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias

from django.db.models import F, Q, QuerySet

from authoring.following_values.expanding import expand
from authoring.models import Hold, Mark, PublicMark, Task
from goldsmith_runtime.task_file.spec import TaskSpec

TaskIds: TypeAlias = "Collection[int] | QuerySet[Any, Any]"  # a list, or a subquery of one column


def with_kin(tasks: TaskIds) -> Q:
    """Build a condition on tasks: they are among `tasks`, which are ids, or are kin to one of them."""
    marks = Mark.objects.filter(task__in=tasks).values("value")
    return Q(pk__in=tasks) | Q(pk__in=Mark.objects.filter(value__in=marks).values("task"))


def covered_by(holders: TaskIds, *, also_freed: bool = False) -> Q:
    """Build a condition on tasks: they are among `holders`, which are ids, or a hold on one of those reaches them."""
    marks = Mark.objects.filter(task__in=holders).exclude(value__in=_public()).values("value")
    values = marks.union(_requests_of(holders))
    shared, same_request = Mark.objects.filter(value__in=values), Task.objects.filter(request_mark__in=values)
    if not also_freed:
        shared, same_request = shared.filter(freed=False), same_request.exclude(request_mark=F("freed_request"))
    # Each part of a union can use its index, where an OR would read every task.
    themselves = Task.objects.filter(pk__in=holders).values("pk")
    return Q(pk__in=themselves.union(shared.values("task"), same_request.values("pk")))


def holders_of(tasks: Collection[int], *, by_request: bool = True) -> dict[int, set[int]]:
    """Map each of the tasks that is held out to those whose holds cover it.

    It is `covered_by` seen from the other end, so that a page pays for its own few tasks and not for every hold.
    """
    if not Hold.objects.exists():
        return {}
    holders: dict[int, set[int]] = defaultdict(set)
    bearers: dict[str, set[int]] = defaultdict(set)
    columns = "pk", "hold", "request_mark", "freed_request", "marks__value", "marks__freed"
    for task, hold, request, freed_request, value, freed in Task.objects.filter(pk__in=tasks).values_list(*columns):
        if hold:
            holders[task].add(task)
        if by_request and request not in ("", freed_request):
            bearers[request].add(task)
        if value and not freed:
            bearers[value].add(task)
    shared = [
        *Mark.objects.filter(value__in=bearers, task__hold__isnull=False).values_list("value", "task"),
        *Hold.objects.filter(task__request_mark__in=bearers).values_list("task__request_mark", "task"),
    ]
    public = _public_among({value for value, _ in shared})
    for value, holder in shared:
        for task in () if value in public else bearers[value]:
            holders[task].add(holder)
    return dict(holders)


def holders_over(task: Task) -> set[int]:
    return holders_of([task.pk]).get(task.pk, set())


def own_mark(task: int) -> str:
    return f"task {task}"


def request_mark(spec: TaskSpec) -> str:
    """Case and spacing do not count, and an empty request has no mark."""
    request = " ".join(spec.request.replace("\0", "").casefold().split())
    return hashlib.sha256(request.encode()).hexdigest() if request else ""


def request_marks(spec: TaskSpec) -> set[str]:
    """Return the marks of its own request and of its variants'."""
    return set(map(request_mark, with_variants(spec))) - {""}


def marks_of(task: Task, spec: TaskSpec) -> list[Mark]:
    """Return the marks that this content gives the task, unsaved."""
    return [Mark(task=task, value=value)] if (value := request_mark(spec)) else []


def mark(task: Task, *specs: TaskSpec) -> None:
    if marks := [one for spec in specs for one in marks_of(task, spec)]:
        Mark.objects.bulk_create(marks, ignore_conflicts=True)
        follow_edit(task)


def with_variants(spec: TaskSpec) -> list[TaskSpec]:
    """Return the task with each of its variants as a task, as some layouts export them to be imported again."""
    return [spec, *(expand(spec, variant) for variant in spec.variants)]


def gather_requests(holders: TaskIds) -> None:
    """Give holders the unpublished present requests of all that they cover, and of those that they cover by that."""
    covered, done = Task.objects.filter(covered_by(holders)), set[int]()
    while set(covered.values_list("pk", flat=True)) - done:
        public = set(_public().values_list("value", flat=True))
        own = set(Task.objects.filter(pk__in=holders).values_list("pk", flat=True))
        owners = dict(_requests_of(holders).values_list("request_mark", "pk"))
        owners |= Mark.objects.filter(task__in=holders).exclude(value__in=_public()).values_list("value", "task")
        stored = set(Mark.objects.filter(task__in=covered).values_list("task", "value"))
        holder_of, new = {pk: owners[value] for pk, value in stored if value in owners}, set[tuple[int, str]]()
        for task in covered.only("content", "request_mark").iterator():
            if task.pk not in done:
                holder = task.pk if task.pk in own else holder_of.get(task.pk, owners.get(task.request_mark, task.pk))
                new |= {(pk, value) for value in request_marks(task.spec) - public for pk in (task.pk, holder)}
                done.add(task.pk)
        Mark.objects.bulk_create((Mark(task_id=pk, value=value) for pk, value in new - stored), ignore_conflicts=True)


def follow_edit(task: Task) -> None:
    """Extend the holds that cover the task to its present requests. It is the quick first step of `gather_requests`."""
    # A present request alone does not count: it may be half typed, and only on its way through a held-out one.
    if holders := holders_of([task.pk], by_request=False).get(task.pk):
        values = request_marks(task.spec)
        values -= _public_among(values)
        marks = (Mark(task_id=pk, value=value) for pk in {task.pk, *holders} for value in values)
        Mark.objects.bulk_create(marks, ignore_conflicts=True)


def gather_all_requests() -> None:
    """Bring every hold up to date, since one of any project can cover a task. Call it before any task leaves."""
    gather_requests(Hold.objects.values("task"))


def derive(task: Task, source: Task) -> None:
    """Record that `task` was copied from `source`, or had it appended."""
    Mark.objects.get_or_create(task=source, value=own_mark(source.pk))
    inherited = [Mark(task=task, value=one.value, freed=one.freed) for one in source.marks.all()]
    Mark.objects.bulk_create(inherited, ignore_conflicts=True)
    # A task that was freed is covered again once what is held out is appended to it.
    task.marks.filter(value__in=source.marks.filter(freed=False).values("value")).update(freed=False)


def _public() -> QuerySet[PublicMark, Mapping[str, object]]:
    """Select the published marks, except those of a task that is held out, which still covers its copies."""
    return PublicMark.objects.filter(publication__task__hold=None).values("value")


def _public_among(values: set[str]) -> set[str]:
    return set(_public().filter(value__in=values).values_list("value", flat=True)) if values else set()


def _requests_of(tasks: TaskIds) -> QuerySet[Task, Mapping[str, object]]:
    found = Task.objects.filter(pk__in=tasks).exclude(request_mark="")
    return found.exclude(request_mark__in=_public()).values("request_mark")
