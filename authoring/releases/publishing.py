"""Pushing a release to Hugging Face, and importing a dataset from there."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import transaction

from authoring.formats.files import InputFile
from authoring.models import Push, Release, Split
from authoring.releases import tokens
from authoring.releases.selectors import built_of, ready_split
from authoring.transfer.importing import import_files
from authoring.transfer.results import ImportResult
from core import audit, blobs
from core.access import Actor, allows, require
from core.errors import UserError
from core.jobs import enqueue, report_progress
from core.models import Job, Project

PUSH = "push_release"
_PART = r"\w([\w.-]{0,94}\w)?"
_NAME = re.compile(rf"(?!.*(--|\.\.)){_PART}/{_PART}(?<!\.git)", re.ASCII)


@transaction.atomic
def push(
    *, actor: Actor, release: Release, dataset: str, split: str = Split.PUBLIC, private: bool = True, send: bool = True
) -> Push:
    """Queues the job. Without `send` the caller runs it."""
    require(actor, release.project, "manage")
    chosen, dataset = ready_split(actor, release, split), _dataset_name(dataset)
    if split == Split.HELD_OUT and not private:
        raise UserError("The held-out split goes only to a private dataset.")
    if tokens.token_source(release.project) is None:
        raise UserError(f"There is no Hugging Face token. Enter one on the release's page, or set {tokens.VARIABLE}.")
    Project.objects.select_for_update(no_key=True).get(pk=release.project_id)
    earlier = Push.objects.filter(dataset__iexact=dataset)
    # A failed push counts too, since it may have got as far as its commit.
    if earlier.exclude(split__name=split).exists():
        raise UserError(
            f"{dataset} has been used for the other split. A dataset keeps its history, so give each split its own."
        )
    if running := earlier.filter(split=chosen, private=private, job__finished_at=None).first():
        return running
    job = enqueue(project=release.project, kind=PUSH, payload={}, actor=actor, send=send)
    return chosen.pushes.create(dataset=dataset, private=private, job=job)


def run_push(job: Job) -> dict[str, Any]:
    from authoring.releases.hub import Dataset

    order = Push.objects.get(job=job)
    version, built = order.split.release.version, built_of(order.split)
    report_progress(job, 0, 0, f"Sending {len(built.files):,} files")
    dataset = Dataset(order.dataset, tokens.token_of(job.project))
    files = {path: blobs.path(digest) for path, digest in built.files.items()}
    commit = dataset.publish(files, version, private=order.private)
    return {"url": f"{dataset.url}/tree/{version}", "commit": commit}


def record_push(job: Job) -> None:
    order = Push.objects.get(job=job)
    version = order.split.release.version
    details = {"dataset": order.dataset, "split": order.split.name, "private": order.private}
    audit.record(actor=job.actor, project=job.project, action="release.pushed", subject=version, **details)


def import_dataset(
    *, actor: Actor, project: Project, dataset: str, revision: str | None = None, **choices: Any
) -> ImportResult:
    """`choices` are those of `import_files`."""
    with dataset_files(actor=actor, project=project, dataset=dataset, revision=revision) as files:
        return import_files(actor=actor, project=project, files=files, **choices)


@contextmanager
def dataset_files(*, actor: Actor, project: Project, dataset: str, revision: str | None) -> Iterator[list[InputFile]]:
    """The token is used for leads only, or an author could read the held-out split with it."""
    from authoring.releases.hub import Dataset

    require(actor, project, "write")
    source = Dataset(_dataset_name(dataset), tokens.token_of(project) if allows(actor, project, "manage") else None)
    with tempfile.TemporaryDirectory(prefix="goldsmith-hub-") as scratch:
        yield source.files((revision or "").strip() or None, Path(scratch))


def _dataset_name(text: str) -> str:
    """People also paste the dataset's address. Only its name is taken from that."""
    name = text.strip().removeprefix(f"{tokens.endpoint()}/datasets/").removesuffix("/")
    if not _NAME.fullmatch(name):
        raise UserError("Name the dataset with its owner, such as acme/helpdesk-tasks.")
    return name
