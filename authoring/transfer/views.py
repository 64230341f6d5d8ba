import io
from functools import partial
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.http import FileResponse, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from authoring.formats.bundle import Bundle, zip_bytes
from authoring.formats.files import InputFile, files_at
from authoring.formats.layouts import LAYOUTS
from authoring.formats.notes import Note
from authoring.models import Label, State, Task
from authoring.overview.filters import Filter, chosen_in
from authoring.releases.publishing import import_dataset
from authoring.samples import sample_files, sample_sets
from authoring.selectors import visible_tasks
from authoring.transfer.exporting import prepare_export, record_export, variant_id
from authoring.transfer.importing import import_files
from authoring.workbench.page import TaskPage, task_view
from core.access import current_user, get_project, require
from core.errors import UserError
from core.models import Project
from worlds.services import world_names


@require_http_methods(["GET", "POST"])
def import_page(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "write")
    context: dict[str, Any] = {"project": project, "worlds": world_names(project), "samples": sample_sets()}
    if request.method == "POST":
        try:
            world = request.POST.get("world") or None
            if "dataset" in request.POST:
                source = {"dataset": request.POST["dataset"], "revision": request.POST.get("revision", "")}
                result = import_dataset(actor=user, project=project, **source)
            else:
                result = import_files(actor=user, project=project, files=_chosen_files(request), world=world)
        except UserError as error:
            return render(request, "transfer/import.html", {**context, "refusal": str(error)}, status=422)
        tasks = {line.task.key: line.task for line in result.tasks}
        context |= {"result": result, "notes": _with_tasks(result.task_notes, tasks)}
    return render(request, "transfer/import.html", context)


@task_view
def section(page: TaskPage) -> HttpResponse:
    return page.section("export", "transfer/section.html")


@require_GET
def export_page(request: HttpRequest, slug: str) -> HttpResponse:
    project = get_project(current_user(request), slug)
    return render(request, "transfer/export.html", _export_form(request, project, request.GET))


@require_GET
def export_losses(request: HttpRequest, slug: str) -> HttpResponse:
    """Writes the export and throws it away, so that what the page says cannot differ from what is downloaded."""
    project = get_project(current_user(request), slug)
    try:
        export = _prepare(request, project, request.GET)
    except UserError as error:
        return render(request, "transfer/losses.html", {"refusal": str(error)})
    chosen = _tasks(request, project, request.GET)
    tasks = {variant_id(task.spec, variant.name): task for task in chosen for variant in task.spec.variants}
    tasks |= {task.key: task for task in chosen}
    losses = {heading: _with_tasks(notes, tasks) for heading, notes in export.losses.items()}
    return render(request, "transfer/losses.html", {"export": export, "losses": losses})


@require_POST
def download(request: HttpRequest, slug: str) -> HttpResponse | FileResponse:
    user = current_user(request)
    project = get_project(user, slug)
    try:
        export = _prepare(request, project, request.POST)
    except UserError as error:  # Download was pressed before the page's own check had answered.
        context = _export_form(request, project, request.POST) | {"refusal": str(error)}
        return render(request, "transfer/export.html", context, status=422)
    layout = request.POST["layout"]
    record_export(actor=user, project=project, layout=layout, export=export)
    name = f"{project.slug}-{layout}{'-unreviewed' if export.drafts else ''}.zip"
    return FileResponse(io.BytesIO(zip_bytes(export.files)), as_attachment=True, filename=name)


def _export_form(request: HttpRequest, project: Project, choices: QueryDict) -> dict[str, Any]:
    tasks = _tasks(request, project, choices)
    approved = [task for task in tasks if task.state == State.APPROVED]
    with_drafts = "drafts" in choices or not approved
    worlds = _worlds_of(project, tasks if with_drafts else approved)
    suited = (layout for layout in LAYOUTS.values() if all(map(layout.suits, worlds)))
    return {
        "project": project,
        "only": tasks[0] if choices.get("task") and len(tasks) == 1 else None,
        "selection": [*Filter.read(choices).given.items(), *(("task", pk) for pk in choices.getlist("task"))],
        "approved": len(approved),
        "drafts": len(tasks) - len(approved),
        "with_drafts": with_drafts,
        "layouts": LAYOUTS.values(),
        "chosen": LAYOUTS.get(choices.get("layout", "")) or next(suited),
    }


def _worlds_of(project: Project, tasks: list[Task]) -> list[list[str]]:
    worlds: dict[int, list[str]] = {task.pk: [] for task in tasks}
    for task, world in Label.objects.filter(task__project=project, kind=Label.Kind.WORLD).values_list("task", "value"):
        if task in worlds:
            worlds[task].append(world)
    return list(worlds.values())


def _chosen_files(request: HttpRequest) -> list[InputFile]:
    if "samples" in request.POST:
        return list(files_at(sample_files(request.POST["samples"])))
    return [as_input_file(upload) for upload in request.FILES.getlist("files")]


def as_input_file(upload: "UploadedFile[bytes]") -> InputFile:
    return InputFile(upload.name or "upload", upload.size or 0, partial(_whole, upload))


def _prepare(request: HttpRequest, project: Project, choices: QueryDict) -> Bundle:
    return prepare_export(
        actor=current_user(request),
        project=project,
        tasks=_tasks(request, project, choices),
        layout=choices.get("layout", ""),
        drafts="drafts" in choices,
    )


def _tasks(request: HttpRequest, project: Project, choices: QueryDict) -> list[Task]:
    return list(chosen_in(choices, visible_tasks(current_user(request), project)))


def _with_tasks(notes: list[Note], tasks: dict[str, Task]) -> list[tuple[str, list[Task]]]:
    return [(note.text, list(dict.fromkeys(tasks[key] for key in note.tasks))) for note in notes]


def _whole(upload: IO[bytes]) -> bytes:
    upload.seek(0)
    return upload.read()
