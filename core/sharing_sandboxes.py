"""Tells the sandboxes whose request they work for, and answers a person who has too much waiting."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from core.error_pages import RETRY_AFTER_SECONDS, error_response
from goldsmith_runtime.engine.sandbox.turns import Busy, working_for

MOST_IN_LINE = 16  # for a person, in each lane. Each holds a web thread.
TOO_MUCH = "Many of your pages or calls are already waiting for slow work. Nothing was changed. Try again in a moment."


class SandboxMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with working_for(lambda: request.user.pk, most_in_line=MOST_IN_LINE):
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Busy):
            return None
        response = error_response(request, 429, "Your earlier work is still running", TOO_MUCH)
        if request.method == "GET":
            response["Refresh"] = RETRY_AFTER_SECONDS  # A browser's tab then loads by itself when there is room.
        return response
