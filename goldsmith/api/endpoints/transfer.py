"""Moving files in and out. A worker does a large import or export, for which the plain calls wait."""

import json

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse, HttpResponseBase
from pydantic import Field

from authoring import selectors
from authoring.models import Task
from authoring.samples import sample_files
from core.jobs.in_process import wait_for
from core.models import Job, Project, User
from goldsmith.api.endpoints.programme import TaskName
from goldsmith.api.reading import Uploads
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Given, Id, JobStatus, Shown
from goldsmith_runtime.errors import UserError
from publishing.exports import exporting
from publishing.exports import jobs as export_jobs
from publishing.formats.layouts import LAYOUTS
from publishing.formats.reading.files import files_at
from publishing.formats.writing.bundle import Bundle, Summary
from publishing.formats.writing.zips import zip_file
from publishing.imports import importing
from publishing.imports import jobs as import_jobs
from publishing.imports.results import ImportedData, ImportResult
from publishing.imports.views import as_input_file
from publishing.page_parts import own_job


class ImportQuery(Given):
    world: str | None = Field(default=None, description="For files that do not say which world they are of.")
    encoding: str = Field(
        default="", examples=["cp1250"], description="Of text that is not Unicode. Else it is detected."
    )


class SampleSet(Given):
    name: str = Field(examples=["itsm"])


class TaskArrival(Shown):
    task: TaskName
    outcome: str
    notes: list[str]


class FileRemark(Shown):
    file: str
    note: str


class Imported(Shown):
    tasks: list[TaskArrival]
    data: list[ImportedData]
    file_notes: list[FileRemark]


class ExportChoice(Given):
    layout: str = Field(examples=list(LAYOUTS), description=f"One of {', '.join(LAYOUTS)}.")
    drafts: bool = Field(default=False, description="Also the tasks that are not approved.")
    held_out: bool = Field(default=False, description="Also the held-out tasks. Only a lead may ask.")
    tasks: list[Id] | None = Field(default=None, max_length=20_000, description="The default is all.")


class Loss(Shown):
    text: str
    tasks: list[str]


class ExportLosses(Shown):
    approved: int
    drafts: int
    kept_back: list[str] = Field(description="The tasks that are left out for being held out.")
    losses: dict[str, list[Loss]]


@endpoint(f"POST {PROJECT}imports/", "write", Imported)
def import_files(user: User, project: Project, query: ImportQuery, files: Uploads) -> HttpResponse:
    """Tasks, seeds and policies in any known format: all of them or, if one is broken, none."""
    order = import_jobs.Order(**query.model_dump())
    return imported(import_jobs.begin(actor=user, project=project, order=order, files=list(map(as_input_file, files))))


@endpoint(f"POST {PROJECT}imports/samples/", "write", Imported)
def import_samples(user: User, project: Project, body: SampleSet) -> ImportResult:
    return importing.import_files(actor=user, project=project, files=files_at(sample_files(body.name)))


@endpoint(f"POST {PROJECT}imports/jobs/", "write", JobStatus, status=202)
def start_import(user: User, project: Project, query: ImportQuery, files: Uploads) -> Job:
    """The same as an import, without waiting for it. Follow the job, and then read the import."""
    order = import_jobs.Order(**query.model_dump())
    return import_jobs.start(actor=user, project=project, order=order, files=list(map(as_input_file, files)))


@endpoint(f"GET {PROJECT}imports/jobs/<int:job>/", "view", Imported)
def read_import(user: User, project: Project, job: int) -> HttpResponse:
    """One of yours that has finished within the last day."""
    return imported(import_jobs.result_of(own_job(user, project, import_jobs.IMPORT, job)))


@endpoint(f"POST {PROJECT}exports/", "view", "application/zip")
def export_tasks(user: User, project: Project, body: ExportChoice) -> HttpResponseBase:
    export, name = _export(user, project, body, with_zip=True), f"{project.slug}.zip"
    if isinstance(export, Job):
        return export_jobs.download(export, name)
    exporting.record_export(actor=user, project=project, layout=body.layout, export=export)
    return FileResponse(zip_file(export.files), as_attachment=True, filename=name)


@endpoint(f"POST {PROJECT}exports/preview/", "view", ExportLosses)
def preview_export(user: User, project: Project, body: ExportChoice) -> Summary:
    """What the layout cannot hold."""
    export = _export(user, project, body, with_zip=False)
    return export_jobs.summary_of(export) if isinstance(export, Job) else export


@endpoint(f"POST {PROJECT}exports/jobs/", "view", JobStatus, status=202)
def start_export(user: User, project: Project, body: ExportChoice) -> Job:
    """The same as an export, without waiting for it. Follow the job, and then download the export."""
    tasks = _chosen(user, project, body)
    return export_jobs.start(actor=user, project=project, tasks=tasks, **body.model_dump(exclude={"tasks"}))


@endpoint(f"GET {PROJECT}exports/jobs/<int:job>/", "view", "application/zip")
def download_export(user: User, project: Project, job: int) -> HttpResponseBase:
    """One of yours that has finished within the last day."""
    return export_jobs.download(own_job(user, project, export_jobs.EXPORT, job))


def imported(begun: ImportResult | Job) -> HttpResponse:
    """Write an import's answer a task at a time, since 50,000 as models would take ten times the memory."""
    result = import_jobs.result_of(wait_for(begun)) if isinstance(begun, Job) else begun
    tasks = ",".join(TaskArrival.model_validate(line, from_attributes=True).model_dump_json() for line in result.tasks)
    data, file_notes = (json.dumps(list(map(vars, lines))) for lines in (result.data, result.file_notes))
    content = f'{{"tasks":[{tasks}],"data":{data},"file_notes":{file_notes}}}'
    return HttpResponse(content, "application/json", headers={"Cache-Control": "no-store"})


def _export(user: User, project: Project, body: ExportChoice, *, with_zip: bool) -> Bundle | Job:
    tasks, choices = _chosen(user, project, body), body.model_dump(exclude={"tasks"})
    if export_jobs.is_large(tasks, drafts=body.drafts):
        return wait_for(export_jobs.start(actor=user, project=project, tasks=tasks, with_zip=with_zip, **choices))
    return exporting.prepare_export(actor=user, project=project, tasks=exporting.one_by_one(tasks), **choices)


def _chosen(user: User, project: Project, body: ExportChoice) -> QuerySet[Task]:
    tasks = selectors.visible_tasks(user, project)
    if body.tasks is None:
        return tasks
    tasks = tasks.filter(pk__in=body.tasks)
    if unknown := set(body.tasks) - set(tasks.values_list("pk", flat=True)):
        if selectors.visible_tasks(user, project, archived=True).filter(pk=min(unknown)).exists():
            raise UserError(f"Task {min(unknown)} is archived. Restore it first, or leave it out.")
        raise UserError(f"The project has no task {min(unknown)}.")
    return tasks
