"""A tool's answer laid out for reading, with the place of each value so that a click can reuse it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeGuard

from goldsmith_runtime.engine.definition import Row, Table, World
from goldsmith_runtime.english import Titles
from goldsmith_runtime.runs.sources import Path, table_of
from worlds.inputs.fields import as_text, label_of
from worlds.inputs.values import Shown, show

ROWS_SHOWN = 30


@dataclass(frozen=True)
class Value:
    name: str
    label: str
    shown: Shown
    text: str
    path: str  # as JSON
    names_row: str  # "table.column" that this value can stand for in a later call


@dataclass(frozen=True)
class Block:
    """One record as labelled values, or a list of records as a table."""

    caption: str
    rows: list[list[Value]]
    is_list: bool = False
    left_out: int = 0


def blocks(
    world: World, result: object, titles: Titles, path: Path | None = None, caption: str = ""
) -> Iterator[Block]:
    path = path or []
    if _is_records(result):
        yield _listing(world, result, titles, path, caption)
    elif isinstance(result, dict):
        table = table_of(world, result)
        nested = {name: value for name, value in result.items() if isinstance(value, dict) or _is_records(value)}
        plain = [name for name, value in result.items() if name not in nested and value not in (None, [])]
        if plain:
            yield Block(caption, [[_value(table, name, result[name], titles, [*path, name]) for name in plain]])
        for name, value in nested.items():
            yield from blocks(world, value, titles, [*path, name], label_of(name))
    elif result not in (None, []):
        yield Block(caption, [[_value(None, "answer", result, titles, path)]])


def summary(world: World, result: object, titles: Titles) -> str:
    """Describe a tool's answer in a few words."""
    if isinstance(result, dict) and (table := table_of(world, result)):
        key = table.key_of(result)
        return titles.get(table.name, {}).get(key, key)
    parts = result.values() if isinstance(result, dict) else [result]
    records = next((part for part in parts if isinstance(part, list)), None)
    if records == []:
        return "nothing found"
    if records and _is_records(records) and (table := table_of(world, records[0])):
        return summary(world, records[0], titles) if len(records) == 1 else f"{table.plural} ({len(records)})"
    return ""


def _is_records(value: object) -> TypeGuard[list[Row]]:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _listing(world: World, records: list[Row], titles: Titles, path: Path, caption: str) -> Block:
    table, shown = table_of(world, records[0]), records[:ROWS_SHOWN]
    names = list(dict.fromkeys(name for record in shown for name, value in record.items() if value is not None))
    rows = [
        [_value(table, name, record.get(name), titles, [*path, position, name]) for name in names]
        for position, record in enumerate(shown)
    ]
    return Block(caption, rows, is_list=True, left_out=len(records) - len(shown))


def _value(table: Table | None, name: str, value: object, titles: Titles, path: Path) -> Value:
    column = table.columns.get(name) if table else None
    names_row = ""
    if table and column:
        target = column.references
        names_row = f"{target.table}.{target.column}" if target else f"{table.name}.{name}"
    label = column.label if column else label_of(name)
    return Value(name, label, show(column, value, titles), as_text(value), json.dumps(path), names_row)
