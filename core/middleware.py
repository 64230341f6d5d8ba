from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from core.error_pages import error_response
from goldsmith_runtime.errors import UserError

GetResponse = Callable[[HttpRequest], HttpResponse]
LARGEST_ID = 2**63 - 1

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def content_security_policy(get_response: GetResponse) -> GetResponse:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return add_policy


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Requires a sign-in for every route that is not marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        if request.headers.get("HX-Request"):
            # htmx would follow a redirect and swap the sign-in page over the author's typing.
            return error_response(request, 401, "Signed out", "Your sign-in has expired.")
        return super().handle_no_permission(request, view_func)


class UserErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, UserError):
            return error_response(request, 422, "That could not be done", str(exception))
        return None


class StorableAddressMiddleware(MiddlewareMixin):
    """Answers 404 to an address with an id or a name that no database could hold, as looking it up would fail."""

    def process_view(self, request: HttpRequest, view: object, arguments: object, named: dict[str, object]) -> None:
        if "\0" in request.path or any(isinstance(value, int) and value > LARGEST_ID for value in named.values()):
            raise Http404
