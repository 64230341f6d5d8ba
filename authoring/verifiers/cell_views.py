"""Views that set what is accepted in a cell of the gold's changes, and whether a write is required."""

from django.http import HttpResponse

from authoring.task_page.page import TaskPage, task_action, task_view, trying_view
from authoring.task_page.pickers import picker_for
from authoring.verifiers import cell_form, edits
from authoring.verifiers.conditions import read_conditions
from authoring.verifiers.context import condition_lines, demanded_cell, demanded_row, saved, table_named, titles_in
from authoring.verifiers.demand_display import place_of
from authoring.verifiers.sandboxed import matching_rows
from goldsmith_runtime.engine.definition import Column
from goldsmith_runtime.english import capitalised
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import describe_demand
from goldsmith_runtime.results import DemandedCell, DemandedRow
from goldsmith_runtime.task_file.spec import AnyRow, Condition, Facts, Prose
from worlds.inputs.values import show


@task_view
def cell(page: TaskPage) -> HttpResponse:
    row, demanded, column = _target(page)
    if page.request.method != "POST":
        return _form(page, row, demanded, column)
    demand = cell_form.read_demand(page.world, column, demanded, page.request.POST, page.spec.clock)
    if isinstance(demand, AnyRow) and not _takes_in_gold(page, column, demanded, demand):
        raise UserError("The gold's own choice does not meet these conditions, so the gold would be wrong.")
    edits.set_cell(page.draft, row, column, demand)
    return saved(page)


@trying_view
def accepted_rows(page: TaskPage) -> HttpResponse:
    _, demanded, column = _target(page)
    if column.references is None or page.request.POST.get("kind") != "any_row":
        return HttpResponse()
    table = table_named(page, column.references.table)
    try:
        demand = AnyRow(conditions=read_conditions(table, page.request.POST, page.spec.clock))
    except UserError as error:
        return page.part("authoring/verifiers/parts/accepted_rows.html", {"unfinished": error})
    sentence = describe_demand(column, demand, None, page.world, titles_in(page, table, demand.conditions))
    context = {
        "sentence": capitalised(sentence),
        "matches": matching_rows(page.case, page.use.world, None, table.name, demand.conditions),
        "takes_in_gold": _takes_in_gold(page, column, demanded, demand),
    }
    return page.part("authoring/verifiers/parts/accepted_rows.html", context)


@task_action
def write(page: TaskPage) -> HttpResponse:
    row, optional = demanded_row(page), bool(page.request.POST.get("optional"))
    edits.set_optional(page.draft, row, optional=optional)
    return saved(page)


def _target(page: TaskPage) -> tuple[DemandedRow, DemandedCell, Column]:
    row = demanded_row(page)
    demanded = demanded_cell(page, row)
    return row, demanded, page.world.tables[row.table].columns[demanded.column]


def _form(page: TaskPage, row: DemandedRow, demanded: DemandedCell, column: Column) -> HttpResponse:
    demand, place = demanded.demand, place_of(row, demanded)
    context = {
        "action": f"{page.url('task-cell')}?{place}",
        "rows_url": f"{page.url('task-cell-rows')}?{place}",
        "table": page.world.tables[row.table],
        "row": row,
        "cell": demanded,
        "column": column,
        "value": show(column, demanded.after, page.report.titles_in(row.world)),
        "kinds": cell_form.kinds_for(page.world, column, demanded),
        "old_texts": cell_form.old_texts_for(demanded) if column.compare == "prose" else [],
        "fields": cell_form.fields_for(column, demanded, picker_for(page, page.report.titles_in(row.world))),
        "facts": demand if isinstance(demand, Prose) else Facts(),
    }
    if column.references:
        referred = page.world.tables[column.references.table]
        given = demand.conditions if isinstance(demand, AnyRow) else []
        context |= {"referred": referred, **condition_lines(page, referred, dict(enumerate(given)))}
    return page.part("authoring/verifiers/cell.html", context)


def _takes_in_gold(page: TaskPage, column: Column, demanded: DemandedCell, demand: AnyRow) -> bool:
    if column.references is None or demanded.after is None:
        return False
    conditions = [*demand.conditions, Condition(column=column.references.column, value=demanded.after)]
    return matching_rows(page.case, page.use.world, None, column.references.table, conditions).count > 0
