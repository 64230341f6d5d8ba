"""The forms that change rows. Each is fetched into a dialog, and posts back to the same address."""

from dataclasses import replace

from django.http import HttpResponse

from authoring.data import services
from authoring.data.sandboxed.deleting import consequences_of
from authoring.data.sandboxed.editor import is_automatic
from authoring.data.sandboxed.layout import is_bookkeeping, is_tenant
from authoring.data.sandboxed.rows import blank_row, versions_of
from authoring.data.sandboxed.uses import uses_of
from authoring.data.views.address import UNFILTERED, column_of, draft_of, grid_url, kept, moment_of, table_of
from authoring.task_page.page import TaskPage, task_view
from authoring.task_page.pickers import picker_for
from core.access import require
from goldsmith_runtime.engine.definition import Argument, Column, Reference
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.errors import UserError
from worlds.inputs.fields import Field, argument_for, build_field, read_field, typed_text
from worlds.inputs.values import show

FIELD = "cell."  # keeps a column called "version" or "world" apart from the page's own values


@task_view
def cell(page: TaskPage) -> HttpResponse:
    given = page.request.POST if page.request.method == "POST" else page.request.GET
    table, key = table_of(page), given.get("key", "")
    column = column_of(table, given.get("column", ""))
    argument = _argument(column)
    if page.request.method == "POST":
        value = None if "clear" in given else read_field(argument, "value", given, page.spec.clock)
        services.set_cell(draft=draft_of(page), table=table, key=key, column=column.name, value=value)
        return page.saved(grid_url(page))
    versions = versions_of(start_to_edit(page), table.name, key)
    value, seeded = versions.now[column.name], (versions.in_seed or versions.now)[column.name]
    context = {
        "key": key,
        "column": column,
        "table": table,
        "field": build_field(argument, "value", value, picker_for(page, versions.titles)),
        "now": page.spec.clock.replace("T", " ")[:16],
        "in_seed": show(column, seeded, versions.titles) if seeded != value else None,
        "query": kept(page),
    }
    return page.part("authoring/data/cell.html", context)


@task_view
def new_row(page: TaskPage) -> HttpResponse:
    table = table_of(page)
    if page.request.method == "POST":
        asked = [column for column in table.columns.values() if FIELD + column.name in page.request.POST]
        values = {
            column.name: read_field(_argument(column), FIELD + column.name, page.request.POST, page.spec.clock)
            for column in asked
            if not column.secret
        }
        key = services.add_row(draft=draft_of(page), table=table, values=values)
        return page.saved(grid_url(page, UNFILTERED, at=key))
    like = page.request.GET.get("like")
    blank = blank_row(start_to_edit(page), table.name, like)
    picker = picker_for(page, blank.titles)
    first: list[Field] = []
    rest: list[Field] = []
    for column in (table.columns[name] for name in blank.columns):
        value, follows = blank.values.get(column.name), is_tenant(page.world, column)
        argument = _argument(column, required=column.required and not follows)
        is_first = (column.required or column.name in table.title or (like and value is not None)) and not follows
        if not is_bookkeeping(table, column):
            (first if is_first else rest).append(build_field(argument, FIELD + column.name, value, picker))
    automatic = [
        c.label for c in table.columns.values() if is_automatic(table, c) or (is_tenant(page.world, c) and not like)
    ]
    context = {"table": table, "first": first, "rest": rest, "automatic": automatic, "like": like, "query": kept(page)}
    return page.part(
        "authoring/data/new_row.html", context | {"original": blank.titles.get(table.name, {}).get(like or "")}
    )


@task_view
def delete(page: TaskPage) -> HttpResponse:
    table, key = table_of(page), page.request.GET.get("row", "")
    if page.request.method == "POST":
        heir = typed_text(page.request.POST, "heir") if page.request.POST.get("dependants") == "hand_over" else None
        if heir == "":
            raise UserError("Pick the row that they should refer to instead.")
        services.delete_row(draft=draft_of(page), table=table, key=key, heir=heir)
        return page.saved(grid_url(page, row=None))
    found = consequences_of(start_to_edit(page), table.name, key)
    tables = page.world.tables
    heir_argument = Argument("heir", table.label, "text", references=Reference(table.name, table.key[0]))
    others = {name: len(keys) - (name == table.name) for name, keys in found.deleted.items()}
    context = {
        "table": table,
        "found": found,
        "referrers": [
            (services.rows_of(tables[one.table], one.count), tables[one.table].columns[one.column], one)
            for one in found.referrers
        ],
        "also_deleted": [services.rows_of(tables[name], count) for name, count in others.items() if count],
        "uses": uses_of(page.case, page.use.world, table.name, key, found.deleted),
        "heir": len(table.key) == 1 and build_field(heir_argument, "heir", None, picker_for(page, {})),
        "query": kept(page),
    }
    return page.part("authoring/data/delete.html", context)


@task_view
def filler(page: TaskPage) -> HttpResponse:
    table = table_of(page)
    if page.request.method == "POST":
        services.add_filler(draft=draft_of(page), table=table, count=page.number("count", 0))
        return page.saved(grid_url(page, UNFILTERED, changed=1))
    require(page.user, page.project, "write")
    return page.part("authoring/data/filler.html", {"table": table, "most": services.MAX_FILLER, "query": kept(page)})


def start_to_edit(page: TaskPage) -> Start:
    require(page.user, page.project, "write")
    return moment_of(page).case.starts[page.use.world]


def _argument(column: Column, required: bool | None = None) -> Argument:
    argument = argument_for(column, required=required)
    # A reference with listed choices is quicker to pick from the list.
    return replace(argument, references=None) if column.choices else argument
