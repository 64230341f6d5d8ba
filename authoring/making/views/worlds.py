"""The list of worlds, starting one, and what is done to one as a whole."""

import io

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from authoring.decoding import ENCODINGS
from authoring.making import archive, moving, services
from authoring.making.sandboxed.questions import OpenQuestions
from authoring.making.views.page import WorldPage, form_view, go_to, world_view
from authoring.spreadsheets.dates import DATE_ORDERS
from authoring.spreadsheets.numbers import DECIMAL_MARKS
from authoring.spreadsheets.sheets import MAX_FILE_BYTES
from authoring.workbench.fields import typed_text
from core.access import allows, current_user, get_project, require
from core.errors import UserError
from core.models import Project
from worlds.engine.loading import bundled_names, bundled_outline
from worlds.models import OwnWorld
from worlds.services import outlines_of, world_names


@require_GET
def worlds(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    context = {
        "project": project,
        "own": [
            (own, services.draft_of(own), own.versions.first(), services.is_published(own))
            for own in project.worlds.select_related("owner")
        ],
        "bundled": [bundled_outline(name) for name in bundled_names()],
        "can_write": allows(user, project, "write"),
        "can_manage": allows(user, project, "manage"),
    }
    return render(request, "making/list.html", context)


@form_view
def new_world(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "write")
    if request.method == "POST":
        try:
            made = _make(request, project)
        except OpenQuestions as asked:
            return render(
                request, "making/questions.html", {"questions": asked.questions, "answers": _answers(request)}
            )
        return go_to(request, reverse("world", args=[slug, made.name]), "The world is ready to look over.")
    can_manage = allows(user, project, "manage")
    context = {
        "project": project,
        "sources": outlines_of(project).values(),
        "start": "copy" if "copy" in request.GET or not can_manage else "file",
        "copy": request.GET.get("copy"),
        "can_manage": can_manage,
        "date_orders": [(order, order.replace("-", " ").capitalize()) for order in DATE_ORDERS],
        "encodings": ENCODINGS,
    }
    return render(request, "making/new.html", context)


def _make(request: HttpRequest, project: Project) -> OwnWorld:
    actor, given = current_user(request), request.POST
    title, start, upload = typed_text(given, "title"), given.get("start"), request.FILES.get("file")
    if start == "copy":
        return services.copy_world(actor=actor, project=project, title=title, source=given.get("source", ""))
    require(actor, project, "manage")
    if start == "sql":
        file, data = "The SQL", given.get("sql", "").encode(errors="replace")
    elif upload:
        file, data = upload.name or "The file", upload.read(MAX_FILE_BYTES + 1)
    else:
        raise UserError("Choose the file to start from.")
    answers = _answers(request)
    return services.create_world(actor=actor, project=project, title=title, file=file, data=data, answers=answers)


def _answers(request: HttpRequest) -> dict[str, str]:
    given = request.POST
    known = {"dates": DATE_ORDERS, "decimal": DECIMAL_MARKS, "encoding": ENCODINGS}
    answers = {name: given.get(name, "") for name, ways in known.items() if given.get(name) in ways}
    return answers | {name.removeprefix("answer."): given.get(name, "") for name in given if name.startswith("answer.")}


@require_POST
def check(request: HttpRequest, slug: str, world: str) -> HttpResponse:
    """Also for a bundled world, which an upgrade may have changed."""
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "write")
    if world not in world_names(project):
        raise Http404
    return render(request, "seeds/check.html", {"job": moving.check_world(actor=user, project=project, world=world)})


@require_GET
@world_view
def versions(page: WorldPage) -> HttpResponse:
    original = page.project.worlds.filter(name=page.own.copy_of).first()
    return page.show(
        "versions",
        "versions",
        versions=page.own.versions.select_related("created_by"),
        behind=len(moving.tasks_behind(page.user, page.project, page.own.name)),
        can_write=allows(page.user, page.project, "write"),
        can_manage=allows(page.user, page.project, "manage"),
        original=original and services.draft_of(original),
        check_now="check" in page.request.GET,
    )


@require_POST
@world_view
def publish(page: WorldPage) -> HttpResponse:
    version = services.publish(actor=page.user, world=page.own, edits=page.edits)
    return go_to(page.request, page.url("world-versions") + "?check", f"New tasks now get version {version.number}.")


@require_POST
@world_view
def adopt(page: WorldPage) -> HttpResponse:
    require(page.user, page.project, "manage")
    if "into" not in page.request.POST:
        services.adopt(actor=page.user, world=page.own, edits=page.edits)
        return page.saved("world-versions", said="It is now one of the project’s worlds.")
    original = services.adopt_into_original(actor=page.user, world=page.own, edits=page.edits)
    url = reverse("world", args=[page.project.slug, original.name])
    return go_to(page.request, url, "The copy’s changes are in this draft. Publish it when you are ready.")


@require_POST
@world_view
def delete(page: WorldPage) -> HttpResponse:
    services.delete_world(actor=page.user, world=page.own, edits=page.edits)
    return go_to(page.request, reverse("worlds", args=[page.project.slug]), "The world was deleted.")


@require_GET
@world_view
def download(page: WorldPage) -> FileResponse:
    content = io.BytesIO(archive.export_world(actor=page.user, world=page.own))
    return FileResponse(content, as_attachment=True, filename=f"{page.own.name}.world.zip")
