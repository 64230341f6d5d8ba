"""Values as people read them: references by name, choices by label."""

from dataclasses import dataclass
from html import escape

from django.utils.safestring import mark_safe

from goldsmith_runtime.engine.definition import Argument, Column, World
from goldsmith_runtime.engine.state import RowChange
from goldsmith_runtime.engine.titles import listed_keys
from goldsmith_runtime.english import Titles
from worlds.inputs.fields import as_text, label_of


@dataclass(frozen=True)
class Shown:
    text: str  # empty for no value
    detail: str = ""  # the id, set in small type beside a name

    @property
    def html(self) -> str:
        """Render the value here, since a page has hundreds and including a template for each would be slow."""
        if not self.text:
            return mark_safe('<span class="value-empty">empty</span>')
        detail = f' <small class="row-id">{escape(self.detail)}</small>' if self.detail else ""
        return mark_safe(f'<span class="value">{escape(self.text)}</span>{detail}')


@dataclass(frozen=True)
class ShownCell:
    label: str
    before: Shown
    after: Shown


@dataclass(frozen=True)
class ShownChange:
    operation: str
    table: str
    row: Shown
    cells: list[ShownCell]


def show(kind: Column | Argument | None, value: object, titles: Titles) -> Shown:
    if isinstance(value, list) and isinstance(kind, Argument) and kind.item:
        return Shown(", ".join(show(kind.item, one, titles).text for one in value))
    if isinstance(value, dict) and isinstance(kind, Argument) and kind.fields:
        fields = {field.name: field for field in kind.fields}
        parts = [f"{label_of(name)}: {show(fields.get(name), part, titles).text}" for name, part in value.items()]
        return Shown(" · ".join(parts))
    if isinstance(value, bool):
        return Shown("Yes" if value else "No")
    text = as_text(value)
    if kind is None or not text:
        return Shown(text)
    if isinstance(kind, Column) and kind.secret:
        return Shown("Hidden")
    if isinstance(kind, Column) and kind.lists and (keys := listed_keys(kind, value)):
        return Shown(", ".join(titles.get(kind.lists, {}).get(key, key) for key in keys))
    if kind.references and (title := titles.get(kind.references.table, {}).get(text)):
        return Shown(title, text)
    return Shown(label_of(text) if text in kind.choices else text)


def show_change(world: World, change: RowChange, titles: Titles) -> ShownChange:
    table, before, after = world.tables[change.table], change.before or {}, change.after or {}
    cells = [
        ShownCell(column.label, show(column, before.get(name), titles), show(column, after.get(name), titles))
        for name, column in table.columns.items()
        if after and before.get(name) != after.get(name) and not (column.stamp or column.secret or name in table.key)
    ]
    title = titles.get(table.name, {}).get(change.key)
    return ShownChange(change.operation, table.label, Shown(title, change.key) if title else Shown(change.key), cells)
