"""Small pieces of the sentences that specialists read."""

from collections.abc import Iterable, Mapping
from typing import Any

from worlds.engine.definition import Column, Table
from worlds.engine.titles import listed_keys
from worlds.engine.wording import in_sentence

Titles = Mapping[str, Mapping[str, str]]  # table, then key
MAX_SHOWN = 60


def listed(items: Iterable[str], joiner: str = "and", most: int = 6) -> str:
    words = list(dict.fromkeys(items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(text: str) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= MAX_SHOWN else flat[:MAX_SHOWN].rsplit(" ", 1)[0].rstrip(" ·,;:-") + "…"


def quoted(text: Any) -> str:
    return f"“{shortened(str(text))}”"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def noun(table: Table) -> str:
    return in_sentence(table.label)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def shown(column: Column, value: Any, titles: Titles | None = None) -> str:
    if value is None or value == "":
        return "empty"
    if column.references and (title := (titles or {}).get(column.references.table, {}).get(str(value))):
        return title
    if column.lists and (keys := listed_keys(column, value)):
        return ", ".join((titles or {}).get(column.lists, {}).get(key, key) for key in keys)
    if column.type == "boolean" and value in (True, False):
        return "yes" if value else "no"
    if column.choices:
        return str(value).replace("_", " ")
    return quoted(value) if column.type == "text" and not column.references else str(value)
