"""Answers the search in a field that refers to a row."""

from collections.abc import Callable

from django.http import Http404, HttpResponse, JsonResponse, QueryDict

from goldsmith_runtime.engine.definition import Row, World
from worlds.inputs.fields import as_text


def options_for(
    world: World, query: QueryDict, search: Callable[[str, str], list[tuple[Row, str, str]]]
) -> HttpResponse:
    """Answer a search with the rows found. An option's value is the queried column's, or else the row's title."""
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
