"""Which tasks are held out, and which have been published. Both can come from a task of any project."""

from dataclasses import dataclass

from django.db.models import Case, Q, QuerySet, When

from authoring.models import Hold, Publication, PublicMark, Task
from authoring.secrecy.kinship import covered_by, holders_over


@dataclass(frozen=True)
class Standing:
    """The hold on a task and its publication. Each is the task's own if it has one, or else another task's."""

    hold: Hold | None
    publication: Publication | None


def is_held_out() -> Q:
    """Build a condition on tasks: they have a hold, or another task's hold covers them."""
    return covered_by(Hold.objects.values("task"))


def is_published() -> Q:
    """Build a condition on tasks: they were published, or have a request that was."""
    return Q(pk__in=Publication.objects.values("task")) | Q(request_mark__in=PublicMark.objects.values("value"))


def would_share(holders: QuerySet[Task]) -> Q:
    """Build a condition on tasks: holding out `holders` would cover them."""
    ids = holders.values("pk")
    return covered_by(ids) | (covered_by(ids, also_freed=True) & ~Q(pk__in=Publication.objects.values("task")))


def standing_of(task: Task) -> Standing:
    """Find a task's hold and publication. Another project's hold comes first, since only that project can lift it."""
    own, ours = When(task=task, then=0), When(task__project=task.project_id, then=2)
    request = Task.objects.filter(pk=task.pk).values("request_mark")
    same_request = PublicMark.objects.filter(value__in=request).values("publication")
    publications = Publication.objects.filter(Q(task=task) | Q(pk__in=same_request))
    holds = Hold.objects.filter(task__in=holders_over(task))
    return Standing(
        holds.select_related("task", "by").order_by(Case(own, ours, default=1), "pk").first(),
        publications.select_related("task").order_by(Case(own, ours, default=3), "pk").first(),
    )
