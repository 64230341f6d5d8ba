"""Finds rows by name for reference fields."""

from collections.abc import Callable

from django.http import Http404, HttpResponse, JsonResponse, QueryDict

from authoring.workbench.fields import Picker, as_text
from authoring.workbench.lookups import search_rows
from authoring.workbench.page import TaskPage, task_view
from verification.judging.english import Titles
from worlds.engine import sandbox
from worlds.engine.definition import Row, World


def picker_for(page: TaskPage, titles: Titles, *, upto: int = 0, world: str | None = None) -> Picker:
    """Searches the world as it is after `upto` gold steps."""
    return Picker(page.url("task-pick", world=world or page.use.world, upto=upto), titles)


@task_view
def pick(page: TaskPage) -> HttpResponse:
    def search(table: str, text: str) -> list[tuple[Row, str, str]]:
        return sandbox.run(search_rows, page.case, page.use.world, page.number("upto", 0), table, text)

    return options_for(page.world, page.request.GET, search)


def options_for(
    world: World, query: QueryDict, search: Callable[[str, str], list[tuple[Row, str, str]]]
) -> HttpResponse:
    """Each option's value is that of `column`, or with no column the row's title."""
    table = world.tables.get(query.get("table", ""))
    column = table.columns.get(query.get("column", "")) if table else None
    if table is None or ("column" in query and (column is None or column.secret)):
        raise Http404
    found = search(table.name, query.get("q", "")[:200])
    options: dict[str, dict[str, str]] = {}
    for row, title, hint in found:
        if column is None or row[column.name] is not None:
            value = as_text(row[column.name]) if column else title
            # Rows that share a value, such as two groups of one name, are one choice. The best match stands for it.
            options.setdefault(value, {"value": value, "text": title, "hint": hint})
    return JsonResponse({"options": list(options.values())})
