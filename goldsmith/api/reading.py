"""Reads a request's address, query, body and files, and checks them against the endpoint's types."""

from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from pydantic import BaseModel, ValidationError
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.request import Request

from authoring import selectors
from authoring.secrecy.readers import note_reader
from core.access import get_project
from core.files.limits import BrokenFile
from core.files.text import Flaw, check, parse_json
from core.models import Project, User
from goldsmith.api.errors import Invalid
from goldsmith_runtime.errors import MAX_FAULTS, plain_cause, too_many_faults
from programme.blind_solves import services as solving

FAULTS_SHOWN = 20
Shape = TypeVar("Shape", bound=BaseModel)
Uploads = list["UploadedFile[bytes]"]


def read_path(user: User, given: dict[str, Any]) -> tuple[Project | None, dict[str, Any]]:
    """Find the project, task or solve that the address names, if this person may see it, and its project."""
    if "project" in given:
        project = get_project(user, given["project"])
        return project, given | {"project": project}
    if "task" in given:
        task = selectors.get_task(user, given["task"])
        note_reader(actor=user, task=task)
        return task.project, given | {"task": task}
    if "solve" in given:
        solve = solving.get_solve(user, given["solve"])
        return solve.revision.task.project, given | {"solve": solve}
    return None, given


def read_body(request: Request, shape: type[Shape]) -> Shape:
    """Read JSON with the reader of task files and within Django's limit on a body. DRF's parser would skip both."""
    if request.content_type.partition(";")[0].strip().lower() != "application/json":
        raise UnsupportedMediaType(request.content_type, "Send JSON, with `Content-Type: application/json`.")
    try:
        return checked(parse_json("JSON", request.body.decode("utf-8-sig")), shape)
    except UnicodeDecodeError:
        raise Invalid({"body": "It is not UTF-8"}) from None
    except BrokenFile as error:
        raise Invalid({"body": str(error)}) from None


def read_files(request: Request) -> Uploads:
    files: Uploads = request.FILES.getlist("files")
    if not files:
        raise Invalid({"files": "Send at least one, as multipart/form-data"})
    return files


def cleaned(form: forms.Form) -> dict[str, Any]:
    """Validate a page's form for an endpoint that has the same rules, and return its values."""
    if not form.is_valid():
        raise Invalid({name: str(errors[0]) for name, errors in form.errors.items()})
    return form.cleaned_data


def checked(data: object, shape: type[Shape]) -> Shape:
    try:
        check(data)
        return shape.model_validate(data)
    except Flaw as flaw:
        raise Invalid({flaw.key or "body": flaw.cause}) from None
    except ValidationError as error:
        if error.error_count() > MAX_FAULTS:
            raise Invalid({"body": too_many_faults(error)}) from None
        faults = error.errors()[:FAULTS_SHOWN]
        raise Invalid({".".join(map(str, fault["loc"])) or "body": plain_cause(fault) for fault in faults}) from None
