"""Releases, and the Hugging Face Hub."""

from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from pydantic import Field

from core.models import Job, Project, User
from goldsmith.api.endpoints.tasks import TaskFilter
from goldsmith.api.endpoints.transfer import Imported, imported
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Counted, Given, JobStatus, Person, Shown
from publishing.hub import tokens
from publishing.imports import jobs as import_jobs
from publishing.models import Release
from publishing.releases import pushing, selectors, services

RELEASE = PROJECT + "releases/<int:release>/"


class NewRelease(Given):
    version: str = Field(examples=["1.0"])
    licence: str = Field(examples=["cc-by-4.0"])
    filter: TaskFilter | None = Field(default=None, description="Which of the approved tasks. The default is all.")
    hold_out_tag: str = ""
    layouts: list[str] = Field(default=[], description="To write besides Goldsmith's own.")


class FrozenRelease(Shown):
    id: int
    version: str
    title: str
    state: str = Field(description="building, ready or failed.")
    licence: str
    layouts: list[str]
    created_by: Person | None
    created_at: datetime
    job_id: int | None


class SplitChoice(Given):
    split: Literal["public", "held-out"] = Field(default="public", description="Only leads get the held-out one.")


class DownloadChoice(SplitChoice):
    unscreened: bool = Field(default=False, description="A lead takes files that may hold a secret. It is audited.")


class HubPush(SplitChoice):
    dataset: str
    private: bool = True


class HubDataset(Given):
    dataset: str
    revision: str | None = None
    world: str | None = None


class NewHubToken(Given):
    token: str = Field(description="Never shown again. Empty removes it.")


@endpoint(f"GET {PROJECT}releases/", "view", FrozenRelease, paged=True)
def list_releases(user: User, project: Project) -> QuerySet[Release]:
    return selectors.releases_of(user, project)


@endpoint(f"POST {PROJECT}releases/", "manage", FrozenRelease, status=202)
def create_release(user: User, project: Project, body: NewRelease) -> Release:
    """Freezes the approved tasks. A worker builds its files."""
    chosen = body.filter.chosen if body.filter else None
    return services.create_release(actor=user, project=project, chosen=chosen, **body.model_dump(exclude={"filter"}))


@endpoint(f"GET {RELEASE}", "view", FrozenRelease)
def read_release(user: User, project: Project, release: int) -> Release:
    return selectors.get_release(user, project, release)


@endpoint(f"DELETE {RELEASE}", "manage")
def delete_release(user: User, project: Project, release: int) -> None:
    services.delete_release(actor=user, release=read_release(user, project, release))


@endpoint(f"POST {RELEASE}build/", "manage", JobStatus, status=202)
def build_release_again(user: User, project: Project, release: int) -> Job:
    return services.build_again(actor=user, release=read_release(user, project, release))


@endpoint(f"GET {RELEASE}download/", "view", "application/zip")
def download_release(user: User, project: Project, release: int, query: DownloadChoice) -> FileResponse:
    found = read_release(user, project, release)
    content = services.download(actor=user, release=found, split=query.split, unscreened=query.unscreened)
    return FileResponse(content, as_attachment=True, filename=f"{project.slug}-{found.version}-{query.split}.zip")


@endpoint(f"POST {RELEASE}pushes/", "manage", JobStatus, status=202)
def push_release(user: User, project: Project, release: int, body: HubPush) -> Job:
    return pushing.push(actor=user, release=read_release(user, project, release), **body.model_dump()).job


@endpoint(f"POST {RELEASE}pushes/cancel/", "manage", Counted)
def cancel_pushes(user: User, project: Project, release: int) -> dict[str, int]:
    """Ends the release's unfinished pushes, whose jobs then fail."""
    return {"count": pushing.cancel(actor=user, release=read_release(user, project, release))}


@endpoint(f"POST {PROJECT}imports/hub/", "write", Imported)
def import_from_hub(user: User, project: Project, body: HubDataset) -> HttpResponse:
    return imported(
        import_jobs.begin(actor=user, project=project, order=import_jobs.Order(**body.model_dump()), files=[])
    )


@endpoint(f"PUT {PROJECT}hub-token/", "manage")
def save_hub_token(user: User, project: Project, body: NewHubToken) -> None:
    tokens.save_token(actor=user, project=project, token=body.token)
