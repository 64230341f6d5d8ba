from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from core.error_pages import error_response
from core.errors import UserError

GetResponse = Callable[[HttpRequest], HttpResponse]
LARGEST_ID = 2**63 - 1
MAX_VISITOR_BYTES = 2_500_000  # above an MCP message, the most that anyone sends without signing in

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
    """Closes every route that is not marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if request.headers.get("HX-Request"):
            # htmx would follow a redirect and swap the sign-in page over the author's typing.
            return error_response(request, 401, "Signed out", "Your sign-in has expired.")
        return super().handle_no_permission(request, view_func)


class VisitorsSendLittleMiddleware(MiddlewareMixin):
    """The check for forged requests parses a whole upload before anything has asked who sent it.

    The API has no such check before its own, and reads a body only once it knows who is asking.
    """

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH") or ""
        is_large = length.isdecimal() and int(length) > MAX_VISITOR_BYTES
        if is_large and not request.path.startswith("/api/") and not request.user.is_authenticated:
            limit = f"Sign in to send more than {MAX_VISITOR_BYTES / 10**6:g} MB."
            return error_response(request, 401 if request.headers.get("HX-Request") else 413, "Signed out", limit)
        return None


class UserErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, UserError):
            return error_response(request, 422, "That could not be done", str(exception))
        return None


class StorableAddressMiddleware(MiddlewareMixin):
    """An address with an id or a name that no database could hold names nothing, and looking it up would fail."""

    def process_view(self, request: HttpRequest, view: object, arguments: object, named: dict[str, object]) -> None:
        if "\0" in request.path or any(isinstance(value, int) and value > LARGEST_ID for value in named.values()):
            raise Http404
