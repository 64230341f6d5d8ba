"""EnterpriseOps-Gym's routes, for one world."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from django.http import HttpRequest, HttpResponse, JsonResponse
from pydantic import BaseModel, Field, ValidationError

from goldsmith_runtime import mcp
from goldsmith_runtime.engine.definition import Table, Tool, World
from goldsmith_runtime.engine.json_text import has_more_values
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.mcp import Shape
from goldsmith_runtime.runs.said import Said
from goldsmith_runtime.task_file.gym_context import Context, context_of
from worlds.gym import playing
from worlds.gym.databases import Databases

DATABASE = "x-database-id"
MAX_REQUEST_BYTES = playing.MAX_SEED_BYTES
MAX_VALUES = 100_000


class _Named(BaseModel):
    database_id: str = Field(min_length=1, max_length=200)


class _Seeding(_Named):
    sql_content: str


class _Query(BaseModel):
    query: str
    database_id: str | None = None


@dataclass(frozen=True)
class Visit:
    """One request to one world."""

    request: HttpRequest
    name: str
    databases: Databases

    @property
    def world(self) -> World:
        return load_world(self.databases.world_files[self.name])

    @property
    def context(self) -> Context:
        return context_of(self.name, self.request.headers)

    def body(self, shape: type[Shape]) -> Shape:
        body = self.request.read()
        if has_more_values(body.decode("latin-1"), MAX_VALUES):  # Only its punctuation counts.
            raise UserError(f"A request may hold up to {MAX_VALUES:,} values.")
        try:
            return shape.model_validate_json(body)
        except ValidationError as invalid:
            raise UserError(mcp.first_flaw(invalid)) from None

    def database_id(self, otherwise: str | None = None) -> str:
        if name := self.request.headers.get(DATABASE) or otherwise:
            return name
        raise UserError(f"Make a database with POST /{self.name}/api/seed-database, and name it in {DATABASE}.")

    def offered(self) -> Iterable[Tool]:
        return self.world.tools.values()

    def call(self, name: str, arguments: dict[str, object]) -> Said:
        with self.databases.using(self.name, self.database_id()) as slot:
            said, slot.database = playing.call(slot.database, self.context, name, arguments)
        return said


def mcp_response(request: HttpRequest, tools: mcp.Tools) -> HttpResponse:
    status, message = mcp.respond(request.read(mcp.MAX_MESSAGE_BYTES + 1), tools, request.headers)
    return HttpResponse(status=status) if message is None else JsonResponse(message, status=status)


def _mcp(visit: Visit) -> HttpResponse:
    return mcp_response(visit.request, visit)


def _seed(visit: Visit) -> HttpResponse:
    body = visit.body(_Seeding)
    visit.databases.seed(visit.name, body.database_id, body.sql_content)
    return _done(database_id=body.database_id)


def _run_sql(visit: Visit) -> HttpResponse:
    body = visit.body(_Query)
    with visit.databases.using(visit.name, visit.database_id(body.database_id)) as slot:
        rows = playing.query(slot.database, visit.context, body.query)
    return _done(data=rows, row_count=len(rows))


def _reset(visit: Visit) -> HttpResponse:
    name = visit.body(_Named).database_id
    with visit.databases.using(visit.name, name) as slot:
        slot.database = replace(slot.database, writes=(), accepted=0)
    return _done(database_id=name)


def _clone(visit: Visit) -> HttpResponse:
    name = visit.body(_Named).database_id
    return _done(database_id=name, cloned_database_id=visit.databases.clone(visit.name, name))


def _delete(visit: Visit) -> HttpResponse:
    name = visit.body(_Named).database_id
    visit.databases.delete(visit.name, name)
    return _done(database_id=name)


def _schema(visit: Visit) -> HttpResponse:
    return _done(schema={name: _described(table) for name, table in visit.world.tables.items()})


def _state(visit: Visit) -> HttpResponse:
    with visit.databases.using(visit.name, visit.database_id()) as slot:
        counts, rows = playing.contents(slot.database)
    return _done(database_id=visit.database_id(), table_counts=counts, table_data=rows)


def _download(visit: Visit) -> HttpResponse:
    with visit.databases.using(visit.name, visit.database_id()) as slot:
        content = playing.as_file(slot.database)
    headers = {"Content-Disposition": f'attachment; filename="{visit.name}.db"'}
    return HttpResponse(content, content_type="application/x-sqlite3", headers=headers)


def _sample(visit: Visit) -> HttpResponse:
    return _done(format="sql", sql_content=playing.sample_seed(visit.name))


def _health(visit: Visit) -> HttpResponse:
    return JsonResponse({"status": "healthy", "service": visit.name})


def _done(**fields: object) -> HttpResponse:
    return JsonResponse({"success": True, **fields})


def _described(table: Table) -> dict[str, object]:
    return {
        "columns": {name: {"type": c.type, "nullable": not c.required} for name, c in table.columns.items()},
        "primary_keys": table.key,
        "foreign_keys": {name: f"{to.table}.{to.column}" for name, to in table.references.items()},
    }


ROUTES: dict[str, tuple[str, Callable[[Visit], HttpResponse]]] = {
    "mcp": ("POST", _mcp),
    "health": ("GET", _health),
    "api/seed-database": ("POST", _seed),
    "api/sql-runner": ("POST", _run_sql),
    "api/reset-database": ("POST", _reset),
    "api/clone-database": ("POST", _clone),
    "api/delete-database": ("DELETE", _delete),
    "api/schema": ("GET", _schema),
    "api/database-state": ("GET", _state),
    "api/download-db-file": ("GET", _download),
    "api/sample-data": ("GET", _sample),
}
