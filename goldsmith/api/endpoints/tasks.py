"""Tasks as wholes: lists, edits, history and bulk actions."""

from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field

from authoring import selectors
from authoring.drafts import services as drafts
from authoring.drafts.archiving import set_archived
from authoring.drafts.services import Draft
from authoring.held_out import services as holdout
from authoring.held_out.selectors import standing_of
from authoring.history import edits as history
from authoring.models import Revision, Snapshot, Task
from core.models import Project, User
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, HoldsTaskFile, Id, Paging, Person, Shown, TaskDetail, TaskSummary, Versioned
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec, Tier
from programme.task_list import bulk_actions as overview
from programme.task_list.filters import Filter


class TaskFilter(Given):
    q: str = Field(default="", max_length=400, description="Words in the title, the request or the key.")
    state: str = Field(default="", description="A state, or `archived`.")
    world: str = ""
    tier: str = ""
    tag: str = ""
    author: str = Field(default="", description="A person's id.")
    tool: str = ""
    section: str = Field(default="", description="Of the policy.")
    split: Literal["", "public", "held-out"] = Field(default="", description="That a new release would put it in.")

    @property
    def chosen(self) -> Filter:
        return Filter(**self.model_dump(include=set(TaskFilter.model_fields)))


class TaskQuery(TaskFilter, Paging):
    pass


class NewTask(Given):
    title: str = Field(max_length=200)
    world: str = Field(examples=["itsm"])
    seed: str = Field(examples=["harbourline"])
    tier: Tier | None = None
    tags: list[str] = []


class Replacement(Versioned):
    spec: TaskSpec


class Amendment(Versioned):
    spec: dict[str, object] = Field(description="Top-level keys of the task file, each with its whole new value.")


class Restoration(Versioned):
    to_version: Id


class BulkAction(Given):
    action: Literal["submit", "archive", "restore", "tag", "assign", "hold_out", "lift_hold"]
    tasks: list[Id] = Field(min_length=1, max_length=overview.MAX_AT_ONCE)
    tag: str = ""
    person: Id | None = None
    reason: str = Field(default="", description="For lifting a hold.")


class BulkOutcome(Shown):
    done: list[int]
    refused: dict[int, str] = Field(description="Why, by task.")


class HoldLifting(Given):
    reason: str


class TaskStanding(Shown):
    held_out: bool
    published: bool


class HistoryEntry(Shown):
    version: int
    summary: str
    author: Person | None
    saved_at: datetime


class PastVersion(HoldsTaskFile, HistoryEntry):
    pass


class FrozenRevision(HoldsTaskFile):
    number: int
    digest: str
    created_at: datetime


@endpoint("GET projects/<slug:project>/tasks/", "view", TaskSummary, paged=True)
def list_tasks(user: User, project: Project, query: TaskQuery) -> QuerySet[Task]:
    return query.chosen.tasks(user, project).select_related("author").defer("content").order_by("pk")


@endpoint("POST projects/<slug:project>/tasks/", "write", TaskDetail, status=201)
def create_task(user: User, project: Project, body: NewTask) -> Task:
    """An empty draft. To bring in whole task files, import them."""
    return selectors.get_task(user, drafts.create_task(actor=user, project=project, **dict(body)).pk)


@endpoint("POST projects/<slug:project>/tasks/bulk/", "write", BulkOutcome)
def act_on_tasks(user: User, project: Project, body: BulkAction) -> dict[str, object]:
    """A task that cannot be done is left as it was. Only a lead assigns, holds out or lifts a hold."""
    tasks = list(selectors.visible_tasks(user, project, archived=None).filter(pk__in=body.tasks))
    if unknown := set(body.tasks) - {task.pk for task in tasks}:
        raise UserError(f"The project has no task {min(unknown)}.")
    outcome = overview.act_on_many(
        actor=user,
        project=project,
        tasks=tasks,
        action=body.action,
        tag=body.tag,
        person_id=str(body.person),
        reason=body.reason,
    )
    return {"done": [task.pk for task in outcome.done], "refused": {task.pk: why for task, why in outcome.refused}}


@endpoint("GET tasks/<int:task>/", "view", TaskDetail)
def read_task(task: Task) -> Task:
    """Whoever has read a task cannot solve it blind."""
    return task


@endpoint("PUT tasks/<int:task>/", "write", TaskDetail)
def replace_task(draft: Draft, body: Replacement) -> None:
    drafts.replace_task_file(draft, body.spec, "Replaced the task file")


@endpoint("PATCH tasks/<int:task>/", "write", TaskDetail)
def amend_task(draft: Draft, body: Amendment) -> None:
    """Sets the request, the verifiers, the demands, the waivers or any other key of the task file."""
    spec = drafts.checked(draft.task.spec.to_json() | body.spec)
    drafts.replace_task_file(draft, spec, f"Changed {', '.join(body.spec)}")


@endpoint("DELETE tasks/<int:task>/", "write")
def archive_task(user: User, task: Task) -> None:
    """Nothing is lost. Only the task's author or a lead may."""
    set_archived(user, task, archived=True)


@endpoint("POST tasks/<int:task>/unarchive/", "write", TaskDetail)
def unarchive_task(user: User, task: Task) -> Task:
    set_archived(user, task, archived=False)
    return selectors.get_task(user, task.pk)


@endpoint("POST tasks/<int:task>/duplicate/", "write", TaskDetail, status=201)
def duplicate_task(user: User, task: Task) -> Task:
    return selectors.get_task(user, drafts.duplicate_task(actor=user, task=task).pk)


@endpoint("GET tasks/<int:task>/hold/", "view", TaskStanding)
def read_hold(task: Task) -> dict[str, bool]:
    """A task is also held out by the hold of a copy, and also published if a task with its request is."""
    standing = standing_of(task)
    return {"held_out": standing.hold is not None, "published": standing.publication is not None}


@endpoint("POST tasks/<int:task>/hold/", "manage", TaskStanding)
def hold_task_out(user: User, task: Task) -> dict[str, bool]:
    holdout.hold_out(actor=user, task=task)
    return read_hold(task)


@endpoint("POST tasks/<int:task>/hold/lift/", "manage", TaskStanding)
def lift_hold(user: User, task: Task, body: HoldLifting) -> dict[str, bool]:
    holdout.lift(actor=user, task=task, reason=body.reason)
    return read_hold(task)


@endpoint("GET tasks/<int:task>/history/", "view", HistoryEntry, paged=True)
def list_history(task: Task) -> QuerySet[Snapshot]:
    return task.snapshots.select_related("author").defer("content")


@endpoint("GET tasks/<int:task>/history/<int:version>/", "view", PastVersion)
def read_past_version(task: Task, version: int) -> Snapshot:
    return get_object_or_404(task.snapshots, version=version)


@endpoint("POST tasks/<int:task>/restore/", "write", TaskDetail)
def restore_version(draft: Draft, body: Restoration) -> None:
    history.restore(draft, get_object_or_404(draft.task.snapshots, version=body.to_version))


@endpoint("POST tasks/<int:task>/undo/", "write", TaskDetail)
def undo_edit(draft: Draft, body: Versioned) -> None:
    history.undo(draft)


@endpoint("GET tasks/<int:task>/revisions/", "view", FrozenRevision, paged=True)
def list_revisions(task: Task) -> QuerySet[Revision]:
    return task.revisions.order_by("number")
