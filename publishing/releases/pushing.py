"""Pushing a release to Hugging Face, as a job that can be cancelled."""

from collections import defaultdict
from functools import cache

from django.db import transaction
from django.utils import timezone

from authoring.models import Split
from core import audit, blobs
from core.access import Actor, require
from core.jobs import enqueue, report_progress
from core.models import Job, Project
from core.outages import DiskFull
from goldsmith_runtime.errors import UserError
from publishing.hub import sending, tokens
from publishing.hub.datasets import dataset_name
from publishing.models import Push, Release, ReleaseSplit
from publishing.releases import publications
from publishing.releases.selectors import built_of, ready_split

PUSH = "push_release"
CANCELLED = "The push was cancelled. Pushing again goes on from where it stopped."


@transaction.atomic
def push(
    *, actor: Actor, release: Release, dataset: str, split: str = Split.PUBLIC, private: bool = True, send: bool = True
) -> Push:
    """Queue the job that pushes a split. Without `send` the caller runs the job."""
    require(actor, release.project, "manage")
    chosen, dataset = ready_split(actor, release, split), dataset_name(dataset)
    if split == Split.HELD_OUT and not private:
        raise UserError("The held-out split goes only to a private dataset.")
    publications.require_free(chosen)
    if tokens.token_source(release.project) is None:
        raise UserError(f"There is no Hugging Face token. Enter one on the release's page, or set {tokens.VARIABLE}.")
    Project.objects.select_for_update(no_key=True).get(pk=release.project_id)
    _require_one_split(dataset, split)
    if running := chosen.pushes.filter(dataset__iexact=dataset, private=private, job__finished_at=None).first():
        return running
    job = enqueue(project=release.project, kind=PUSH, payload={}, actor=actor, send=send)
    return chosen.pushes.create(dataset=dataset, private=private, job=job)


@transaction.atomic
def cancel(*, actor: Actor, release: Release, job: int | None = None) -> int:
    """End the release's unfinished pushes, or the one with this job, and count them. A worker stops within a second."""
    require(actor, release.project, "manage")
    pushes, count = Push.objects.filter(split__release=release), 0
    for found in pushes if job is None else pushes.filter(job=job):
        unfinished = Job.objects.filter(pk=found.job_id, finished_at=None)
        if unfinished.update(state=Job.State.FAILED, error=CANCELLED, finished_at=timezone.now()):
            pushes.filter(pk=found.pk).update(cancelled=True)
            details = {"subject": release.version, "dataset": found.dataset}
            audit.record(actor=actor, project=release.project, action="release.push_cancelled", **details)
            count += 1
    return count


def run_push(job: Job) -> dict[str, object]:
    found = Push.objects.get(job=job)
    # Checked again, since the push may have waited long, even through an upgrade.
    publications.require_free(ready_split(None, found.split.release, found.split.name))
    _require_one_split(found.dataset, found.split.name)
    means = f"job {job.pk}, attempt {job.attempts}"

    @cache
    def record_publication() -> None:
        """Mark the tasks as published before any file leaves, so that the record stands if the worker dies."""
        publications.record(found.split, means)
        Push.objects.filter(pk=found.pk).update(may_have_sent=True)

    def check() -> None:
        if not Job.objects.filter(pk=job.pk, attempts=job.attempts, finished_at=None).exists():
            raise UserError(CANCELLED)

    def before(step: sending.Step) -> None:
        if step.sends:
            record_publication()
        report_progress(job, step.done, step.total, step.note)

    report_progress(job, 0, 0, f"Comparing with {found.dataset}")
    ending = sending.send(_order(found), check, before)
    if ending.sent:
        record_publication()  # also if every file was there already
        return ending.sent.model_dump()
    if not ending.may_have_sent:
        publications.take_back(means)
        # Back to what earlier attempts left, unless a later one has begun.
        Push.objects.filter(pk=found.pk, job__attempts=job.attempts).update(may_have_sent=found.may_have_sent)
    raise DiskFull if ending.is_disk_full else UserError(ending.refusal)


def _require_one_split(dataset: str, split: str) -> None:
    others = Push.objects.filter(dataset__iexact=dataset).exclude(split__name=split)
    if others.exclude(job__state=Job.State.FAILED, may_have_sent=False).exists():
        raise UserError(
            f"{dataset} has been used for the other split. A dataset keeps its history, so give each split its own."
        )


def _order(found: Push) -> sending.Order:
    release, earlier = found.split.release, defaultdict(set)
    on_disk = cache(blobs.path)
    splits = ReleaseSplit.objects.filter(release__project=release.project, name=found.split.name)
    for split in splits.filter(pushes__dataset__iexact=found.dataset).distinct():
        for path, digest in built_of(split).files.items():
            earlier[path].add(on_disk(digest))
    return sending.Order(
        endpoint=tokens.endpoint(),
        dataset=found.dataset,
        token=tokens.token_of(release.project),
        private=found.private,
        version=release.version,
        held_out=found.split.name == Split.HELD_OUT,
        files={path: on_disk(digest) for path, digest in built_of(found.split).files.items()},
        earlier=earlier,
        versions=list(release.project.releases.order_by("pk").values_list("version", flat=True)),
    )


def record_push(job: Job) -> None:
    order = Push.objects.get(job=job)
    version = order.split.release.version
    details = {"dataset": order.dataset, "split": order.split.name, "private": order.private}
    audit.record(actor=job.actor, project=job.project, action="release.pushed", subject=version, **details)
