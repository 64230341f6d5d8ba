"""Worlds, seeds and policies."""

from datetime import datetime

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from authoring.data.seeds.services import check_latest
from authoring.drafts import services as drafts
from core.models import Job, Project, User
from goldsmith.api.endpoints.validation import OfferedTool
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Given, JobStatus, Person, Shown
from goldsmith_runtime.engine.definition import World
from worlds import services as worlds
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
