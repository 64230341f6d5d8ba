"""Reading releases. A release gives its tasks' golds away, so it is shown only to those who may see them all."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from pydantic import BaseModel

from authoring.models import Publication, Split, Task
from authoring.selectors import visible_tasks
from core import blobs
from core.access import Actor, require
from core.models import Job, Project
from goldsmith_runtime.errors import UserError
from publishing.formats.notes import Note
from publishing.models import Push, Release, ReleasedTask, ReleaseSplit
from publishing.releases.earlier_builds import secrets_warning


class Built(BaseModel):
    """What building one split gave."""

    files: dict[str, str]  # each path's blob
    size: int
    tasks: int
    idle_passes: int
    losses: dict[str, dict[str, list[Note]]]  # by layout, then heading
    grader: str = ""  # empty if it was built before the grader had versions


class Member(NamedTuple):
    pk: int
    key: str
    title: str
    digest: str
    split: str


@dataclass(frozen=True)
class Changes:
    added: list[Member]
    changed: list[Member]
    removed: list[Member]
    made_public: list[Member]
    newly_held_out: list[Member]


def releases_of(actor: Actor, project: Project) -> QuerySet[Release]:
    """Return the releases whose tasks the actor may all see, newest first."""
    hidden = project.tasks.exclude(pk__in=visible_tasks(actor, project, archived=None).values("pk"))
    with_hidden = ReleasedTask.objects.filter(revision__task__in=hidden).values("split__release")
    return project.releases.exclude(pk__in=with_hidden).select_related("job", "previous", "project")


def get_release(actor: Actor, project: Project, pk: int) -> Release:
    return get_object_or_404(releases_of(actor, project), pk=pk)


def release_named(project: Project, version: str) -> Release:
    release = project.releases.filter(version=version).first() if version.isprintable() else None
    if release is None:
        raise UserError(f"The project {project.slug} has no release {version!r}.")
    return release


def ready_split(actor: Actor, release: Release, name: str, *, unscreened: bool = False) -> ReleaseSplit:
    """Return a split that has been built. Only leads get the held-out one, or one that may hold a secret."""
    require(actor, release.project, "view" if name == Split.PUBLIC and not unscreened else "manage")
    split = next((split for split in release.splits.all() if split.name == name), None)
    if split is None:
        raise UserError(f"The release {release.version} has no such split.")
    if release.state != "ready":
        raise UserError(f"The release {release.version} has not been built and read back, so it cannot leave yet.")
    if not unscreened and (warning := secrets_warning(release.version, built_of(split).files)):
        raise UserError(warning)
    return split


def lasting_pushes(release: Release) -> QuerySet[Push]:
    """Return the pushes that keep a release from being deleted: finished ones, and any of held-out files.

    Their records may be all that shows where those files are.
    """
    left_held_out = Q(split__name=Split.HELD_OUT, may_have_sent=True)
    return Push.objects.filter(Q(job__state=Job.State.DONE) | left_held_out, split__release=release)


def built_of(split: ReleaseSplit) -> Built:
    return Built.model_validate_json(blobs.get(split.built_blob))


def grader_of(release: Release) -> str | None:
    """Return the version of the grader that a release was built with, or None if it has not been built."""
    return built_of(release.splits.all()[0]).grader if release.built_at else None


def members_of(release: Release | None) -> dict[str, Member]:
    """Return a release's tasks by their ids."""
    columns = ("revision__task", "revision__task__key", "revision__task__title", "revision__digest", "split__name")
    rows = ReleasedTask.objects.filter(split__release=release).values_list(*columns) if release else []
    return {member.key: member for member in sorted(map(Member._make, rows), key=lambda member: member.key)}


def changes_in(release: Release, split: str | None = None) -> Changes:
    """Compare a release with the one before. With `split`, compare that split alone."""
    before, now = (
        {key: member for key, member in members_of(one).items() if split in (None, member.split)}
        for one in (release.previous, release)
    )
    kept = [(before[key], member) for key, member in now.items() if key in before]
    return Changes(
        added=[member for key, member in now.items() if key not in before],
        changed=[new for old, new in kept if old.digest != new.digest],
        removed=[member for key, member in before.items() if key not in now],
        made_public=[new for old, new in kept if old.split != new.split == Split.PUBLIC],
        newly_held_out=[new for old, new in kept if old.split != new.split == Split.HELD_OUT],
    )


def releases_with_public(tasks: QuerySet[Task]) -> QuerySet[Release]:
    """Return the releases, of any project, whose public split has one of the tasks that is not yet published."""
    waiting = tasks.exclude(pk__in=Publication.objects.values("task"))
    return Release.objects.filter(splits__name=Split.PUBLIC, splits__tasks__revision__task__in=waiting).distinct()
