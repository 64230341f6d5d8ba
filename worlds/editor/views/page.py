"""The page object and the access checks that all views of a project's own world share."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.functional import cached_property
from django.views.decorators.http import require_http_methods

from core.access import current_user, get_project, require
from goldsmith_runtime.engine.definition import Table, Tool, World
from goldsmith_runtime.engine.world_files import Files
from goldsmith_runtime.errors import UserError
from worlds.editor import services
from worlds.inputs.fields import typed_text
from worlds.models import OwnWorld

Response = TypeVar("Response", bound=HttpResponseBase)

form_view = require_http_methods(["GET", "POST"])


def go_to(request: HttpRequest, url: str, said: str) -> HttpResponse:
    """Load a whole page after a form is accepted. htmx sends the forms, so that a refusal keeps the typing."""
    messages.success(request, said)
    if request.headers.get("HX-Request"):
        return HttpResponse(status=204, headers={"HX-Redirect": url})
    return HttpResponseRedirect(url, status=303)


class WorldPage:
    def __init__(self, request: HttpRequest, own: OwnWorld) -> None:
        self.request, self.own, self.project = request, own, own.project
        self.user = current_user(request)
        self.is_post = request.method == "POST"

    @cached_property
    def world(self) -> World:
        return services.draft_of(self.own)

    @cached_property
    def files(self) -> Files:
        return services.draft_files(self.own)

    @property
    def edits(self) -> int:
        """The count of edits that the browser last saw."""
        text = self.text("edits")
        if not (text.isdecimal() and len(text) < 10):
            raise UserError("The page did not say which version it shows. Reload it and try again.")
        return int(text)

    def text(self, name: str) -> str:
        return typed_text(self.request.POST, name)

    def table(self, name: str) -> Table:
        if name not in self.world.tables:
            raise Http404
        return self.world.tables[name]

    def tool(self, name: str) -> Tool:
        if name not in self.world.tools:
            raise Http404
        return self.world.tools[name]

    def url(self, route: str, *arguments: str) -> str:
        return reverse(route, args=[self.project.slug, self.own.name, *arguments])

    def edit(self, summary: str, change: Callable[[Files], object]) -> None:
        services.edit_world(actor=self.user, world=self.own, edits=self.edits, summary=summary, change=change)

    def saved(self, route: str, *arguments: str, said: str = "Saved in the draft.") -> HttpResponse:
        return go_to(self.request, self.url(route, *arguments), said)

    def show(self, template: str, tab: str, **context: object) -> HttpResponse:
        shared = {
            "project": self.project,
            "own": self.own,
            "world": self.world,
            "tab": tab,
            "can_edit": services.may_edit(self.user, self.own),
            "latest": self.own.versions.first(),
            "is_published": services.is_published(self.own),
        }
        response = render(self.request, f"worlds/editor/{template}.html", shared | context)
        response["Cache-Control"] = "no-store"  # Going back must not show an old draft.
        return response


def world_view(view: Callable[..., Response], *, edits: bool = True) -> Callable[..., Response]:
    """Check that the person may see the world, and for a POST that they may edit it, unless it `edits` nothing."""

    @wraps(view)
    def checked(request: HttpRequest, slug: str, world: str, **arguments: str) -> Response:
        user = current_user(request)
        project = get_project(user, slug)
        own = services.get_own_world(user, project, world)
        if request.method == "POST":
            require(user, project, "write")
            if edits:
                services.require_editor(user, own)
        return view(WorldPage(request, own), **arguments)

    return checked
