"""Reads and builds the Data section's addresses: the table, its filters and order, and the step of the gold."""

from collections.abc import Iterable

from django.http import HttpResponse, QueryDict
from pydantic import ValidationError

from authoring.data.outdated import is_on_other_version, latest_hashes
from authoring.data.sandboxed.grid import View
from authoring.data.sandboxed.reading import Moment
from authoring.data.services import DataDraft
from authoring.task_page.page import TaskPage
from goldsmith_runtime.engine.definition import Column, Table, World
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Condition
from worlds.inputs.fields import typed_text
from worlds.services import find_seed

PLACE = ("world", "table")
MOMENT = ("world", "upto")
VIEW = (*MOMENT, "table", "q", "where", "changed", "sort", "columns", "page", "row")
UNFILTERED = ("world", "table", "columns")
MAX_FILTERS = 20
MAX_TEXT = 500


def kept(page: TaskPage, names: Iterable[str] = VIEW, /, **changes: object) -> QueryDict:
    """Return the named parameters of the present address, with `changes` applied. None drops one."""
    query = QueryDict(mutable=True)
    for name, value in ({name: page.request.GET.getlist(name) for name in names} | changes).items():
        if values := [str(one) for one in (value if isinstance(value, list) else [value]) if one]:
            query.setlist(name, values)
    return query


def grid_url(page: TaskPage, names: Iterable[str] = VIEW, /, **changes: object) -> str:
    return f"{page.url('task-data')}?{kept(page, names, **changes).urlencode(safe=':')}"


def table_of(page: TaskPage) -> Table:
    name = page.request.GET.get("table") or _busiest(page.world)
    if name not in page.world.tables:
        raise UserError(f"{page.world.title} has no table called {name[:80]}.")
    return page.world.tables[name]


def column_of(table: Table, name: str) -> Column:
    column = table.columns.get(name)
    if column is None or column.secret:
        raise UserError(f"{table.plural} have no column called {name[:80]} that can be shown.")
    return column


def view_of(page: TaskPage) -> View:
    query, table = page.request.GET, table_of(page)
    sort, filters = query.get("sort", ""), query.getlist("where")
    if len(filters) > MAX_FILTERS:
        raise UserError(f"A view may have up to {MAX_FILTERS} filters.")
    return View(
        table=table.name,
        search=typed_text(query, "q")[:MAX_TEXT],
        filters=[_condition(table, text) for text in filters],
        only_changed=bool(query.get("changed")),
        sort=sort and column_of(table, sort.removeprefix("-")).name,
        descending=sort.startswith("-"),
        all_columns=bool(query.get("columns")),
        page=page.number("page", 0) or None,
        marked=query.get("row") or query.get("at", ""),
        is_open=bool(query.get("row")),
    )


def moment_of(page: TaskPage) -> Moment:
    if page.use.world not in page.case.starts:
        raise UserError(" ".join(page.case.missing))
    upto = min(page.number("upto", 0), len(page.spec.gold)) if page.request.GET.get("upto") else None
    return Moment(page.case, page.use.world, upto)


def draft_of(page: TaskPage) -> DataDraft:
    return DataDraft.of(page.draft, page.use.world)


def show_tab(page: TaskPage, tab: str, template: str, context: dict[str, object]) -> HttpResponse:
    """Render one of the section's tabs, under the facts about the seed that they all show."""
    use, upto = page.use, moment_of(page).upto
    seed = find_seed(page.project, use.world, use.seed or "", use.seed_hash)
    latest = find_seed(page.project, use.world, use.seed or "")
    shared = {
        "tab": tab,
        "seed": seed,
        "newer": latest if latest and latest.digest != use.seed_hash else None,
        "world_is_behind": is_on_other_version(page.spec, use, *latest_hashes(page.project, use.world)),
        "tenant_table": page.world.tables.get(page.world.tenant_table or ""),
        "changed_rows": sum(map(len, use.changes.values())),
        "upto": upto,
        "editable": page.can_edit and upto is None,
        "moment": kept(page, MOMENT),
        "place": kept(page, (*MOMENT, "table")),
    }
    return page.section("data", template, shared | context)


def _condition(table: Table, text: str) -> Condition:
    name, _, rest = text.partition(":")
    operator, _, value = rest.partition(":")
    try:
        return Condition.model_validate(
            {"column": column_of(table, name).name, "operator": operator, "value": value[:MAX_TEXT]}
        )
    except ValidationError:
        raise UserError(f"The filter “{text[:80]}” should look like status:is:new.") from None


def _busiest(world: World) -> str:
    """Name the table to open first. The one with the most references is usually what the world is about."""
    return max(world.tables.values(), key=lambda table: len(table.references)).name
