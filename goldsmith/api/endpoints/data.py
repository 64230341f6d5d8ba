"""A task's rows, and the seed that they start from."""

from collections.abc import Iterable

from django.http import Http404
from django.shortcuts import get_object_or_404
from pydantic import Field

from authoring import selectors
from authoring.data import services
from authoring.data.sandboxed import console
from authoring.data.sandboxed.reading import Moment
from authoring.data.seeds import services as seeds
from authoring.data.versions.services import move_to_seed
from authoring.drafts.services import Draft
from authoring.models import Task
from core.models import Job
from goldsmith.api.editing import case_of, draft_in
from goldsmith.api.routing import endpoint
from goldsmith.api.sandboxed import page_of_rows
from goldsmith.api.shapes import Given, Id, JobStatus, Position, Shown, TaskDetail, Versioned
from goldsmith_runtime.engine.definition import Table, World
from goldsmith_runtime.engine.wording import no_such
from goldsmith_runtime.errors import UserError

WORLD = "tasks/<int:task>/worlds/<str:world>/"
TABLE = WORLD + "tables/<str:table>/"
Cell = str | int | float | bool | None


class RowsQuery(Given):
    offset: Position = 0
    limit: int = Field(default=50, ge=1, le=500)
    after_steps: Position = Field(default=0, description="How many of the gold's steps to play first.")


class TableRows(Shown):
    count: int
    rows: list[dict[str, object]]


class SqlQuery(Given):
    sql: str
    after_steps: Position = 0


class SqlAnswer(Shown):
    columns: list[str]
    rows: list[list[str | None]]
    truncated: bool


class NewRow(Versioned):
    values: dict[str, Cell]


class AddedRow(Shown):
    key: str
    task: TaskDetail


class CellChange(Versioned):
    column: str
    value: Cell


class RowRemoval(Versioned):
    heir: str | None = Field(default=None, description="The row that takes over the references to it.")


class Filler(Versioned):
    count: int = Field(ge=1, le=services.MAX_FILLER)


class SeedChoice(Versioned):
    name: str
    tenants: list[str] = Field(default=[], description="Empty means all.")


class NewSeed(Versioned):
    name: str


class NewSeedVersion(Versioned):
    check: Id = Field(description="The finished job of `check_new_seed_version`.")


class TaskMove(Versioned):
    accept_differences: bool = Field(
        default=False,
        description="Without it, a task that would break or whose gold would read, write or say anything else is not"
        " moved. The answer is then 422, and lists the differences.",
    )


class SeedMove(TaskMove):
    number: Id


@endpoint(f"GET {TABLE}rows/", "view", TableRows)
def list_rows(task: Task, world: str, table: str, query: RowsQuery) -> TableRows:
    moment = Moment(case_of(task), world, query.after_steps)
    count, rows = page_of_rows(moment, table_of(task, world, table).name, query.offset, query.limit)
    return TableRows(count=count, rows=rows)


@endpoint(f"POST {WORLD}query/", "view", SqlAnswer)
def run_query(task: Task, world: str, body: SqlQuery) -> console.Outcome:
    """The SQL console: it only reads, and answers with text."""
    moment = Moment(case_of(task), _world(task, world).name, body.after_steps)
    outcome = console.run_query(moment, body.sql)
    if outcome.error:
        raise UserError(outcome.error)
    return outcome


@endpoint(f"POST {TABLE}rows/", "write", AddedRow, status=201)
def add_row(draft: Draft, world: str, table: str, body: NewRow) -> dict[str, object]:
    """Ids, stamps and defaults are filled in."""
    found = table_of(draft.task, world, table, body.values)
    key = services.add_row(draft=draft_in(draft, world), table=found, values=body.values)
    return {"key": key, "task": selectors.get_task(draft.actor, draft.task.pk)}


@endpoint(f"PATCH {TABLE}rows/<str:key>/", "write", TaskDetail)
def set_cell(draft: Draft, world: str, table: str, key: str, body: CellChange) -> None:
    found = table_of(draft.task, world, table, [body.column])
    services.set_cell(draft=draft_in(draft, world), table=found, key=key, column=body.column, value=body.value)


@endpoint(f"DELETE {TABLE}rows/<str:key>/", "write", TaskDetail)
def delete_row(draft: Draft, world: str, table: str, key: str, query: RowRemoval) -> None:
    found = table_of(draft.task, world, table)
    services.delete_row(draft=draft_in(draft, world), table=found, key=key, heir=query.heir)


@endpoint(f"POST {TABLE}rows/<str:key>/revert/", "write", TaskDetail)
def revert_row(draft: Draft, world: str, table: str, key: str, body: Versioned) -> None:
    """Makes the row as the seed has it. A deleted row comes back with all that went with it."""
    found = table_of(draft.task, world, table)
    services.revert(draft=draft_in(draft, world), table=found.name, key=key, column=None)


@endpoint(f"POST {TABLE}filler/", "write", TaskDetail)
def add_filler(draft: Draft, world: str, table: str, body: Filler) -> None:
    found = table_of(draft.task, world, table)
    services.add_filler(draft=draft_in(draft, world), table=found, count=body.count)


@endpoint(f"PUT {WORLD}seed/", "write", TaskDetail)
def choose_seed(draft: Draft, world: str, body: SeedChoice) -> None:
    seeds.choose_seed(draft=draft_in(draft, world), name=body.name, tenants=body.tenants)


@endpoint(f"POST {WORLD}seed/move/", "write", TaskDetail)
def move_to_seed_version(draft: Draft, world: str, body: SeedMove) -> None:
    move_to_seed(draft=draft_in(draft, world), number=body.number, accept_differences=body.accept_differences)


@endpoint(f"POST {WORLD}seed/share/", "write", TaskDetail)
def share_as_new_seed(draft: Draft, world: str, body: NewSeed) -> None:
    seeds.share_as_new_seed(draft=draft_in(draft, world), name=body.name)


@endpoint(f"POST {WORLD}seed/check/", "write", JobStatus, status=202)
def check_new_seed_version(draft: Draft, world: str, body: Versioned) -> Job:
    """Tries the seed's other tasks on the seed with this task's changes."""
    return seeds.check_new_version(draft=draft_in(draft, world))


@endpoint(f"POST {WORLD}seed/versions/", "write", TaskDetail)
def share_as_new_seed_version(draft: Draft, world: str, body: NewSeedVersion) -> None:
    check = get_object_or_404(draft.task.project.jobs, pk=body.check, kind=seeds.CHECK, actor=draft.actor)
    seeds.share_as_new_version(draft=draft_in(draft, world), check=check)


def _world(task: Task, name: str) -> World:
    case = case_of(task)
    if name in case.starts:
        return case.worlds[name]
    raise UserError(" ".join(case.missing)) if case.missing else Http404


def table_of(task: Task, world: str, name: str, columns: Iterable[str] = ()) -> Table:
    table = _world(task, world).tables.get(name)
    if table is None:
        raise Http404
    for column in columns:
        if column not in table.columns:
            raise UserError(f"{name}: {no_such('column', column, table.columns)}")
    return table
