"""Adding, removing and moving a task's worlds, and appending another task."""

from pydantic import Field

from authoring.appending import services as appending
from authoring.data.versions import services as versions
from authoring.data.worlds import edits
from authoring.drafts.services import Draft
from goldsmith.api.editing import draft_in
from goldsmith.api.endpoints.data import TaskMove
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Id, TaskDetail, Versioned


class AddedWorld(Versioned):
    world: str
    seed: str
    user: str | None = None


class WorldMove(TaskMove):
    target: str = Field(description="The world itself, or a copy of it.")


class AppendedTask(Versioned):
    other: Id


@endpoint("POST tasks/<int:task>/worlds/", "write", TaskDetail)
def add_task_world(draft: Draft, body: AddedWorld) -> None:
    edits.add_world(draft, body.world, body.seed, body.user)


@endpoint("DELETE tasks/<int:task>/worlds/<str:world>/", "write", TaskDetail)
def remove_task_world(draft: Draft, world: str, query: Versioned) -> None:
    edits.remove_world(draft, world)


@endpoint("POST tasks/<int:task>/worlds/<str:world>/move/", "write", TaskDetail)
def move_to_world_version(draft: Draft, world: str, body: WorldMove) -> None:
    """To the latest version of the target."""
    versions.move_to_world(draft=draft_in(draft, world), target=body.target, accept_differences=body.accept_differences)


@endpoint("POST tasks/<int:task>/append/", "write", TaskDetail)
def append_task(draft: Draft, body: AppendedTask) -> None:
    """Adds another task of the project to this one. The other stays as it is."""
    appending.append_task(draft, body.other)
