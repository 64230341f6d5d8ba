"""A project's own worlds. The API edits one as its files, which hold all that the pages' forms set."""

import io

from django.db.models import QuerySet
from django.http import FileResponse
from pydantic import Field, Json

from authoring.data.versions import services as versions
from core.models import Job, Project, User
from goldsmith.api.reading import Uploads
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Given, JobStatus, Person, Position, Shown
from goldsmith_runtime.engine.tables.changes import as_task_changes
from goldsmith_runtime.errors import UserError
from publishing.exports import world_archive
from worlds.editor import services
from worlds.models import OwnWorld, OwnWorldVersion
from worlds.spreadsheets.sheets import MAX_FILE_BYTES

OWN = PROJECT + "own-worlds/<slug:own>/"


class OwnWorldName(Shown):
    name: str
    edits: int
    owner: Person | None = Field(description="Whose copy it is, until a lead adopts it.")
    copy_of: str


class WorldDraft(Shown):
    world: OwnWorldName
    files: dict[str, str]
    policy: str
    is_published: bool


class WorldTitle(Given):
    title: str


class WorldSource(WorldTitle):
    answers: Json[dict[str, str]] = Field(
        default={}, description='JSON: by the id of each question that a refusal asks, as in {"dates": "day-first"}.'
    )


class WorldCopy(WorldTitle):
    source: str = Field(examples=["itsm"])


class SeenEdits(Given):
    edits: Position = Field(description="The draft's count of edits as you last read it.")


class WorldFiles(SeenEdits):
    files: dict[str, str] = Field(description="Each with its whole new text. An empty file of tools is removed.")


class WorldPolicy(SeenEdits):
    text: str


class Adoption(SeenEdits):
    into_original: bool = False


class ToolTry(Given):
    tool: str
    arguments: dict[str, object] = {}
    user: str | None = None


class ToolOutcome(Shown):
    ok: bool
    result: object
    error: str | None
    changes: dict[str, object]


class PublishedWorld(Shown):
    number: int
    digest: str


@endpoint(f"GET {PROJECT}own-worlds/", "view", OwnWorldName, paged=True)
def list_own_worlds(project: Project) -> QuerySet[OwnWorld]:
    return project.worlds.select_related("owner").order_by("name")


@endpoint(f"POST {PROJECT}own-worlds/", "manage", OwnWorldName, status=201)
def create_world(user: User, project: Project, query: WorldSource, files: Uploads) -> OwnWorld:
    """From one file: SQL, a SQLite database or a workbook."""
    if len(files) > 1:
        raise UserError("Send one file to start from.")
    name, data = files[0].name or "The file", files[0].read(MAX_FILE_BYTES + 1)
    return services.create_world(
        actor=user, project=project, title=query.title, file=name, data=data, answers=query.answers
    )


@endpoint(f"POST {PROJECT}world-copies/", "write", OwnWorldName, status=201)
def copy_world(user: User, project: Project, body: WorldCopy) -> OwnWorld:
    return services.copy_world(actor=user, project=project, title=body.title, source=body.source)


@endpoint(f"GET {OWN}", "view", WorldDraft)
def read_world_draft(user: User, project: Project, own: str) -> dict[str, object]:
    world = services.get_own_world(user, project, own)
    parts = {"files": services.draft_files(world), "policy": services.policy_of(world)}
    return {"world": world, "is_published": services.is_published(world), **parts}


@endpoint(f"PATCH {OWN}", "write", WorldDraft)
def edit_world_files(user: User, project: Project, own: str, body: WorldFiles) -> dict[str, object]:
    """Only a lead, or the owner of a copy, edits, publishes or deletes it."""
    world = services.get_own_world(user, project, own)
    services.edit_files(actor=user, world=world, edits=body.edits, texts=body.files)
    return read_world_draft(user, project, own)


@endpoint(f"DELETE {OWN}", "write")
def delete_world(user: User, project: Project, own: str, query: SeenEdits) -> None:
    services.delete_world(actor=user, world=services.get_own_world(user, project, own), edits=query.edits)


@endpoint(f"PUT {OWN}policy/", "write", WorldDraft)
def edit_world_policy(user: User, project: Project, own: str, body: WorldPolicy) -> dict[str, object]:
    services.edit_policy(actor=user, world=services.get_own_world(user, project, own), edits=body.edits, text=body.text)
    return read_world_draft(user, project, own)


@endpoint(f"POST {OWN}try/", "write", ToolOutcome)
def try_tool(user: User, project: Project, own: str, body: ToolTry) -> ToolOutcome:
    """On the draft's first seed. Nothing is kept."""
    world = services.get_own_world(user, project, own)
    tried = services.try_tool(actor=user, world=world, tool=body.tool, arguments=body.arguments, user=body.user)
    changes = as_task_changes(services.draft_of(world), tried.changes)
    return ToolOutcome(ok=tried.answer.ok, result=tried.answer.result, error=tried.answer.error, changes=changes)


@endpoint(f"POST {OWN}publish/", "write", PublishedWorld)
def publish_world(user: User, project: Project, own: str, body: SeenEdits) -> OwnWorldVersion:
    return services.publish(actor=user, world=services.get_own_world(user, project, own), edits=body.edits)


@endpoint(f"POST {OWN}adopt/", "manage")
def adopt_world(user: User, project: Project, own: str, body: Adoption) -> None:
    adopt = services.adopt_into_original if body.into_original else services.adopt
    adopt(actor=user, world=services.get_own_world(user, project, own), edits=body.edits)


@endpoint(f"GET {OWN}download/", "view", "application/zip")
def download_world(user: User, project: Project, own: str) -> FileResponse:
    content = world_archive.export_world(actor=user, world=services.get_own_world(user, project, own))
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"{own}.world.zip")


@endpoint(f"POST {PROJECT}worlds/<str:world>/check/", "write", JobStatus, status=202)
def check_world(user: User, project: Project, world: str) -> Job:
    """Tries the tasks that are on older versions on the latest."""
    return versions.check_world(actor=user, project=project, world=world)
