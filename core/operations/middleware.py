import logging
import re
import secrets
import time

from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware
from django.utils.functional import SimpleLazyObject

from core import logs
from core.middleware import GetResponse
from core.operations import tally

logger = logging.getLogger("goldsmith.requests")

PROBES = {"/healthz", "/healthz/web", "/metrics"}
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
GIVEN_ID = re.compile(r"[\w-]{8,64}", re.ASCII)


def observe(get_response: GetResponse) -> GetResponse:
    """Count and log each request by its route. Addresses can hold secrets, and are too many to count."""

    def observed(request: HttpRequest) -> HttpResponse:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        identifier = given if GIVEN_ID.fullmatch(given) else secrets.token_hex(8)
        outside = logs.request_id.set(identifier)
        try:
            started = time.perf_counter()
            response = get_response(request)
            if request.path not in PROBES:
                _note(request, response.status_code, time.perf_counter() - started)
        finally:
            logs.request_id.reset(outside)
        response["X-Request-ID"] = identifier
        return response

    return observed


def _note(request: HttpRequest, status: int, seconds: float) -> None:
    route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
    method = request.method if request.method in METHODS else "other"
    tally.add(route, method, status, seconds)
    if logger.isEnabledFor(logging.INFO):
        took = round(seconds * 1000, 1)
        fields = {"method": method, "route": route, "status": status, "duration_ms": took, "user": _user_id(request)}
        logger.info("%s %s: %s in %s ms", method, route, status, took, extra=fields)


def _user_id(request: HttpRequest) -> int | None:
    """Return the user's id only if it is loaded already, since loading could need a database that has just failed."""
    user = getattr(request, "user", None)
    if type(user) is SimpleLazyObject:
        user = getattr(request, "_cached_user", None)
    return getattr(user, "pk", None)


class HostMiddleware(CommonMiddleware):
    """Checks the host name, except for health checks and metrics, which may be asked for by any address."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        return None if request.path in PROBES else super().process_request(request)
