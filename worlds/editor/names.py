"""The names that a world's files use, made from what people call things."""

import re
import unicodedata
from collections.abc import Container

import apsw

from goldsmith_runtime.engine.sql import quoted

_IRREGULAR = {"people": "person", "children": "child", "series": "series", "news": "news", "movies": "movie"}


def name_for(label: str, fallback: str, taken: Container[str] = ()) -> str:
    """Make a free name from a label, such as due_date for "Due date". A label in another script gets the fallback."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label[:200]))
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", plain).casefold())
    stem = "_".join(words)[:40].rstrip("_") or fallback
    stem = f"{fallback}_{stem}" if stem[0].isdigit() or stem in ("rowid", "oid") or stem.startswith("sqlite") else stem
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name


def singular(label: str) -> str:
    last = label.rpartition(" ")[2]
    if irregular := _IRREGULAR.get(last.lower()):
        return label.removesuffix(last) + last[0] + irregular[1:]
    for ending, instead in (
        ("(?<=..)ies", "y"),
        ("(?:(?<=ss)|(?<=x)|(?<=ch)|(?<=sh)|(?<=tus))es", ""),
        ("(?<=.[^sui])s", ""),
    ):
        shorter, found = re.subn(f"{ending}$", instead, label)
        if found:
            return shorter
    return label


def id_pattern(table: str) -> str:
    return f"{table.replace('_', '')[:4].upper()}_{{:03}}"


def in_sql(name: str) -> str:
    """Quote a name only where SQL needs it, so that the schema reads as if a person wrote it."""
    return quoted(name) if name.upper() in apsw.keywords else name
