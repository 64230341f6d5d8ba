"""The Export page, the page of a large export's job, and the downloads of trials and of worlds."""

import io
from collections import defaultdict

from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from authoring.held_out.selectors import is_held_out
from authoring.models import Label, State, Task
from authoring.selectors import visible_tasks
from core.access import allows, current_user, get_project
from core.models import Job, Project
from goldsmith_runtime.errors import UserError
from programme.task_list.filters import Filter, chosen_in
from programme.upgrades.findings import count_with_open_errors
from publishing import page_parts
from publishing.exports import jobs as export_jobs
from publishing.exports import trial_dataset, world_archive
from publishing.exports.exporting import one_by_one, prepare_export, record_export, zip_name
from publishing.formats.layouts import LAYOUTS
from publishing.formats.writing.bundle import Bundle, Summary
from publishing.formats.writing.zips import zip_file
from worlds.editor.views.page import WorldPage, world_view


@require_GET
def export_page(request: HttpRequest, slug: str) -> HttpResponse:
    project = get_project(current_user(request), slug)
    return render(request, "publishing/exports/export.html", _export_form(request, project, request.GET))


@require_GET
def export_losses(request: HttpRequest, slug: str) -> HttpResponse:
    """Show what an export would lose. A small one is written and discarded, so the page cannot differ from it."""
    project = get_project(current_user(request), slug)
    tasks = _tasks(request, project, request.GET)
    if export_jobs.is_large(tasks, drafts="drafts" in request.GET):
        return render(request, "publishing/exports/losses.html", {"is_large": True})
    try:
        export = _prepare(request, project, request.GET)
    except UserError as error:
        return render(request, "publishing/exports/losses.html", {"refusal": str(error)})
    return render(request, "publishing/exports/losses.html", _losses(request, project, export))


@require_POST
def download(request: HttpRequest, slug: str) -> HttpResponseBase:
    user, choices = current_user(request), request.POST
    project = get_project(user, slug)
    tasks, layout, drafts = _tasks(request, project, choices), choices.get("layout", ""), "drafts" in choices
    try:
        if choices.get("task") and tasks.count() < len(set(choices.getlist("task"))):
            raise UserError(
                "A chosen task was archived, or hidden from you, after this page opened. Download again for the rest."
            )
        if export_jobs.is_large(tasks, drafts=drafts):
            job = export_jobs.start(
                actor=user, project=project, tasks=tasks, layout=layout, drafts=drafts, held_out="held_out" in choices
            )
            return redirect("export-job", slug, job.pk)
        export = _prepare(request, project, choices)
    except UserError as error:  # Download was pressed before the page's own check had answered.
        context = _export_form(request, project, choices) | {"refusal": str(error)}
        return render(request, "publishing/exports/export.html", context, status=422)
    record_export(actor=user, project=project, layout=layout, export=export)
    return FileResponse(zip_file(export.files), as_attachment=True, filename=zip_name(project, layout, export))


@require_http_methods(["GET", "POST"])
def export_job(request: HttpRequest, slug: str, job: int) -> HttpResponseBase:
    user = current_user(request)
    project = get_project(user, slug)
    found = page_parts.own_job(user, project, export_jobs.EXPORT, job)
    if request.method == "POST":
        return export_jobs.download(found)
    if request.headers.get("HX-Request"):
        return page_parts.progress_part(request, found)
    context = {"project": project, "job": found, "layout": LAYOUTS[found.payload["layout"]], "refusal": found.error}
    if found.state == Job.State.DONE:
        context |= _losses(request, project, export_jobs.summary_of(found))
    return render(request, "publishing/exports/export_job.html", context)


@require_POST
def download_trials(request: HttpRequest, slug: str) -> FileResponse:
    user = current_user(request)
    content = trial_dataset.download(actor=user, project=get_project(user, slug), held_out="held_out" in request.POST)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"{slug}-trials.zip")


@require_GET
@world_view
def download_world(page: WorldPage) -> FileResponse:
    content = io.BytesIO(world_archive.export_world(actor=page.user, world=page.own))
    return FileResponse(content, as_attachment=True, filename=f"{page.own.name}.world.zip")


def _export_form(request: HttpRequest, project: Project, choices: QueryDict) -> dict[str, object]:
    tasks = _tasks(request, project, choices)
    approved = tasks.filter(state=State.APPROVED)
    count, approved_count = tasks.count(), approved.count()
    with_drafts = "drafts" in choices or not approved_count
    worlds = _worlds_of(tasks if with_drafts else approved)
    suited = (layout for layout in LAYOUTS.values() if all(map(layout.suits, worlds)))
    named = list(tasks.values_list("pk", flat=True)) if choices.get("task") else []
    jobs = page_parts.recent_jobs(current_user(request), project, export_jobs.EXPORT)
    return {
        "project": project,
        "only": tasks.first() if choices.get("task") and count == 1 else None,
        "selection": [*Filter.read(choices).given.items(), *(("task", pk) for pk in named)],
        "approved": approved_count,
        "with_errors": count_with_open_errors(approved),
        "drafts": count - approved_count,
        "with_drafts": with_drafts,
        "held_out": tasks.filter(is_held_out()).count(),
        "with_held_out": "held_out" in choices,
        "manages": allows(current_user(request), project, "manage"),
        "layouts": LAYOUTS.values(),
        "chosen": LAYOUTS.get(choices.get("layout", "")) or next(suited),
        "recent": [
            (job, "export-job", LAYOUTS[job.payload["layout"]].title) for job in jobs if job.payload["with_zip"]
        ],
    }


def _worlds_of(tasks: QuerySet[Task]) -> list[list[str]]:
    worlds = defaultdict(list)
    labels = Label.objects.filter(task__in=tasks.values("pk"), kind=Label.Kind.WORLD)
    for task, world in labels.values_list("task", "value"):
        worlds[task].append(world)
    return list(worlds.values())


def _prepare(request: HttpRequest, project: Project, choices: QueryDict) -> Bundle:
    return prepare_export(
        actor=current_user(request),
        project=project,
        tasks=one_by_one(_tasks(request, project, choices)),
        layout=choices.get("layout", ""),
        drafts="drafts" in choices,
        held_out="held_out" in choices,
    )


def _tasks(request: HttpRequest, project: Project, choices: QueryDict) -> QuerySet[Task]:
    return chosen_in(choices, visible_tasks(current_user(request), project))


def _losses(request: HttpRequest, project: Project, export: Summary) -> dict[str, object]:
    user = current_user(request)
    losses = {
        heading: page_parts.with_tasks(user, project, notes, export.parents) for heading, notes in export.losses.items()
    }
    return {"export": export, "losses": losses}
