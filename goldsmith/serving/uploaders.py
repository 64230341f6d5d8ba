"""Who may send the site a large request: someone who is signed in, or who has a token."""

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from rest_framework.exceptions import AuthenticationFailed

from authoring.own_agent.services import AddressClosed, address_with
from authoring.own_agent.views import mcp_refusal
from core.error_pages import error_response
from goldsmith.api.errors import NO_TOKEN
from goldsmith.api.gate import TokenAuthentication
from goldsmith.serving.upload_gate import MAX_UNASKED_BYTES


def refusal_of_upload(request: HttpRequest, size: int) -> HttpResponse | None:
    if size > settings.MAX_REQUEST_BYTES:
        message = f"Goldsmith takes up to {settings.MAX_REQUEST_BYTES // 2**20} MB at once. Send it in smaller parts."
        return error_response(request, 413, "That is too large", message)
    if request.path == reverse("own-agent-mcp"):
        return _refusal_of_agent(request)
    if request.path.startswith("/api/"):
        return _refusal_of_script(request)
    if _is_signed_in(request):
        return None
    message = f"Sign in to send more than {MAX_UNASKED_BYTES / 10**6:g} MB."
    return error_response(request, 401 if request.headers.get("HX-Request") else 413, "Signed out", message)


def _refusal_of_agent(request: HttpRequest) -> HttpResponse | None:
    try:
        address_with(request.GET.get("token", ""))
    except AddressClosed as error:
        return mcp_refusal(str(error))
    return None


def _refusal_of_script(request: HttpRequest) -> HttpResponse | None:
    try:
        if TokenAuthentication().authenticate(request) or _is_signed_in(request):
            return None
        message = NO_TOKEN
    except AuthenticationFailed as error:
        message = str(error)
    refusal = error_response(request, 401, "Signed out", message)
    refusal["WWW-Authenticate"] = "Bearer"
    return refusal


def _is_signed_in(request: HttpRequest) -> bool:
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return get_user(request).is_authenticated
