"""A task's tables as spreadsheets."""

import io
from typing import Literal

from django.http import FileResponse
from pydantic import Field, TypeAdapter, ValidationError

from authoring.data import services
from authoring.data.sandboxed import sheets
from authoring.data.sandboxed.grid import View
from authoring.data.sandboxed.reading import Moment
from authoring.drafts.services import Draft
from authoring.models import Task
from goldsmith.api.editing import case_of, draft_in
from goldsmith.api.endpoints.data import TABLE, table_of
from goldsmith.api.reading import Uploads
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Shown, TaskDetail, Versioned
from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.errors import UserError, plain_fault
from worlds.spreadsheets.results import Choices, Heading, Question, ReadRow
from worlds.spreadsheets.sheets import MAX_FILE_BYTES


class SheetChoices(Versioned):
    choices: str = Field(
        default="{}",
        description='JSON: `answers` by question id, and `columns` by position, as in {"columns": {"0": "email"}}.',
    )


class SheetPreview(Shown):
    ready: bool = Field(description="Nothing is wrong or unanswered.")
    columns: list[Heading]
    questions: list[Question]
    notes: list[str]
    encoding: str = Field(description="Of a file that is not Unicode. The answer `encoding` names another.")
    counts: dict[str, int]
    rows: list[ReadRow] = Field(description="The first few, with those that have errors among them.")


class SheetKind(Given):
    kind: Literal["csv", "xlsx"] = "csv"


@endpoint(f"POST {TABLE}spreadsheets/preview/", "write", SheetPreview)
def preview_rows(draft: Draft, world: str, table: str, query: SheetChoices, files: Uploads) -> dict[str, object]:
    """How a spreadsheet would be read, and what has to be answered first. Nothing is stored."""
    found = table_of(draft.task, world, table)
    data, choices = _only(files), _choices(query, found)
    tried = sheets.try_upload(draft_in(draft, world).start(), found.name, data, choices)
    rows = [one.row for one in tried.preview]
    return vars(tried.reading) | {"ready": tried.changes is not None, "counts": tried.counts, "rows": rows}


@endpoint(f"POST {TABLE}spreadsheets/", "write", TaskDetail)
def upload_rows(draft: Draft, world: str, table: str, query: SheetChoices, files: Uploads) -> None:
    """One spreadsheet, all of it or none."""
    found = table_of(draft.task, world, table)
    services.upload_rows(draft=draft_in(draft, world), table=found, data=_only(files), choices=_choices(query, found))


@endpoint(f"GET {TABLE}download/", "view", "application/octet-stream")
def download_rows(task: Task, world: str, table: str, query: SheetKind) -> FileResponse:
    view, moment = View(table_of(task, world, table).name), Moment(case_of(task), world, 0)
    content = sheets.download(moment, view, query.kind)
    name = f"{view.table}.{query.kind}"
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type="application/octet-stream")


def _only(files: Uploads) -> bytes:
    if len(files) > 1:
        raise UserError("Send one spreadsheet at a time.")
    content: bytes = files[0].read(MAX_FILE_BYTES + 1)  # enough for the reader to refuse one that is too large
    return content


def _choices(query: SheetChoices, table: Table) -> Choices:
    try:
        choices = TypeAdapter(Choices).validate_json(query.choices)
    except ValidationError as error:
        raise UserError(f"choices: {plain_fault(error.errors()[0])}.") from None
    if unknown := [name for name in choices.columns.values() if name is not None and name not in table.columns]:
        raise UserError(f"choices: {table.name} has no column {unknown[0]}.")
    return choices
