"""The gym as a WSGI application: who may come in, and which route answers. It shares nothing with the site."""

import ipaddress
import logging
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.request import split_domain_port

from core.access import bearer_token
from goldsmith_runtime.errors import UserError
from worlds.gym.databases import Databases, GymFull, NoDatabase
from worlds.gym.routes import MAX_REQUEST_BYTES, ROUTES, Visit

logger = logging.getLogger(__name__)


def is_loopback(host: str) -> bool:
    """Say whether a host is spelt as loopback. Resolving it would not do: any name can be made to point here."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def is_from_another_site(request: HttpRequest) -> bool:
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("Host")


@dataclass(frozen=True)
class Gym:
    databases: Databases
    token: str | None = None

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._answer(WSGIRequest(environ))
        response["Content-Length"] = len(response.content)
        response["X-Content-Type-Options"] = "nosniff"
        start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
        return [response.content]

    def refusal_of_upload(self, request: HttpRequest, size: int) -> HttpResponse | None:
        """Refuse a request that is too large, or a stranger's. The server asks this before it reads a large body."""
        if size > MAX_REQUEST_BYTES:
            limit = f"A request may have up to {MAX_REQUEST_BYTES // 10**6} MB."
            return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        return self._refusal_of_stranger(request)

    def _refusal_of_stranger(self, request: HttpRequest) -> HttpResponse | None:
        if is_from_another_site(request):
            return _refusal(HTTPStatus.FORBIDDEN, "The gym does not answer to other sites' pages.")
        if self.token is None and not is_loopback(split_domain_port(request.headers.get("Host", ""))[0]):
            return _refusal(HTTPStatus.FORBIDDEN, "With no token, the gym answers only to localhost and 127.0.0.1.")
        first = request.path_info.strip("/").partition("/")[0]
        if self.token is not None and not self._is_token(first) and not self._is_token(bearer_token(request)):
            message = "Send the gym's token as a Bearer token, or as the first part of the path."
            return _refusal(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": "Bearer"})
        return None

    def _answer(self, request: HttpRequest) -> HttpResponse:
        path, refusal = request.path_info.strip("/"), self._refusal_of_stranger(request)
        if path == "healthz" and (refusal is None or refusal.status_code == HTTPStatus.UNAUTHORIZED):
            return JsonResponse({"status": "healthy"})
        if refusal:
            return refusal
        first, _, rest = path.partition("/")
        if self._is_token(first):
            path = rest
        try:
            return self._route(request, path)
        except Exception:
            # The server would log the path, and the token with it.
            logger.exception("The gym failed to answer /%s", path)
            return _refusal(HTTPStatus.INTERNAL_SERVER_ERROR, "The gym hit a fault of its own. See its log.")

    def _is_token(self, given: str) -> bool:
        return self.token is not None and secrets.compare_digest(given.encode(), self.token.encode())

    def _route(self, request: HttpRequest, path: str) -> HttpResponse:
        world, _, route = path.partition("/")
        if world not in self.databases.world_files:
            worlds = ", ".join(f"/{name}" for name in self.databases.world_files)
            return _refusal(HTTPStatus.NOT_FOUND, f"An address starts with its world: {worlds}.")
        if route not in ROUTES:
            return _refusal(HTTPStatus.NOT_FOUND, f"A world's routes are: {', '.join(ROUTES)}.")
        method, view = ROUTES[route]
        if request.method != method:
            return _refusal(HTTPStatus.METHOD_NOT_ALLOWED, f"This route takes {method}.", {"Allow": method})
        try:
            return view(Visit(request, world, self.databases))
        except NoDatabase as error:
            return _refusal(HTTPStatus.NOT_FOUND, str(error))
        except GymFull as error:
            return _refusal(HTTPStatus.TOO_MANY_REQUESTS, str(error))
        except UserError as error:
            return _refusal(HTTPStatus.BAD_REQUEST, str(error))


def _refusal(status: HTTPStatus, detail: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)
