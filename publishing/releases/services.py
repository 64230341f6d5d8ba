"""Making, building again, downloading and deleting releases."""

import re
import uuid
from collections.abc import Sequence
from typing import IO

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from authoring.drafts.labels import as_label
from authoring.held_out import services as holdout
from authoring.held_out.selectors import is_held_out, is_published
from authoring.models import Publication, Split, State, Task
from authoring.secrecy.kinship import gather_all_requests, with_kin
from authoring.secrecy.readers import note_readers
from authoring.selectors import current_submissions, hidden_by_solves, visible_tasks
from core import audit, blobs
from core.access import Actor, require
from core.jobs import enqueue
from core.models import Job, Project
from goldsmith_runtime.errors import UserError
from programme.task_list.filters import Filter
from programme.upgrades.findings import require_no_open_errors
from publishing.formats.goldsmith.writer import GOLDSMITH
from publishing.formats.layouts import LAYOUTS
from publishing.formats.writing.zips import zip_of
from publishing.models import Push, Release, ReleasedTask
from publishing.releases import publications
from publishing.releases.earlier_builds import unscreened_places
from publishing.releases.selectors import built_of, lasting_pushes, ready_split, releases_with_public

BUILD = "build_release"
# The keys are Hugging Face's names for the licences.
LICENCES = {
    "cc-by-4.0": "Creative Commons Attribution 4.0",
    "cc-by-sa-4.0": "Creative Commons Attribution-ShareAlike 4.0",
    "cc-by-nc-4.0": "Creative Commons Attribution-NonCommercial 4.0",
    "cc0-1.0": "Creative Commons Zero 1.0",
    "apache-2.0": "Apache License 2.0",
    "mit": "MIT License",
    "other": "All rights reserved",
}
# Goldsmith's own files are in every release.
OTHER_LAYOUTS = {name: layout for name, layout in LAYOUTS.items() if layout is not GOLDSMITH}
_VERSION = re.compile(r"(?=.{1,40}$)v?\d[A-Za-z0-9]*([._-][A-Za-z0-9]+)*(?<!\.lock)", re.ASCII)  # also a Git tag


@transaction.atomic
def create_release(
    *,
    actor: Actor,
    project: Project,
    version: str,
    licence: str,
    chosen: Filter | None = None,
    hold_out_tag: str = "",
    layouts: Sequence[str] = (),
    send: bool = True,
) -> Release:
    """Freeze the approved tasks that match, and queue the build. Without `send` the caller runs `release.job`."""
    require(actor, project, "manage")
    if not _VERSION.fullmatch(version):
        raise UserError("Give a version such as 1.0 or v2026.03-beta: it starts with a number, in up to 40 characters.")
    if licence not in LICENCES:
        raise UserError(f"Choose a licence from {', '.join(LICENCES)}.")
    if not set(layouts) <= set(OTHER_LAYOUTS):
        raise UserError(f"Choose layouts from {', '.join(OTHER_LAYOUTS)}.")
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)  # so that a double click gives one release
    if project.releases.filter(version=version).exists():
        raise UserError(f"There is already a release {version}. A release never changes, so choose a new version.")
    release = project.releases.create(
        version=version,
        title=project.name,
        licence=licence,
        layouts=[name for name in OTHER_LAYOUTS if name in layouts],
        canary=str(uuid.uuid4()),
        hold_out_tag=as_label(hold_out_tag),
        previous=project.releases.exclude(built_at=None).first(),
        created_by=actor,
    )
    matching = (chosen or Filter()).narrow(visible_tasks(None, project))
    if actor and matching.filter(state=State.APPROVED, pk__in=hidden_by_solves(actor)).exists():
        raise UserError("Your open blind solve hides one of these tasks from you. Finish it or give it up first.")
    tasks = _freeze(release, matching)
    audit.record(actor=actor, project=project, action="release.made", subject=version, tasks=tasks)
    _queue_build(actor, release, send)
    return release


def to_hold_out(approved: QuerySet[Task], tag: str) -> QuerySet[Task]:
    """Return those of a new release's tasks that have the tag, or refuse if the tag cannot hold them out."""
    tagged = Filter(tag=tag).narrow(approved)
    if not tagged.exists():  # A slip in the tag would publish what was meant to stay.
        raise UserError(f"None of these approved tasks has the tag “{tag}”, so nothing would be held out.")
    new = tagged.exclude(is_held_out())
    if published := list(new.filter(is_published()).order_by("key")[: holdout.NAMED + 1]):
        raise UserError(
            f"{holdout.why_too_late(published)} A task that has been published cannot be held out, so the tag “{tag}” "
            "cannot be used. Hold out the others in the task list, and give no tag."
        )
    earlier = releases_with_public(Task.objects.filter(with_kin(new.values("pk"))))
    if release := earlier.filter(project__in=approved.values("project")).exclude(built_at=None).first():
        public = ReleasedTask.objects.filter(split__release=release, split__name=Split.PUBLIC).values("revision__task")
        raise UserError(
            f"Public in release {release.version}, which has not left the site yet: "
            f"{holdout.listed(new.filter(with_kin(public)).values_list('key', flat=True))}. To hold that out, first "
            "delete that release. Or hold it out in the task list, which keeps that release's public files here."
        )
    return tagged


@transaction.atomic
def build_again(*, actor: Actor, release: Release, send: bool = True) -> Job:
    """Queue another build: after a failure, or to show that a ready release still gives the same bytes."""
    require(actor, release.project, "manage")
    Release.objects.select_for_update().get(pk=release.pk)
    release.refresh_from_db()
    if release.job and release.job.finished_at is None:
        return release.job
    return _queue_build(actor, release, send)


@transaction.atomic
def delete_release(*, actor: Actor, release: Release) -> None:
    require(actor, release.project, "manage")
    release = Release.objects.select_for_update().get(pk=release.pk)
    if release.job and release.job.finished_at is None:
        raise UserError(f"The release {release.version} is being built. Wait until that ends.")
    pushes = Push.objects.filter(split__release=release)
    if pushes.filter(job__finished_at=None).exists():
        raise UserError(f"The release {release.version} is being pushed. Cancel that first.")
    if lasting_pushes(release).exists():
        raise UserError(f"Some or all of {release.version} has been sent to Hugging Face, so its record stays.")
    if later := release.project.releases.filter(previous=release).first():
        raise UserError(f"The release {later.version} lists its changes since this one, so this one stays.")
    audit.record(actor=actor, project=release.project, action="release.deleted", subject=release.version)
    pushes.delete()
    release.delete()


def files_of(*, actor: Actor, release: Release, split: str, unscreened: bool = False) -> dict[str, str]:
    """Return each path's blob. The tasks of a public split count as published from here on."""
    found = ready_split(actor, release, split, unscreened=unscreened)
    files = built_of(found).files
    publications.record(found, Publication.DOWNLOAD)
    note_readers(actor, found.tasks.values_list("revision__task", flat=True))
    details = {"split": split}
    if places := unscreened_places(files):
        details["acknowledged_unscreened_fields"] = places
    audit.record(actor=actor, project=release.project, action="release.downloaded", subject=release.version, **details)
    return files


def download(*, actor: Actor, release: Release, split: str, unscreened: bool = False) -> IO[bytes]:
    """Zip a split's files into a temporary file."""
    files = files_of(actor=actor, release=release, split=split, unscreened=unscreened)
    return zip_of((path, blobs.get(digest)) for path, digest in files.items())


def _freeze(release: Release, tasks: QuerySet[Task]) -> int:
    approvals = Count("reviews", filter=Q(reviews__lapsed_because=""))
    approved = current_submissions(tasks, State.APPROVED).annotate(approvals=approvals)
    rows = list(approved.values_list("revision__task", "revision", "approvals", "solve"))
    if not rows:
        raise UserError("No approved task matches. Only approved tasks can be released.")
    require_no_open_errors(current_submissions(tasks, State.APPROVED))
    gather_all_requests()
    if release.hold_out_tag:
        tagged = to_hold_out(tasks.filter(pk__in=approved.values("revision__task")), release.hold_out_tag)
        holdout.hold_all(release.created_by, release.project, tagged, release=release.version)
    held_out = set(tasks.filter(is_held_out()).values_list("pk", flat=True))
    for name in Split:
        if own := [row[1:] for row in rows if (row[0] in held_out) == (name == Split.HELD_OUT)]:
            split = release.splits.create(name=name)
            ReleasedTask.objects.bulk_create(
                ReleasedTask(split=split, revision_id=revision, approvals=approvals, solved_blind=solve is not None)
                for revision, approvals, solve in own
            )
    return len(rows)


def _queue_build(actor: Actor, release: Release, send: bool) -> Job:
    job = enqueue(project=release.project, kind=BUILD, payload={"release": release.pk}, actor=actor, send=send)
    release.job = job
    release.save(update_fields=["job"])
    return job
