"""Reads a spreadsheet into a table's rows, and writes them out as one."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal, get_args

from authoring.data.sandboxed.editor import Editor, differs, edit, is_automatic
from authoring.data.sandboxed.grid import View, all_rows
from authoring.data.sandboxed.reading import Moment, Titles, titles_around, without_secrets
from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS_FOR_A_FILE, sandboxed
from goldsmith_runtime.engine.state import Changes, Start
from goldsmith_runtime.engine.values import BadValue
from worlds.spreadsheets.reading import read_for_starts
from worlds.spreadsheets.results import Choices, Reading, ReadRow
from worlds.spreadsheets.writing import write_csv, write_xlsx

PREVIEW_ROWS = 50

Fate = Literal["error", "waiting", "new", "changed", "unchanged"]
FATES: tuple[Fate, ...] = get_args(Fate)  # A preview shows rows of the earlier fates first.


@dataclass(frozen=True)
class Tried:
    row: ReadRow
    fate: Fate
    changed: list[str]


@dataclass(frozen=True)
class Upload:
    reading: Reading  # without its rows
    counts: dict[Fate, int]
    preview: list[Tried]
    titles: Titles
    changes: Changes | None  # the task's changes with these rows in, or None while anything is wrong or unanswered

    @property
    def first_problem(self) -> str:
        questions = (f"{question.text} (question {question.id})" for question in self.reading.questions)
        errors = (f"Line {one.row.line}: {error}" for one in self.preview for error in one.row.errors.values())
        return next(chain(questions, errors), "")


@sandboxed(LENGTHY, seconds=SECONDS_FOR_A_FILE)
def try_upload(start: Start, name: str, data: bytes | str, choices: Choices) -> Upload:
    reading = read_for_starts([start], name, data, choices)
    matched = {heading.column for heading in reading.columns if heading.column}

    def write(editor: Editor) -> tuple[list[Tried], Titles]:
        table = editor.world.tables[name]
        keyed = [row for row in reading.rows if _has_key(table, row.values)]
        editor.coming = {(name, table.key_of(row.values)) for row in keyed}
        # Rows that bring their own ids go first, so that no other row is given one of those.
        rows = keyed + [row for row in reading.rows if not _has_key(table, row.values)]
        tried = [_try(editor, table, row, matched) for row in rows] if matched else []
        tried.sort(key=lambda one: (FATES.index(one.fate), one.row.line))
        tried[:PREVIEW_ROWS] = sorted(
            (_masked(table, one) for one in tried[:PREVIEW_ROWS]), key=lambda one: one.row.line
        )
        return tried, titles_around(editor.session, [(table, one.row.values) for one in tried[:PREVIEW_ROWS]])

    edited = edit(start, write)
    tried, titles = edited.result
    counts = {fate: sum(one.fate == fate for one in tried) for fate in FATES}
    changes = edited.changes if reading.ready and not counts["error"] and not counts["waiting"] else None
    return Upload(replace(reading, rows=[]), counts, tried[:PREVIEW_ROWS], titles, changes)


@sandboxed(LENGTHY, seconds=SECONDS_FOR_A_FILE)
def download(moment: Moment, view: View, kind: Literal["csv", "xlsx"]) -> bytes:
    with moment.open() as session:
        write = write_csv if kind == "csv" else write_xlsx
        return write(session.world.tables[view.table], all_rows(moment, session, view))


def _try(editor: Editor, table: Table, row: ReadRow, matched: set[str]) -> Tried:
    if row.errors or matched - row.values.keys():
        return Tried(row, "error" if row.errors else "waiting", [])
    known = _known(editor, table, row.values)
    try:
        if known is None:
            editor.create(table, row.values)
            return Tried(row, "new", [])
        values = {name: value for name, value in row.values.items() if _is_news(table, name, value, known[name])}
        if values:
            editor.update(table, table.key_of(known), values)
    except BadValue as error:
        return Tried(replace(row, errors={error.column or "": str(error)}), "error", [])
    return Tried(row, "changed" if values else "unchanged", list(values))


def _known(editor: Editor, table: Table, values: Row) -> Row | None:
    """Find the row with this key or, if no key is given, the only one with this number."""
    if _has_key(table, values):
        return editor.session.row(table.name, table.key_of(values))
    numbers = {name: value for name, value in values.items() if value and table.columns[name].pattern}
    found = editor.matching(table, numbers, limit=2) if numbers else []
    return found[0] if len(found) == 1 else None


def _is_news(table: Table, name: str, given: object, stored: object) -> bool:
    column = table.columns[name]
    # An id, a stamp or a secret that is left blank keeps its value.
    stays = given is None and (name in table.key or is_automatic(table, column))
    return not stays and differs(column, given, stored)


def _has_key(table: Table, values: Row) -> bool:
    return all(values.get(name) is not None for name in table.key)


def _masked(table: Table, tried: Tried) -> Tried:
    return replace(tried, row=replace(tried.row, values=without_secrets(table, tried.row.values)))
