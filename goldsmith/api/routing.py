"""Makes DRF views of typed functions, so that one signature gives the checks, the answer and the schema.

A function names what it needs: `user`, `request`, the parts of its address, `query`, `body` and uploaded `files`.
One that edits a task names the `draft`, and if it returns nothing, the answer is the task as it then stands.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal, TypeVar

from django.db.models import Model
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.functional import cached_property
from pydantic import BaseModel, TypeAdapter
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from authoring.drafts.services import Draft
from authoring.selectors import get_task
from core.access import Right, current_user, require, require_admin
from core.models import User
from core.repeats import HEADER, answer_to_repeat
from core.versions import Values, unchanged, version_of
from goldsmith.api import reading
from goldsmith.api.shapes import Paging, Versioned

PROJECT = "projects/<slug:project>/"
Function = TypeVar("Function", bound=Callable[..., object])
Result = TypeVar("Result")
Needs = Right | Literal["admin", "account"]


@dataclass
class Endpoint:
    """A decorator that registers a function as an endpoint.

    `values` reads the shared data whose version a GET gives as its ETag, and a write checks against its If-Match while
    the `owner` row is locked. Both name what they need, as the function does.
    """

    line: str  # a method and a route
    needs: Needs
    shows: Any = None  # The type of the answer, a media type for a file, or None for no answer.
    paged: bool = False
    status: int = 200
    prepare: Callable[[User, Any], Iterable[object]] = lambda user, items: items  # gives what is shown of a page
    values: Callable[..., Values] | None = None
    owner: Callable[..., Model] = lambda project: project

    def __call__(self, function: Function) -> Function:
        self.method, self.route = self.line.split()
        self.function: Callable[..., object] = function
        ENDPOINTS.append(self)
        return function

    @cached_property
    def takes(self) -> dict[str, Any]:
        return {name: parameter.annotation for name, parameter in inspect.signature(self.function).parameters.items()}

    @property
    def query(self) -> type[BaseModel] | None:
        return self.takes.get("query", Paging if self.paged else None)

    def answer(self, request: Request, address: dict[str, str | int]) -> HttpResponseBase:
        """Check rights, read the request and call the function. Rights come first, so no error gives anything away."""
        user = current_user(request)
        project, known = reading.read_path(user, address)
        if self.needs == "admin":
            require_admin(user)
        elif self.needs != "account":
            assert project is not None, "Only an address in a project can need a right in it."
            require(user, project, self.needs)
        if self.method == "POST" and (first := answer_to_repeat(request._request, request.headers.get(HEADER))):
            return first
        known |= {"user": user, "request": request}
        if self.query:
            known["query"] = reading.checked(request.query_params.dict(), self.query)
        if "body" in self.takes:
            known["body"] = reading.read_body(request, self.takes["body"])
        if "files" in self.takes:
            known["files"] = reading.read_files(request)
        if isinstance(given := known.get("body", known.get("query")), Versioned):
            known["draft"] = Draft(user, known["task"], given.version, may_withdraw=given.withdraw)
        if self.values is None:
            return self._respond(request, known)
        read = partial(_call, self.values, known)
        if self.method == "GET":
            version = version_of(read())  # First, so that it is never newer than the answer.
            response = self._respond(request, known)
            response["ETag"] = f'"{version}"'
            return response
        seen = request.headers.get("If-Match", "").removeprefix("W/").strip('"*')
        with unchanged(_call(self.owner, known), seen, read):
            return self._respond(request, known)

    def _respond(self, request: Request, known: dict[str, Any]) -> HttpResponseBase:
        result = self.function(**{name: known[name] for name in self.takes})
        if result is None and "draft" in self.takes:
            result = get_task(known["user"], known["task"].pk)
        if isinstance(result, HttpResponseBase):
            return result
        if result is None:
            return Response(status=204)
        data = self._page(request, known["query"], result) if self.paged else self._shown(result)
        return Response(data, status=self.status, headers={"Cache-Control": "no-store"})

    def _page(self, request: Request, paging: Paging, items: Any) -> dict[str, object]:
        count, end = len(items) if isinstance(items, list) else items.count(), paging.page * paging.page_size
        following = replace_query_param(request.build_absolute_uri(), "page", paging.page + 1) if end < count else None
        listed = self.prepare(current_user(request), items[end - paging.page_size : end])
        results = [self._shown(item) for item in listed]
        return {"count": count, "next": following, "results": results}

    def _shown(self, value: object) -> object:
        adapter = _adapter(self.shows)
        return adapter.dump_python(adapter.validate_python(value, from_attributes=True), mode="json")


ENDPOINTS: list[Endpoint] = []
endpoint = Endpoint


class EndpointView(APIView):
    parser_classes = [MultiPartParser]
    endpoints: dict[str, Endpoint]  # by method

    def respond(self, request: Request, **address: str | int) -> HttpResponseBase:
        return self.endpoints["GET" if request.method == "HEAD" else str(request.method)].answer(request, address)


def patterns() -> list[URLPattern]:
    routes: dict[str, dict[str, Endpoint]] = {}
    for one in ENDPOINTS:
        routes.setdefault(one.route, {})[one.method] = one
    found = []
    for route, endpoints in routes.items():
        handlers = {method.lower(): EndpointView.respond for method in endpoints}
        view: Any = type("View", (EndpointView,), {"endpoints": endpoints, **handlers})
        found.append(path(route, view.as_view()))
    return found


def _call(function: Callable[..., Result], known: dict[str, Any]) -> Result:
    return function(**{name: known[name] for name in inspect.signature(function).parameters})


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
