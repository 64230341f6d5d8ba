"""Who is let into the API, and how often."""

from contextlib import nullcontext
from datetime import timedelta
from typing import Any

from django.http import HttpRequest
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from core.accounts.tokens import owner_of
from core.limits import Limit, client_of
from core.models import User
from core.writing import unless_held_up

REQUESTS = Limit("API", 1_200, timedelta(minutes=1))


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: HttpRequest) -> tuple[User, None] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        user = owner_of(secret.strip())
        if user is None:
            raise AuthenticationFailed("That token is unknown, has expired or has been revoked.")
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BrowserAuthentication(SessionAuthentication):
    def enforce_csrf(self, request: Any) -> None:
        """Check Django's own request. Looking for the token in DRF's would make it refuse a body of JSON."""
        super().enforce_csrf(request._request)


class Throttle(BaseThrottle):
    """Limits requests by person, so that more tokens buy no more requests."""

    def allow_request(self, request: Request, view: object) -> bool:
        self.seconds = 0
        # Counting is a write, and a read must not wait for the end of a large import.
        with unless_held_up() if request.method in SAFE_METHODS else nullcontext():
            self.seconds = REQUESTS.spend(str(request.user.pk or client_of(request)))
        return not self.seconds

    def wait(self) -> int:
        return self.seconds


class AlwaysJson(DefaultContentNegotiation):
    """Always chooses JSON, since a client that asks for a zip must still be able to read an error."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type
