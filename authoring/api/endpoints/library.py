"""Worlds, seeds and policies, and moving files in and out."""

import io
from datetime import datetime

from django.db.models import QuerySet
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from pydantic import Field

from authoring import drafts, selectors
from authoring.api.endpoints.programme import TaskName
from authoring.api.endpoints.validation import OfferedTool
from authoring.api.reading import Uploads
from authoring.api.routing import PROJECT, endpoint
from authoring.api.shapes import Given, Id, JobStatus, Person, Shown
from authoring.formats.bundle import Bundle, zip_bytes
from authoring.formats.files import files_at
from authoring.formats.layouts import LAYOUTS
from authoring.samples import sample_files
from authoring.seeds.services import check_latest
from authoring.transfer import exporting, importing, results
from authoring.transfer.views import as_input_file
from core.errors import UserError
from core.models import Job, Project, User
from worlds import services as worlds
from worlds.engine.definition import World
from worlds.models import PolicyVersion, Seed, SeedVersion


class WorldName(Shown):
    name: str
    title: str
    description: str


class WorldColumn(Shown):
    label: str
    type: str
    required: bool
    choices: list[str]


class WorldTable(Shown):
    label: str
    key: list[str]
    columns: dict[str, WorldColumn]


class WorldDetail(WorldName):
    tables: dict[str, WorldTable]
    tools: dict[str, OfferedTool]


class SavedVersion(Shown):
    name: str
    number: int
    digest: str
    created_by: Person | None
    created_at: datetime


class SeedName(Shown):
    id: int
    world: str


class SavedSeed(SavedVersion):
    seed: SeedName
    row_counts: dict[str, int]


class SavedPolicy(SavedVersion):
    text: str


class NewPolicy(Given):
    name: str
    text: str


class ImportQuery(Given):
    world: str | None = Field(default=None, description="For files that do not say which world they are of.")


class SampleSet(Given):
    name: str = Field(examples=["itsm"])


class TaskArrival(Shown):
    task: TaskName
    outcome: str
    notes: list[str]


class FileRemark(Shown):
    file: str
    note: str


class Imported(Shown):
    tasks: list[TaskArrival]
    data: list[results.ImportedData]
    file_notes: list[FileRemark]


class ExportChoice(Given):
    layout: str = Field(examples=list(LAYOUTS), description=f"One of {', '.join(LAYOUTS)}.")
    drafts: bool = Field(default=False, description="Also the tasks that are not approved.")
    tasks: list[Id] | None = Field(default=None, max_length=20_000, description="The default is all.")


class Loss(Shown):
    text: str
    tasks: list[str]


class ExportLosses(Shown):
    approved: int
    drafts: int
    losses: dict[str, list[Loss]]


@endpoint(f"GET {PROJECT}worlds/", "view", WorldName, paged=True)
def list_worlds(project: Project) -> list[World]:
    return list(worlds.outlines_of(project).values())


@endpoint(f"GET {PROJECT}worlds/<str:world>/", "view", WorldDetail)
def read_world(project: Project, world: str) -> World:
    if world not in worlds.world_names(project):
        raise Http404
    return worlds.current_world(world, project)


@endpoint(f"GET {PROJECT}seeds/", "view", SavedSeed, paged=True)
def list_seeds(project: Project) -> list[SeedVersion]:
    """The latest version of each. To add one, import it."""
    return [version for world in worlds.world_names(project) for version in worlds.seeds_of(project, world)]


@endpoint(f"GET {PROJECT}seeds/<int:seed>/versions/", "view", SavedSeed, paged=True)
def list_seed_versions(project: Project, seed: int) -> QuerySet[SeedVersion]:
    return get_object_or_404(Seed, project=project, pk=seed).versions.select_related("created_by")


@endpoint(f"POST {PROJECT}seeds/<int:seed>/check/", "write", JobStatus, status=202)
def check_seed(user: User, project: Project, seed: int) -> Job:
    """Tries the tasks that are on older versions on the latest."""
    return check_latest(actor=user, seed=get_object_or_404(Seed, project=project, pk=seed))


@endpoint(f"GET {PROJECT}policies/", "view", SavedPolicy, paged=True)
def list_policies(project: Project) -> list[PolicyVersion]:
    return worlds.policies_of(project)


@endpoint(f"POST {PROJECT}policies/", "write", SavedPolicy)
def save_policy(user: User, project: Project, body: NewPolicy) -> PolicyVersion:
    """Makes a new version, unless the latest has the same text. Tasks stay on the versions that they have."""
    version = worlds.save_policy(actor=user, project=project, name=body.name, text=body.text)
    drafts.pin_waiting(actor=user, project=project)
    return version


@endpoint(f"POST {PROJECT}imports/", "write", Imported)
def import_files(user: User, project: Project, query: ImportQuery, files: Uploads) -> results.ImportResult:
    """Tasks, seeds and policies in any known format: all of them or, if one is broken, none."""
    return importing.import_files(actor=user, project=project, files=map(as_input_file, files), world=query.world)


@endpoint(f"POST {PROJECT}imports/samples/", "write", Imported)
def import_samples(user: User, project: Project, body: SampleSet) -> results.ImportResult:
    return importing.import_files(actor=user, project=project, files=files_at(sample_files(body.name)))


@endpoint(f"POST {PROJECT}exports/", "view", "application/zip")
def export_tasks(user: User, project: Project, body: ExportChoice) -> FileResponse:
    export = preview_export(user, project, body)
    exporting.record_export(actor=user, project=project, layout=body.layout, export=export)
    return FileResponse(io.BytesIO(zip_bytes(export.files)), as_attachment=True, filename=f"{project.slug}.zip")


@endpoint(f"POST {PROJECT}exports/preview/", "view", ExportLosses)
def preview_export(user: User, project: Project, body: ExportChoice) -> Bundle:
    """What the layout cannot hold."""
    visible = selectors.visible_tasks(user, project).order_by("pk")
    tasks = list(visible if body.tasks is None else visible.filter(pk__in=body.tasks))
    if unknown := set(body.tasks or ()) - {task.pk for task in tasks}:
        raise UserError(f"The project has no task {min(unknown)}.")
    return exporting.prepare_export(actor=user, project=project, tasks=tasks, layout=body.layout, drafts=body.drafts)
