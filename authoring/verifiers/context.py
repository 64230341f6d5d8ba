"""Helpers that this section's views share, to read a request and to fill a template's context."""

from django.http import HttpResponse

from authoring.task_page.lookups import row_titles
from authoring.task_page.page import TaskPage
from authoring.task_page.pickers import picker_for
from authoring.verifiers import conditions
from authoring.verifiers.edits import GONE, verifier_with
from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.english import Titles
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import DemandedCell, DemandedRow
from goldsmith_runtime.task_file.spec import Condition, Verifier
from worlds.inputs.fields import Option


def saved(page: TaskPage) -> HttpResponse:
    return page.saved(page.url("task-verifiers"))


def position(page: TaskPage) -> int:
    """Read the position in a list that the request names."""
    number = page.number("position", -1)
    if number < 0:
        raise UserError(GONE)
    return number


def demanded_row(page: TaskPage) -> DemandedRow:
    wanted = (page.use.world, page.request.GET.get("of"), page.request.GET.get("row"))
    for row in page.report.rows:
        if (row.world, row.table, row.row) == wanted:
            return row
    raise UserError("The gold no longer writes that row. Reload the page.")


def demanded_cell(page: TaskPage, row: DemandedRow) -> DemandedCell:
    for cell in row.cells:
        if cell.column == page.request.GET.get("column"):
            return cell
    raise UserError("The gold no longer writes that field. Reload the page.")


def edited_verifier(page: TaskPage) -> Verifier | None:
    """Return the stored verifier that the request names, or None if it is adding one."""
    identifier = page.request.GET.get("id")
    return verifier_with(page.spec, identifier) if identifier else None


def table_named(page: TaskPage, name: str) -> Table:
    if name not in page.world.tables:
        raise UserError(f"{page.world.title} has no table called “{name[:60]}”.")
    return page.world.tables[name]


def likely_table(page: TaskPage) -> Table:
    """Pick the table that a new form starts with: the first that the gold writes."""
    written = [row.table for row in page.report.rows if row.world == page.use.world]
    return page.world.tables[[*written, *page.world.tables][0]]


def table_options(page: TaskPage, chosen: Table) -> list[Option]:
    tables = sorted(page.world.tables.values(), key=lambda table: table.label)
    return [Option(table.name, table.label, table.name == chosen.name) for table in tables]


def options(labels: dict[str, str], chosen: str | None) -> list[Option]:
    return [Option(value, label, value == chosen) for value, label in labels.items()]


def titles_in(page: TaskPage, table: Table, given: list[Condition]) -> Titles:
    keys = conditions.referred(table, given)
    return row_titles(page.case, page.use.world, keys) if keys else {}


def condition_lines(page: TaskPage, table: Table, given: conditions.Numbered) -> dict[str, object]:
    picker = picker_for(page, titles_in(page, table, list(given.values())))
    return {"lines": conditions.lines(table, given, picker)}


def world_key(page: TaskPage) -> str | None:
    """Name the world in view as a task file does, where the first world is None."""
    return None if page.use is page.spec.worlds[0] else page.use.world


def switch_world(page: TaskPage, name: str | None) -> None:
    """Put in view the world that the thing being edited belongs to."""
    uses = {use.world: use for use in page.spec.worlds}
    page.use = uses.get(name or "", page.spec.worlds[0])
