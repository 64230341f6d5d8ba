"""Approved tasks and releases of them."""

import gzip
import io
import json
import zipfile

import pyarrow.parquet

from authoring.drafts import services as drafts
from authoring.drafts import states
from authoring.models import Review, Submission
from core import blobs
from core.jobs.running import run_job
from core.models import Job
from goldsmith_runtime.version import grader_version
from publishing.models import Release
from publishing.releases import pushing, services
from tests.authoring.desk import REQUEST
from tests.programme.programme import WORLD, now, written

NAME = "acme/tasks"


def approve(reviewer, task, comment=""):
    """With no validation, so that a test can also release a task that would not pass it."""
    submission = Submission.objects.create(revision=drafts.freeze(now(task)), accepted=True, grader=grader_version())
    Review.objects.create(submission=submission, reviewer=reviewer, decision="approved", comment=comment)
    states.settle_one(task)
    return now(task)


def approved(author, reviewer, project, key="handover", **fields):
    return approve(reviewer, distinct(author, project, key, **fields))


def distinct(author, project, key, **fields):
    """With a request of its own, since tasks that have the same one are held out together."""
    return written(author, project, key, **{"request": f"{REQUEST} Reference {key}.", **fields})


def with_description(text, incident="INC_001", **world):
    return [{**WORLD, "changes": {"incident": {incident: {"set": {"description": text}}}}, **world}]


def released(project, version="1.0", **choices):
    release = services.create_release(actor=None, project=project, version=version, licence="cc-by-4.0", **choices)
    run_job(release.job_id)
    return Release.objects.get(pk=release.pk)


def files_of(release, split="public"):
    assert release.state == "ready", release.job.error
    return {path: blobs.get(one) for path, one in services.files_of(actor=None, release=release, split=split).items()}


def readable(path, content):
    """All that a file says, its name included, with every packing undone."""
    if path.endswith(".parquet"):
        content += json.dumps(pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()).encode()
    elif path.endswith(".gz"):
        content = gzip.decompress(content)
    elif path.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    return path + content.decode(errors="ignore")


def holding(files, text):
    return [path for path, content in files.items() if text in readable(path, content)]


def pushed(release, dataset=NAME, **choices):
    job = pushing.push(actor=None, release=release, dataset=dataset, **choices).job
    run_job(job.pk)
    return Job.objects.get(pk=job.pk)


def on_hub(hub, revision="main"):
    return {path: content for path, content in hub.repos[NAME].files(revision).items() if path != ".gitattributes"}
