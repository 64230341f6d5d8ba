"""The Import page, and the page of a large import's job."""

from functools import partial

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from authoring.samples import sample_files, sample_sets
from core.access import current_user, get_project, require
from core.files.decoding import ENCODINGS
from core.files.scratch import pieces_in
from core.models import Job, Project, User
from goldsmith_runtime.errors import UserError
from publishing import page_parts
from publishing.formats.reading.files import InputFile, files_at
from publishing.imports import jobs as import_jobs
from publishing.imports.importing import import_files
from publishing.imports.results import ImportResult
from worlds.services import world_names


@require_http_methods(["GET", "POST"])
def import_page(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "write")
    if request.method == "GET":
        return _page(request, project, {})
    try:
        result = _begin(request, user, project)
    except UserError as error:
        return _page(request, project, {"refusal": str(error)}, status=422)
    if isinstance(result, Job):
        return redirect("import-job", slug, result.pk)
    return _page(request, project, _shown(user, project, result))


@require_GET
def import_job(request: HttpRequest, slug: str, job: int) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    found = page_parts.own_job(user, project, import_jobs.IMPORT, job)
    require(user, project, "write")
    if request.headers.get("HX-Request"):
        return page_parts.progress_part(request, found)
    if found.state != Job.State.DONE:
        return _page(request, project, {"job": found, "refusal": found.error})
    return _page(request, project, {"job": found, **_shown(user, project, import_jobs.result_of(found))})


def as_input_file(upload: "UploadedFile[bytes]") -> InputFile:
    assert upload.file
    return InputFile(upload.name or "upload", upload.size or 0, partial(pieces_in, upload.file))


def _begin(request: HttpRequest, user: User, project: Project) -> ImportResult | Job:
    form = request.POST
    if "samples" in form:
        return import_files(actor=user, project=project, files=files_at(sample_files(form["samples"])))
    order = import_jobs.Order(
        form.get("world") or None, form.get("encoding", ""), form.get("dataset"), form.get("revision")
    )
    files = [as_input_file(upload) for upload in request.FILES.getlist("files")]
    return import_jobs.begin(actor=user, project=project, order=order, files=files)


def _shown(user: User, project: Project, result: ImportResult) -> dict[str, object]:
    return {
        "result": result,
        "notes": page_parts.with_tasks(user, project, result.task_notes, {}),
        "joined": page_parts.named(user, project, [line.key for line in result.no_longer_waiting]),
    }


def _page(request: HttpRequest, project: Project, shown: dict[str, object], status: int = 200) -> HttpResponse:
    jobs = page_parts.recent_jobs(current_user(request), project, import_jobs.IMPORT)
    context = {
        "project": project,
        "worlds": world_names(project),
        "samples": sample_sets(),
        "encodings": ENCODINGS,
        "recent": [(job, "import-job", import_jobs.subject_of(job)) for job in jobs if job != shown.get("job")],
    }
    return render(request, "publishing/imports/import.html", context | shown, status=status)
