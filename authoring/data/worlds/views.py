from django.http import HttpResponse

from authoring.data.worlds import edits
from authoring.task_page.page import TaskPage, task_action, task_form
from worlds.inputs.fields import typed_text
from worlds.services import outlines_of, seeds_of


@task_form
def add_world(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        world, _, seed = typed_text(page.request.POST, "seed").partition("/")
        edits.add_world(page.draft, world, seed)
        return page.saved(page.url("task-data", world=world))
    taken = {use.world for use in page.spec.worlds}
    offered = [
        (world, seeds)
        for name, world in outlines_of(page.project).items()
        if name not in taken and (seeds := seeds_of(page.project, name))
    ]
    return page.part("authoring/data/worlds/add_world.html", {"offered": offered})


@task_action
def remove_world(page: TaskPage) -> HttpResponse:
    edits.remove_world(page.draft, page.use.world)
    return page.saved(page.url("task-data"))
