"""The grid, and the panel of one of its rows."""

import math

from django.http import HttpResponse

from authoring.data.sandboxed.grid import PAGE_ROWS, Grid, View, read_grid
from authoring.data.sandboxed.layout import id_column
from authoring.data.views.address import grid_url, kept, moment_of, show_tab, table_of, view_of
from authoring.data.views.presenting import Presenter
from authoring.task_page.page import TaskPage, task_view
from goldsmith_runtime.engine.definition import Column, Table, World
from goldsmith_runtime.judging.conditions import describe_conditions


@task_view
def rows(page: TaskPage) -> HttpResponse:
    if page.use.world not in page.case.starts:
        return page.section("data", "authoring/data/missing.html", {"has_world": page.use.world in page.worlds})
    table, view = table_of(page), view_of(page)
    grid = read_grid(moment_of(page), view)
    presenter = Presenter(page, table, grid)
    context: dict[str, object] = {
        "table": table,
        "id_column": id_column(table),
        "view": view,
        "grid": grid,
        "query": kept(page, table=table.name, page=grid.page if grid.page > 1 else None),
        "tables": _tables(page.world, presenter.base, grid),
        "headings": [_heading(page, table.columns[name], view) for name in grid.columns],
        "id_heading": _heading(page, table.columns[table.key[0]], view),
        "lines": [presenter.line(row, grid.columns, in_grid=True) for row in grid.rows],
        "filters": _filters(page, table, view, grid),
        "changed_here": len(grid.changes.get(table.name, {})),
        "total": grid.counts[table.name],
        "first": (grid.page - 1) * PAGE_ROWS + 1,
        "last": min(grid.page * PAGE_ROWS, grid.matching),
        "pages": math.ceil(grid.matching / PAGE_ROWS),
    }
    if grid.marked and view.is_open:
        line = presenter.line(grid.marked, grid.columns + grid.tucked_away, in_grid=False)
        title = grid.titles[table.name][line.key]
        context["unlisted"] = sum(not cell.is_listed for cell in line.cells)
        context |= {"panel": line, "panel_title": title, "related": list(map(presenter.related, grid.referrers))}
    return show_tab(page, "rows", "authoring/data/grid.html", context)


def _tables(world: World, base: str, grid: Grid) -> list[dict[str, object]]:
    tables = sorted(world.tables.values(), key=lambda table: table.plural.casefold())
    return [
        {
            "table": table,
            "link": base + table.name,
            "count": grid.counts[table.name],
            "is_changed": table.name in grid.changes,
        }
        for table in tables
    ]


def _heading(page: TaskPage, column: Column, view: View) -> dict[str, object]:
    """Describe a column heading, whose link sorts upwards, then downwards, then not at all."""
    order = None if view.sort != column.name else "descending" if view.descending else "ascending"
    following = {None: column.name, "ascending": f"-{column.name}", "descending": None}[order]
    return {
        "column": column,
        "order": order,
        "link": grid_url(page, table=view.table, sort=following, page=None, row=None),
    }


def _filters(page: TaskPage, table: Table, view: View, grid: Grid) -> list[tuple[str, str]]:
    """Describe each filter in words, with the address of the view without it."""
    given = page.request.GET.getlist("where")
    return [
        (
            describe_conditions(table, [condition], grid.titles),
            grid_url(page, where=given[:n] + given[n + 1 :], page=None),
        )
        for n, condition in enumerate(view.filters)
    ]
