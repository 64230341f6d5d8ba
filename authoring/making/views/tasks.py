"""The dialog in which a task moves to another version of its world. It opens from the Data section."""

from django.http import HttpResponse

from authoring.data.views.address import draft_of, kept
from authoring.making import moving
from authoring.seeds.outlook import outlook_of
from authoring.workbench.page import TaskPage, task_view
from core.access import require
from worlds.services import current_world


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
    return page.part("making/move.html", context)
