"""Adding and removing a world, from the Data section, and appending a task, from the More menu."""

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect

from authoring.filters import Filter
from authoring.several_worlds import services
from authoring.task_page.page import TaskPage, task_view
from core.access import require
from goldsmith_runtime.errors import UserError
from worlds.forms.fields import typed_text
from worlds.forms.row_search import OPTIONS_SHOWN
from worlds.services import outlines_of, seeds_of


@task_view
def add_world(page: TaskPage) -> HttpResponse:
    require(page.user, page.project, "write")
    if page.request.method == "POST":
        world, _, seed = typed_text(page.request.POST, "seed").partition("/")
        services.add_world(actor=page.user, task=page.task, version=page.version, world=world, seed=seed)
        return page.saved(page.url("task-data", world=world))
    taken = {use.world for use in page.spec.worlds}
    offered = [
        (world, seeds)
        for name, world in outlines_of(page.project).items()
        if name not in taken and (seeds := seeds_of(page.project, name))
    ]
    return page.part("authoring/several_worlds/add_world.html", {"offered": offered})


@require_POST
@task_view
def remove_world(page: TaskPage) -> HttpResponse:
    services.remove_world(actor=page.user, task=page.task, version=page.version, world=page.use.world)
    return page.saved(page.url("task-data"))


@task_view
def append(page: TaskPage) -> HttpResponse:
    require(page.user, page.project, "write")
    if page.request.method != "POST":
        return page.section("gold", "authoring/several_worlds/append.html", {"following": None})
    if not (other := page.number("other", 0)):
        raise UserError("Choose the task to append.")
    services.append_task(actor=page.user, task=page.task, version=page.version, other=other)
    messages.success(page.request, "Appended. Now reword the request and the reply, so that each reads as one.")
    return HttpResponseClientRedirect(page.url("task-gold"))


@require_GET
@task_view
def other_tasks(page: TaskPage) -> HttpResponse:
    found = Filter(q=typed_text(page.request.GET, "q")[:200]).tasks(page.user, page.project).exclude(pk=page.task.pk)
    listed = found.values_list("pk", "title", "step_count")[:OPTIONS_SHOWN]
    options = [{"value": str(pk), "text": title, "hint": f"Steps: {steps}"} for pk, title, steps in listed]
    return JsonResponse({"options": options})
