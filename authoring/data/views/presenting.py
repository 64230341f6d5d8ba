"""Turns the sandbox's rows into the grid's cells, with their names, colours and links."""

from dataclasses import dataclass
from urllib.parse import quote

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from authoring.data.sandboxed.grid import Grid
from authoring.data.sandboxed.layout import is_bookkeeping
from authoring.data.sandboxed.related import Referrers
from authoring.data.views.address import MOMENT, grid_url
from authoring.task_page.page import TaskPage
from goldsmith_runtime.engine.definition import Column, Row, Table
from worlds.inputs.values import show

CELL_CHARACTERS = 200
TONES = 6


@dataclass(frozen=True, slots=True)
class Cell:
    column: Column
    content: SafeString
    classes: str
    is_listed: bool  # in a row's panel, before "more"


@dataclass(frozen=True)
class Line:
    key: str
    link: str
    operation: str  # create or set, if the row is among the changes
    cells: list[Cell]

    @property
    def html(self) -> str:
        """Write the cells in Python, since a template would take most of the request for a thousand of them."""
        return mark_safe("".join([f'<td class="{cell.classes}">{cell.content}</td>' for cell in self.cells]))


@dataclass(frozen=True)
class Related:
    table: Table
    column: Column
    count: int
    link: str
    examples: list[tuple[str, str, str]]  # key, title and link


class Presenter:
    def __init__(self, page: TaskPage, table: Table, grid: Grid) -> None:
        self.table, self.grid, self.world = table, grid, page.world
        self._cells: dict[tuple[str, object, bool, bool], Cell] = {}  # most values come again in other rows
        self.base = grid_url(page, MOMENT, table="_").removesuffix("_")
        self.open = grid_url(page, table=table.name, page=grid.page if grid.page > 1 else None, row=None) + "&row="

    def line(self, row: Row, names: list[str], *, in_grid: bool) -> Line:
        key = self.table.key_of(row)
        entry = self.grid.changes.get(self.table.name, {}).get(key, {})
        changed = entry["set"] if isinstance(entry.get("set"), dict) else {}
        cells = [self._known_cell(name, row[name], name in changed, in_grid) for name in names]
        return Line(key, self.open + quote(key), "create" if entry.get("create") else "set" if changed else "", cells)

    def related(self, referrers: Referrers) -> Related:
        table = self.world.tables[referrers.table]
        link = f"{self.base}{table.name}&where={referrers.column}:is:{quote(str(referrers.value))}"
        examples = [
            (key, title, f"{self.base}{table.name}&row={quote(key)}") for key, title in referrers.examples.items()
        ]
        return Related(table, table.columns[referrers.column], referrers.count, link, examples)

    def _known_cell(self, name: str, value: object, is_changed: bool, in_grid: bool) -> Cell:
        if (key := (name, value, is_changed, in_grid)) not in self._cells:
            self._cells[key] = self._cell(self.table.columns[name], value, is_changed, in_grid)
        return self._cells[key]

    def _cell(self, column: Column, value: object, is_changed: bool, in_grid: bool) -> Cell:
        shown = show(column, value, self.grid.titles)
        is_timed = column.type == "instant" and len(shown.text) == len("2026-03-02 09:00:00")
        text = shown.text.replace("T", " ").removesuffix(":00") if is_timed else shown.text
        content = escape(text[:CELL_CHARACTERS] if in_grid else text)
        if value in column.choices:
            content = format_html('<span class="pill tone-{}">{}</span>', column.choices.index(value) % TONES, content)
        elif column.references and text:
            # In the grid the arrow keys lead from cell to cell, and Tab leads out.
            stop = -1 if in_grid else 0
            content = format_html('<a href="{}" tabindex="{}">{}</a>', self._link(column, value), stop, content)
        if shown.detail:
            content = format_html('{} <small class="row-id">{}</small>', content, shown.detail)
        marks = {
            "changed": is_changed,
            "fixed": column.name in self.table.key,
            "number": column.type in ("integer", "number"),
        }
        classes = " ".join(mark for mark, applies in marks.items() if applies)
        is_listed = is_changed or bool(text and not is_bookkeeping(self.table, column))
        return Cell(column, content, classes, is_listed)

    def _link(self, column: Column, value: object) -> str:
        target = self.table.references[column.name]
        by = "row=" if self.world.tables[target.table].key == (target.column,) else f"where={target.column}:is:"
        return f"{self.base}{target.table}&{by}{quote(str(value))}"
