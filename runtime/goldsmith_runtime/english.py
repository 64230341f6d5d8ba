"""Helpers for writing English messages, and for finding whole words in a text."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

from goldsmith_runtime.engine.definition import Column
from goldsmith_runtime.engine.titles import listed_keys

Titles = Mapping[str, Mapping[str, str]]  # table, then key
MAX_SHOWN = 60


def listed(items: Iterable[str], joiner: str = "and", most: int = 6) -> str:
    """Join distinct items as "a, b and c". Beyond `most`, the rest are counted."""
    words = list(dict.fromkeys(items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(text: str) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= MAX_SHOWN else flat[:MAX_SHOWN].rsplit(" ", 1)[0].rstrip(" ·,;:-") + "…"


def quoted(text: object) -> str:
    return f"“{shortened(str(text))}”"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def shown(column: Column, value: object, titles: Titles | None = None) -> str:
    """Spell a cell's value for a sentence, with a row's title in place of its key where `titles` has it."""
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


def whole_words(phrases: Iterable[str]) -> str:
    """Build a pattern that finds any of the phrases, the longest first."""
    words = "|".join(map(re.escape, sorted(filter(None, phrases), key=len, reverse=True))) or "(?!)"
    # The 3 of 2026-03-3, 3.5 or 09:3 is a part of something else. The date of 2026-03-03T09:00 stands whole.
    end = r"(?:(?!\w)|(?<=\d{4}-\d\d-\d\d)(?=T\d\d:))"
    return rf"(?<!\w)(?!(?<=\d[-.:])\d)(?:{words}){end}(?!(?<=\d)[-.:]\d)"


def says(text: str, phrase: str) -> bool:
    """Say whether the text holds the phrase as whole words, in the same case."""
    return phrase in text and re.search(whole_words([phrase]), text) is not None


def unused_name(name: str, taken: set[str]) -> str:
    """Return the name, numbered as in "Name (2)" if it is taken."""
    return next(choice for n in count(1) if (choice := name if n == 1 else f"{name} ({n})") not in taken)
