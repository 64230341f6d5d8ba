"""Which tasks are held out, and which have been published. A task shares both with its kin, in any project."""

from dataclasses import dataclass

from django.db.models import Case, Q, QuerySet, When

from authoring.kinship import with_kin
from authoring.models import Hold, Publication, Release, Split, Task


@dataclass(frozen=True)
class Standing:
    """Each is the task's own if it has one, or else that of one of its kin."""

    hold: Hold | None
    publication: Publication | None


def is_held_out() -> Q:
    """Build a condition on tasks."""
    return with_kin(Hold.objects.values("task"))


def is_published() -> Q:
    """Build a condition on tasks."""
    return with_kin(Publication.objects.values("task"))


def kin_of(task: Task) -> QuerySet[Task]:
    """Return the task and its kin."""
    return Task.objects.filter(with_kin([task.pk]))


def holds_on(task: Task) -> QuerySet[Hold]:
    return Hold.objects.filter(task__in=kin_of(task))


def standing_of(task: Task) -> Standing:
    nearest = Case(When(task=task, then=0), When(task__project=task.project_id, then=1), default=2)
    publications = Publication.objects.filter(task__in=kin_of(task))
    return Standing(
        holds_on(task).select_related("task", "by").order_by(nearest, "pk").first(),
        publications.select_related("task").order_by(nearest, "pk").first(),
    )


def releases_with_public(tasks: QuerySet[Task]) -> QuerySet[Release]:
    """Return the releases, of any project, whose public split has one of the tasks."""
    return Release.objects.filter(splits__name=Split.PUBLIC, splits__tasks__revision__task__in=tasks).distinct()
