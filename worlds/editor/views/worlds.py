"""The list of worlds, starting one, and what is done to one as a whole."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from core.access import allows, current_user, get_project, require
from core.files.decoding import ENCODINGS
from core.models import Project
from goldsmith_runtime.engine.world_files import bundled_names, bundled_outline
from goldsmith_runtime.errors import UserError
from worlds.editor import services
from worlds.editor.sandboxed.questions import OpenQuestions
from worlds.editor.views.page import WorldPage, form_view, go_to, world_view
from worlds.inputs.fields import typed_text
from worlds.models import OwnWorld
from worlds.services import outlines_of
from worlds.spreadsheets.cells.dates import DATE_ORDERS
from worlds.spreadsheets.cells.numbers import DECIMAL_MARKS
from worlds.spreadsheets.sheets import MAX_FILE_BYTES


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
    return render(request, "worlds/editor/list.html", context)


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
                request, "worlds/editor/questions.html", {"questions": asked.questions, "answers": _answers(request)}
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
    return render(request, "worlds/editor/new.html", context)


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
