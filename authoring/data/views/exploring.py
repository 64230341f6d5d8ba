"""Other ways to look at the data: filters, the task's changes, the diagram and the SQL console."""

from django.http import HttpResponse

from authoring.data import services
from authoring.data.changes import seed_changes
from authoring.data.diagram import draw
from authoring.data.sandboxed.console import run_query
from authoring.data.sandboxed.layout import STATUS_NAMES
from authoring.data.views.address import column_of, draft_of, grid_url, kept, moment_of, show_tab, table_of
from authoring.task_page.page import TaskPage, task_action, task_view
from authoring.task_page.pickers import picker_for
from authoring.verifiers.completions import completions
from goldsmith_runtime.engine.definition import Column
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.values import sql_name
from worlds.inputs.fields import argument_for, as_text, build_field, read_field, typed_text
from worlds.inputs.typed_values import as_compared


@task_view
def add_filter(page: TaskPage) -> HttpResponse:
    query, table = page.request.GET, table_of(page)
    columns = sorted(
        (column for column in table.columns.values() if not column.secret), key=lambda column: column.label
    )
    likely = next((name for name in STATUS_NAMES if name in table.columns), table.title[0])
    column = column_of(table, query.get("column") or likely)
    argument = argument_for(column, required=False)
    if operator := query.get("operator"):
        value = None if operator.endswith("empty") else read_field(argument, "value", query, page.spec.clock)
        if value is None and not operator.endswith("empty"):
            raise UserError(f"Give a value to compare {column.label} with.")
        value = as_compared(column, typed_text(query, "value"), value)
        where = [*query.getlist("where"), f"{column.name}:{operator}:{as_text(value)}"]
        return page.saved(grid_url(page, where=where, page=None, row=None))
    field = build_field(argument, "value", None, picker_for(page, {}, upto=moment_of(page).upto or 0))
    context = {"table": table, "columns": columns, "column": column, "operators": _operators(column), "field": field}
    return page.part("authoring/data/filter.html", context | {"query": kept(page)})


@task_view
def changes(page: TaskPage) -> HttpResponse:
    number = max(page.number("page", 1), 1)
    context = {"changes": seed_changes(moment_of(page).case, page.use.world, number), "number": number}
    return show_tab(page, "changes", "authoring/data/changes.html", context)


@task_action
def revert(page: TaskPage) -> HttpResponse:
    given = page.request.POST
    if "all" in given:
        services.revert_all(draft=draft_of(page))
    else:
        table, key, column = given.get("table", ""), given.get("key", ""), given.get("column") or None
        services.revert(draft=draft_of(page), table=table, key=key, column=column)
    if page.request.GET.get("then") == "grid":
        return page.saved(grid_url(page))
    return page.saved(f"{page.url('task-data-changes')}?{kept(page).urlencode()}")


@task_view
def diagram(page: TaskPage) -> HttpResponse:
    table = table_of(page)
    return show_tab(
        page, "diagram", "authoring/data/diagram.html", {"table": table, "diagram": draw(page.world, table)}
    )


@task_view
def console(page: TaskPage) -> HttpResponse:
    table = table_of(page)
    sql = page.request.GET.get("sql", f"SELECT * FROM {sql_name(table.name)} LIMIT 20").replace("\r\n", "\n").strip()
    outcome = run_query(moment_of(page), sql)
    context = {"sql": sql, "outcome": outcome, "completions": completions(page.world)}
    return show_tab(page, "console", "authoring/data/console.html", context)


def _operators(column: Column) -> dict[str, str]:
    same = {"is": "is", "is_not": "is not"}
    if column.choices or column.references or column.type == "boolean":
        found = same
    elif column.type == "instant":
        found = {"above": "is after", "below": "is before"} | same
    elif column.type == "text":
        found = {"contains": "contains"} | same
    else:
        found = {"above": "is above", "below": "is below"} | same
    return found if column.required else found | {"is_empty": "is empty", "is_not_empty": "is not empty"}
