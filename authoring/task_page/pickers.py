"""Finds rows by name for reference fields."""

from django.http import HttpResponse

from authoring.task_page.lookups import search_rows
from authoring.task_page.page import TaskPage, task_view
from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.english import Titles
from worlds.inputs.fields import Picker
from worlds.inputs.pickers import options_for


def picker_for(page: TaskPage, titles: Titles, *, upto: int = 0, world: str | None = None) -> Picker:
    """Make a picker that searches the world as it is after `upto` gold steps."""
    return Picker(page.url("task-pick", world=world or page.use.world, upto=upto), titles)


@task_view
def pick(page: TaskPage) -> HttpResponse:
    def search(table: str, text: str) -> list[tuple[Row, str, str]]:
        return search_rows(page.case, page.use.world, page.number("upto", 0), table, text)

    return options_for(page.world, page.request.GET, search)
