"""The dialog in which a task moves to another version of its world. It opens from the Data section."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST

from authoring.data.versions import services as moving
from authoring.data.versions.outlook import outlook_of
from authoring.data.views.address import draft_of, kept
from authoring.task_page.page import TaskPage, task_view
from core.access import allows, current_user, get_project, require
from worlds.editor import services
from worlds.editor.views.page import WorldPage, world_view
from worlds.services import current_world, world_names


@task_view
def move(page: TaskPage) -> HttpResponse:
    require(page.user, page.project, "write")
    target = page.request.GET.get("to", page.use.world)
    if page.request.method == "POST":
        shown = page.request.POST.get("shown", "")
        moving.move_task(draft=draft_of(page), target=target, accept_differences=True, shown=shown)
        return page.saved(page.url("task-data", world=target))
    planned = moving.plan_world_move(page.task, page.use.world, target)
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
    """Also for a bundled world, which an upgrade may have changed."""
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "write")
    if world not in world_names(project):
        raise Http404
    return render(
        request,
        "authoring/data/versions/check.html",
        {"job": moving.check_world(actor=user, project=project, world=world)},
    )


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
