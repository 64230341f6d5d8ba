"""A large export from a page or the API is a job for a worker, and its zip is kept for a day."""

import os

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from pydantic import TypeAdapter

from authoring.models import State, Task
from authoring.selectors import visible_tasks
from core.access import Actor
from core.files.scratch import pieces_in
from core.jobs import enqueue
from core.jobs.progress import progress_of
from core.models import Job, Project
from goldsmith_runtime.errors import UserError
from publishing.exports import exporting
from publishing.exports.held_out_data import Secrets
from publishing.formats.writing.bundle import Summary
from publishing.formats.writing.zips import zip_file
from publishing.job_files import services as job_files

EXPORT = "export_tasks"
LARGE = 200  # tasks
_SUMMARY = TypeAdapter(Summary)


def is_large(tasks: QuerySet[Task], *, drafts: bool) -> bool:
    return (tasks if drafts else tasks.filter(state=State.APPROVED)).count() > LARGE


def start(
    *,
    actor: Actor,
    project: Project,
    tasks: QuerySet[Task],
    layout: str,
    drafts: bool,
    held_out: bool = False,
    with_zip: bool = True,
) -> Job:
    exporting.require_right(actor, project, held_out=held_out)
    payload = {
        "layout": exporting.layout_named(layout).name,
        "drafts": drafts,
        "held_out": held_out,
        "with_zip": with_zip,
        "tasks": list(tasks.values_list("pk", flat=True)),
    }
    return enqueue(project=project, kind=EXPORT, payload=payload, actor=actor)


def run(job: Job) -> dict[str, object]:
    chosen, progress = set(job.payload["tasks"]), progress_of(job)
    tasks = (task for task in exporting.one_by_one(visible_tasks(job.actor, job.project)) if task.pk in chosen)
    choices = {name: job.payload[name] for name in ("layout", "drafts", "held_out")}
    secrets = Secrets(job.project).digest()
    export = exporting.prepare_export(actor=job.actor, project=job.project, tasks=tasks, progress=progress, **choices)
    result: dict[str, object] = {"tasks": export.total, "secrets": secrets}
    if job.payload["with_zip"]:
        progress.begin("Making the zip", total=0)
        with zip_file(export.files) as archive:
            result |= {"zip": job_files.put(pieces_in(archive)), "bytes": archive.seek(0, os.SEEK_END)}
    return result | {"report": job_files.put([_SUMMARY.dump_json(export)])}


def summary_of(job: Job) -> Summary:
    if job.state != Job.State.DONE or job.result is None:
        raise UserError(job.error or "The export has not finished yet.")
    summary = _SUMMARY.validate_json(b"".join(job_files.read(job.result["report"])))
    if job.actor:
        exporting.require_not_solving(job.actor, job.project, summary)
    return summary


def download(job: Job, name: str | None = None) -> StreamingHttpResponse:
    """Stream a finished export's zip. The caller must check that the job belongs to the person who asks."""
    summary, layout = summary_of(job), job.payload["layout"]
    if not job.result or "zip" not in job.result:
        raise UserError("That was only a preview, and has no zip.")
    exporting.require_right(job.actor, job.project, held_out=bool(summary.held_out))
    exporting.require_none_held_since(job.project, summary, job.result["secrets"])
    content = job_files.read(job.result["zip"])
    exporting.record_export(actor=job.actor, project=job.project, layout=layout, export=summary)
    name = name or exporting.zip_name(job.project, layout, summary)
    saved_as = content_disposition_header(as_attachment=True, filename=name)
    headers = {"Content-Disposition": saved_as, "Content-Length": job.result["bytes"]}
    return StreamingHttpResponse(content, "application/zip", headers=headers)
