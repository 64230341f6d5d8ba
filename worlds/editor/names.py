"""The names that a world's files use, made from what people call things."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

_IRREGULAR = {"people": "person", "children": "child", "series": "series", "news": "news", "movies": "movie"}


def name_for(label: str, fallback: str, taken: Container[str] = ()) -> str:
    """Make a free name from a label, such as due_date for "Due date". A label in another script gets the fallback."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label[:200]))
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", plain).casefold())
    stem = "_".join(words)[:40].rstrip("_") or fallback
    stem = f"{fallback}_{stem}" if stem[0].isdigit() or stem in ("rowid", "oid") or stem.startswith("sqlite") else stem
    numbered = (f"{stem}_{number}" for number in count(2))
    return next(name for name in numbered if name not in taken) if stem in taken else stem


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
