"""What a person sees when a request fails: a page, for htmx plain text that becomes a toast, for the API JSON."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from core.outages import Outage, outage_of

RETRY_AFTER_SECONDS = 5
ERROR_CODES = {
    400: "invalid",
    401: "not_signed_in",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    422: "refused",
    429: "throttled",
    503: "unavailable",
    507: "disk_full",
}


def error_body(status: int, message: str, **details: object) -> dict[str, object]:
    """Build an error in the one shape that the API uses."""
    return {"error": {"code": ERROR_CODES.get(status, "server_error"), "message": message, "details": details}}


def error_response(request: HttpRequest, status: int, heading: str, message: str) -> HttpResponse:
    headers = {"Retry-After": RETRY_AFTER_SECONDS} if status in (429, 503) else {}
    if request.path.startswith("/api/"):
        return JsonResponse(error_body(status, message), status=status, headers=headers)
    if request.headers.get("HX-Request"):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8", headers=headers)
    # Rendered without the request, so that it needs no session or database: either may be what failed.
    page = render_to_string("core/error.html", {"heading": heading, "message": message})
    return HttpResponse(page, status=status, headers=headers)


def outage_response(request: HttpRequest, outage: Outage) -> HttpResponse:
    if outage is Outage.DISK_FULL:
        return error_response(request, 507, "There is no room for that", outage.message)
    return error_response(request, 503, "Goldsmith is not available just now", outage.message)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if outage := outage_of(exception):  # Django takes a session that it cannot save for one that was deleted.
        return outage_response(request, outage)
    if isinstance(exception, DisallowedHost):
        message = "Goldsmith does not answer to this address. Whoever runs it can add it to GOLDSMITH_ALLOWED_HOSTS."
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        message = "That is more than Goldsmith takes at once. Send it in smaller parts."
    else:
        message = "Goldsmith could not read the request. Reload the page and try again."
    return error_response(request, 400, "That request was refused", message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, "You cannot do that", str(exception) or "Your role does not allow it.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "Nothing was changed. Reload the page and try again, with cookies allowed for this site."
    return error_response(request, 403, "This page is out of date", message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "There is nothing at this address, or it belongs to a project that you are not a member of."
    return error_response(request, 404, "Not found", message)


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outage_of(sys.exception()):  # Django calls this while it handles the error, wherever that came from.
        return outage_response(request, outage)
    # A library can swallow the database's error and raise one of its own, as pydantic does.
    if connection.errors_occurred and not connection.is_usable():
        return outage_response(request, Outage.DATABASE_AWAY)
    message = "Goldsmith hit a fault of its own. Try again; if it goes on, the server's log has the details."
    return error_response(request, 500, "Something went wrong", message)
