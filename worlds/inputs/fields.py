"""Form fields made from a tool's arguments or a table's columns, and the values read back from them."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from goldsmith_runtime.engine.definition import Argument, Column
from goldsmith_runtime.english import Titles
from goldsmith_runtime.errors import UserError
from worlds.inputs.typed_values import read_typed

INITIALS = {word.lower(): word for word in ("ACL", "CI", "CIs", "HR", "KB", "SLA", "SLAs", "SQL")}
CAMEL_CASE = re.compile(r"[a-z]{2,}(?:[A-Z][a-z]+)+")


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    selected: bool = False


@dataclass(frozen=True)
class Field:
    argument: Argument
    name: str
    widget: str
    text: str = ""
    options: list[Option] = field(default_factory=list)
    picker_url: str = ""
    children: list["Field"] = field(default_factory=list)
    blank: "Field | None" = None  # what "Add another" copies


@dataclass(frozen=True)
class Picker:
    """Where reference fields search, and the names of the rows that they start with."""

    url: str  # with a query already
    titles: Titles
    # By "table.column". If given, fields offer these values and what is typed, and search nothing.
    known: Titles | None = None


def label_of(choice: object) -> str:
    """Write a stored word as people read it, so that in_progress becomes "In progress"."""
    return _label_of(str(choice))


@lru_cache(maxsize=4096)
def _label_of(words: str) -> str:
    if CAMEL_CASE.fullmatch(words):
        words = re.sub("([A-Z])", r"_\1", words).lower()
    text = " ".join(INITIALS.get(word, word) for word in words.split("_"))
    return text[:1].upper() + text[1:]


def as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def argument_for(column: Column, *, required: bool | None = None) -> Argument:
    return Argument(
        name=column.name,
        label=column.label,
        type=column.type,
        required=column.required if required is None else required,
        choices=column.choices,
        references=column.references,
        column=column.name,
        prose=column.compare == "prose",
    )


def build_field(argument: Argument, name: str, value: object, picker: Picker) -> Field:
    if argument.type == "object" and argument.fields:
        given = value if isinstance(value, dict) else {}
        children = [build_field(part, f"{name}.{part.name}", given.get(part.name), picker) for part in argument.fields]
        return Field(argument, name, "object", children=children)
    if argument.type == "list" and (item := argument.item):
        values = value if isinstance(value, list) else [] if value is None else [value]
        if item.choices or item.references:
            return Field(argument, name, "many", "", _options(item, values, picker), _search_url(item, picker))
        children = [build_field(item, f"{name}.{n}", one, picker) for n, one in enumerate(values or [None])]
        return Field(argument, name, "list", children=children, blank=build_field(item, f"{name}.#", None, picker))
    search_url = _search_url(argument, picker)
    if argument.choices or argument.references or search_url or argument.type == "boolean":
        options = _options(argument, [] if value is None else [value], picker)
        return Field(argument, name, "one", as_text(value), options, search_url)
    text = as_text(value)
    is_long = argument.prose or argument.type in ("list", "object") or "\n" in text
    return Field(argument, name, "prose" if is_long else argument.type, text)


def read_field(argument: Argument, name: str, data: QueryDict, clock: str) -> Any:
    """Return the value that was entered, or None if the field was left empty."""
    if argument.type == "object" and argument.fields:
        parts = {part.name: read_field(part, f"{name}.{part.name}", data, clock) for part in argument.fields}
        return {key: value for key, value in parts.items() if value is not None} or None
    if argument.type == "list" and (item := argument.item):
        if item.choices or item.references:
            return [parse_value(item, text, clock) for text in data.getlist(name) if text] or None
        numbered = re.compile(rf"{re.escape(name)}\.(\d{{1,6}})(?:\.|$)")
        positions = sorted({int(match[1]) for key in data if (match := numbered.match(key))})
        values = [read_field(item, f"{name}.{n}", data, clock) for n in positions]
        return [value for value in values if value is not None] or None
    text = typed_text(data, name)
    return parse_value(argument, text, clock) if text else None


def typed_text(data: QueryDict, name: str) -> str:
    # Browsers send line breaks as CRLF.
    return data.get(name, "").replace("\r\n", "\n").replace("\0", "").strip()


def _options(argument: Argument, values: list[object], picker: Picker) -> list[Option]:
    chosen = [as_text(value) for value in values]
    if (target := argument.references) and picker.known is not None:
        known = picker.known.get(f"{target.table}.{target.column}", {})
        return [Option(text, title, text in chosen) for text, title in known.items()]
    if argument.references:
        titles = picker.titles.get(argument.references.table, {})
        return [Option(text, titles.get(text, text), selected=True) for text in chosen]
    labels = {"true": "Yes", "false": "No"} if argument.type == "boolean" else {}
    labels |= {choice: label_of(choice) for choice in argument.choices}
    # An imported value that is not among the choices stays visible, so that saving does not drop it unseen.
    labels |= {text: text for text in chosen if text not in labels}
    return [Option(text, label, text in chosen) for text, label in labels.items()]


def _search_url(argument: Argument, picker: Picker) -> str:
    if picker.known is not None:
        return ""
    if argument.title_of:
        return f"{picker.url}&{urlencode({'table': argument.title_of})}"
    if argument.references is None:
        return ""
    return f"{picker.url}&{urlencode({'table': argument.references.table, 'column': argument.references.column})}"


def parse_value(argument: Argument, text: str, clock: str) -> Any:
    try:
        match argument.type:
            case "integer" | "number" | "instant":
                return read_typed(argument.label, argument.type, text, clock)
            case "boolean":
                return {"true": True, "false": False}[text]
            case "list" | "object":
                return json.loads(text)
    except (KeyError, ValueError, RecursionError):
        wanted = "Yes or No" if argument.type == "boolean" else "JSON"
        raise UserError(f"{argument.label} needs {wanted}, not “{text[:60]}”.") from None
    return text
