"""The dialogs in which a task moves to another version, and the page of a world's versions."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from authoring.data.versions import services
from authoring.data.versions.outlook import outlook_of
from authoring.data.versions.planning import plan_seed_move
from authoring.data.views.address import PLACE, draft_of, grid_url, kept
from authoring.task_page.page import TaskPage, task_form
from core.access import allows, current_user, get_project
from goldsmith_runtime.errors import UserError
from worlds.editor import services as editor
from worlds.editor.views.page import WorldPage, world_view
from worlds.services import current_world, find_seed


@task_form
def move_seed(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        services.move_to_seed(draft=draft_of(page), number=page.number("number", 0), accept_differences=True)
        return page.saved(grid_url(page, PLACE))
    latest = find_seed(page.project, page.use.world, page.use.seed or "")
    if latest is None:
        raise UserError("The project does not have this task’s seed.")
    planned = plan_seed_move(page.task, page.use.world, latest.digest)
    context = {"latest": latest, "renamed": planned.renamed, "outlook": outlook_of(planned)}
    return page.part("authoring/data/versions/move.html", context | {"query": kept(page, PLACE)})


@task_form
def move_world(page: TaskPage) -> HttpResponse:
    target = page.request.GET.get("to", page.use.world)
    if page.request.method == "POST":
        shown = page.request.POST.get("shown", "")
        services.move_to_world(draft=draft_of(page), target=target, accept_differences=True, shown=shown)
        return page.saved(page.url("task-data", world=target))
    planned = services.plan_world_move(page.task, page.use.world, target)
    context = {
        "target": current_world(target, page.project),
        "shown": planned.after.task.digest(),
        "renamed": planned.renamed,
        "outlook": outlook_of(planned),
        "query": kept(page, ("world",)),
    }
    return page.part("authoring/data/versions/move_world.html", context)


@require_POST
def check(request: HttpRequest, slug: str, world: str) -> HttpResponse:
    """Try a world's tasks on its latest version. A bundled world has one too, once an upgrade has changed it."""
    user = current_user(request)
    job = services.check_world(actor=user, project=get_project(user, slug), world=world)
    return render(request, "authoring/data/versions/check.html", {"job": job})


@require_GET
@world_view
def versions(page: WorldPage) -> HttpResponse:
    original = page.project.worlds.filter(name=page.own.copy_of).first()
    return page.show(
        "versions",
        "versions",
        versions=page.own.versions.select_related("created_by"),
        behind=len(services.tasks_behind(page.user, page.project, page.own.name)),
        can_write=allows(page.user, page.project, "write"),
        can_manage=allows(page.user, page.project, "manage"),
        original=original and editor.draft_of(original),
        check_now="check" in page.request.GET,
    )
