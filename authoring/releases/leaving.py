"""The last check before a public split leaves the site, and the record that it has."""

from django.db import transaction
from django.db.models import QuerySet

from authoring.holdout import services as holdout
from authoring.holdout.selectors import is_held_out
from authoring.models import Hold, Publication, ReleaseSplit, Split, Task
from authoring.releases import leaks
from core.errors import UserError


def held_out_in(split: ReleaseSplit) -> QuerySet[Task]:
    """Return the tasks of a public split that have been held out since it was made."""
    return Task.objects.filter(is_held_out(), pk__in=split.tasks.values("revision__task"))


def require_free(split: ReleaseSplit) -> None:
    """Refuse a public split that would give away a held-out task."""
    if split.name != Split.PUBLIC:
        return
    _require_none_held_out(split)
    release = split.release
    has_left = Publication.objects.filter(
        task__project=release.project, version=release.version, at__gt=release.built_at
    )
    if Hold.objects.filter(at__gt=release.created_at).exists() and not has_left.exists():
        leaks.check_seeds(split)


def record(split: ReleaseSplit, means: str) -> None:
    """Mark a public split's tasks as published. Call it before any of its files leaves, since it may refuse."""
    if split.name != Split.PUBLIC:
        return
    require_free(split)
    with transaction.atomic():
        holdout.lock()
        _require_none_held_out(split)
        tasks, version = split.tasks.values_list("revision__task", flat=True), split.release.version
        rows = (Publication(task_id=pk, version=version, means=means) for pk in tasks)
        Publication.objects.bulk_create(rows, ignore_conflicts=True)


def take_back(means: str) -> None:
    """Undo `record`, when it is certain that nothing left by that means."""
    Publication.objects.filter(means=means).delete()


def _require_none_held_out(split: ReleaseSplit) -> None:
    if keys := list(held_out_in(split).values_list("key", flat=True)):
        raise UserError(
            f"The public files of {split.release.version} cannot leave, since they have what is held out: "
            f"{holdout.listed(keys)}. Make a new release, or have a lead lift the hold."
        )
