"""Checks a public split just before it leaves the site, and records its tasks as published."""

from django.db import transaction
from django.db.models import F, Q, QuerySet

from authoring.held_out import services as holdout
from authoring.held_out.selectors import is_held_out
from authoring.models import Hold, Mark, Publication, PublicMark, Revision, Split, Task
from authoring.secrecy import kinship
from goldsmith_runtime.errors import UserError
from publishing.models import ReleaseSplit
from publishing.releases import leak_checks


def held_out_in(split: ReleaseSplit) -> QuerySet[Task]:
    """Return the tasks of a public split that have been held out since it was made."""
    # What was put into a task after it was published is not in the published revision.
    at_stake = ~Q(revision__in=Publication.objects.values("revision")) | Q(revision__task__hold__isnull=False)
    return Task.objects.filter(is_held_out(), pk__in=split.tasks.filter(at_stake).values("revision__task"))


def require_free(split: ReleaseSplit) -> None:
    """Refuse a public split that would give away a held-out task."""
    if split.name != Split.PUBLIC:
        return
    release = split.release
    kinship.gather_all_requests()
    if keys := list(held_out_in(split).values_list("key", flat=True)):
        raise UserError(
            f"The public files of {release.version} cannot leave, since they have what is held out: "
            f"{holdout.listed(keys)}. Make a new release, or have a lead lift the hold."
        )
    has_left = Publication.objects.filter(
        task__project=release.project, version=release.version, at__gt=release.built_at
    )
    if Hold.objects.filter(at__gt=release.created_at).exists() and not has_left.exists():
        leak_checks.check_seeds(split)


@transaction.atomic
def record(split: ReleaseSplit, means: str) -> None:
    """Mark a public split's tasks as published. Call it before any of its files leaves, since it may refuse."""
    if split.name != Split.PUBLIC:
        return
    holdout.lock()
    require_free(split)
    left = {"version": split.release.version, "means": means}
    recorded = Publication.objects.filter(**left).values("task")
    new = Revision.objects.filter(pk__in=split.tasks.values("revision")).exclude(task__in=recorded)
    # Free the marks that it has so far, so that a later hold on a related task does not cover a published one.
    Mark.objects.filter(task__in=new.filter(digest=F("task__digest")).values("task")).update(freed=True)
    marks = {
        (one.task_id, one.pk): {kinship.own_mark(one.task_id), *kinship.request_marks(one.spec)}
        for one in new.iterator()
    }
    made = Publication.objects.bulk_create(Publication(task_id=task, revision_id=pk, **left) for task, pk in marks)
    PublicMark.objects.bulk_create(
        PublicMark(publication=one, value=value) for one in made for value in marks[one.task_id, one.revision_id]
    )


def take_back(means: str) -> None:
    """Undo `record` for one download or push, once it is certain that no file left."""
    Publication.objects.filter(means=means).delete()
