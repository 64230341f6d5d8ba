"""Turns every refusal into an answer of one shape."""

from django.core.exceptions import PermissionDenied
from django.http import Http404
from rest_framework.exceptions import NotAuthenticated, Throttled
from rest_framework.response import Response
from rest_framework.views import exception_handler

from authoring.drafts.services import EditConflict
from core.error_pages import error_body
from core.versions import Stale
from goldsmith.api.gate import REQUESTS
from goldsmith_runtime.errors import UserError

NOT_FOUND = "There is nothing at this address, or it belongs to a project that you are not a member of."
NO_TOKEN = "Send a personal token, as `Authorization: Bearer TOKEN`."


class Invalid(Exception):
    """The request does not fit the schema."""

    def __init__(self, fields: dict[str, str]) -> None:
        super().__init__(" ".join(f"{name}: {cause.rstrip('.')}." for name, cause in fields.items()))
        self.fields = fields


def as_response(error: Exception, context: dict[str, object]) -> Response | None:
    match error:
        case Invalid():
            return _refusal(400, str(error), fields=error.fields)
        case PermissionDenied():
            return _refusal(403, str(error))
        case Http404():
            return _refusal(404, NOT_FOUND)
        case EditConflict():
            return _refusal(409, f"The task is at version {error.task.version} now.", version=error.task.version)
        case Stale():
            return _refusal(409, str(error), changed=error.changes)
        case UserError():
            return _refusal(422, str(error))
    response = exception_handler(error, context)
    if response is not None:
        response.data = error_body(response.status_code, _in_our_words(error, response))
    return response


def _in_our_words(error: Exception, response: Response) -> str:
    if isinstance(error, Throttled):
        return f"A person can send {REQUESTS.most:,} requests a minute. Try again in {response['Retry-After']} s."
    return NO_TOKEN if isinstance(error, NotAuthenticated) else str(error)


def _refusal(status: int, message: str, **details: object) -> Response:
    return Response(error_body(status, message, **details), status=status)
