"""Tasks that span worlds."""

from pydantic import Field

from authoring import selectors
from authoring.appending import services as appending
from authoring.data.versions import services as moving
from authoring.data.worlds import services
from authoring.models import Task
from core.models import User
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
def add_task_world(user: User, task: Task, body: AddedWorld) -> Task:
    return selectors.get_task(user, services.add_world(actor=user, task=task, **body.model_dump()).pk)


@endpoint("DELETE tasks/<int:task>/worlds/<str:world>/", "write", TaskDetail)
def remove_task_world(user: User, task: Task, world: str, query: Versioned) -> Task:
    return selectors.get_task(user, services.remove_world(actor=user, task=task, version=query.version, world=world).pk)


@endpoint("POST tasks/<int:task>/worlds/<str:world>/move/", "write", TaskDetail)
def move_to_world_version(user: User, task: Task, world: str, body: WorldMove) -> Task:
    """To the latest version of the target."""
    draft = draft_in(user, task, body.version, world)
    moving.move_task(draft=draft, target=body.target, accept_differences=body.accept_differences)
    return selectors.get_task(user, task.pk)


@endpoint("POST tasks/<int:task>/append/", "write", TaskDetail)
def append_task(user: User, task: Task, body: AppendedTask) -> Task:
    """Adds another task of the project to this one. The other stays as it is."""
    return selectors.get_task(user, appending.append_task(actor=user, task=task, **body.model_dump()).pk)
