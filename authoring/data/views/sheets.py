"""Pasting and uploading rows, and downloading a table.

The browser sends the file again with each answer, so nothing is stored until the rows are added.
"""

from typing import Literal

from django.http import HttpResponse

from authoring.data import services
from authoring.data.sandboxed import sheets
from authoring.data.views.address import UNFILTERED, draft_of, grid_url, kept, moment_of, table_of, view_of
from authoring.task_page.page import TaskPage, task_action, task_view
from core.access import require
from core.files.decoding import ENCODINGS
from goldsmith_runtime.engine.definition import Table
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from worlds.inputs.values import Shown, show
from worlds.spreadsheets.results import Choices, Heading
from worlds.spreadsheets.sheets import MAX_FILE_BYTES

LEAVE_OUT = "-"
QUESTIONS_SHOWN = 10
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@task_view
def upload(page: TaskPage) -> HttpResponse:
    table = table_of(page)
    if page.request.method == "POST":
        services.upload_rows(draft=draft_of(page), table=table, data=_content(page), choices=_choices(page, table))
        return page.saved(grid_url(page, UNFILTERED, changed=1))
    require(page.user, page.project, "write")
    return page.part("authoring/data/upload.html", {"table": table, "query": kept(page)})


@task_action
def preview(page: TaskPage) -> HttpResponse:
    table = table_of(page)
    choices = _choices(page, table)
    context: dict[str, object] = {"table": table, "answers": choices.answers, "encodings": ENCODINGS}
    try:
        draft, content = draft_of(page), _content(page)
        tried = sheets.try_upload(draft.start(), table.name, content, choices)
    except UserError as error:
        return page.part(
            "authoring/data/preview.html", context | {"error": str(error), "encoding": choices.answers.get("encoding")}
        )
    headings = [heading for heading in tried.reading.columns if heading.text or heading.column or heading.problem]
    context |= {
        "tried": tried,
        "encoding": tried.reading.encoding,
        "questions": tried.reading.questions[:QUESTIONS_SHOWN],
        "headings": [
            (heading, table.columns.get(heading.column or ""), page.request.POST.get(f"column.{heading.position}", ""))
            for heading in headings
        ],
        "lines": [_line(table, one, headings, tried) for one in tried.preview],
        "total": sum(tried.counts.values()),
        "action": _action(tried),
    }
    return page.part("authoring/data/preview.html", context)


@task_view
def download(page: TaskPage) -> HttpResponse:
    kind: Literal["csv", "xlsx"] = "xlsx" if page.request.GET.get("as") == "xlsx" else "csv"
    view = view_of(page)
    content = sheets.download(moment_of(page), view, kind)
    disposition = f'attachment; filename="{view.table}.{kind}"'  # a table's name is a plain word
    return HttpResponse(content, content_type=CONTENT_TYPES[kind], headers={"Content-Disposition": disposition})


def _content(page: TaskPage) -> bytes | str:
    if file := page.request.FILES.get("file"):
        content: bytes = file.read(MAX_FILE_BYTES + 1)  # enough for the reader to refuse one that is too large
        return content
    if not (pasted := page.request.POST.get("pasted", "")).strip():
        raise UserError("Paste some rows, or choose a file.")
    return pasted.replace("\r\n", "\n")


def _choices(page: TaskPage, table: Table) -> Choices:
    answers: dict[str, str] = {}
    columns: dict[int, str | None] = {}
    for name in page.request.POST:
        kind, _, about = name.partition(".")
        value = page.request.POST.get(name, "")
        if kind == "answer" and "forget" not in page.request.POST:
            answers[about] = value
        elif kind == "column" and about.isdecimal() and len(about) < 6 and value in (LEAVE_OUT, *table.columns):
            columns[int(about)] = None if value == LEAVE_OUT else value
    return Choices(answers, columns)


def _action(tried: sheets.Upload) -> str:
    """Return the button's label, which is empty if there is nothing that it can do."""
    new, changed = tried.counts["new"], tried.counts["changed"]
    parts = [f"{verb} {counted(count, 'row')}" for verb, count in (("add", new), ("update", changed)) if count]
    return "" if tried.changes is None else " and ".join(parts).capitalize()


def _line(table: Table, one: sheets.Tried, headings: list[Heading], tried: sheets.Upload) -> dict[str, object]:
    row, cells = one.row, []
    for heading in headings:
        name = heading.column or ""
        value = (
            show(table.columns[name], row.values[name], tried.titles)
            if name in row.values
            else Shown(row.cells[heading.position])
        )
        cells.append(
            {"value": value, "error": row.errors.get(name), "is_changed": name in one.changed, "is_used": bool(name)}
        )
    shown = {heading.column for heading in headings}
    return {
        "number": row.line,
        "fate": one.fate,
        "cells": cells,
        "errors": [text for name, text in row.errors.items() if name not in shown],
    }
