"""Pieces of the engine's messages."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


def shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else text[:79] + "…"


def shown_text(text: str) -> str:
    """Quote a text as a tool's refusal does."""
    return repr(text if len(text) <= 80 else text[:80] + "…")


def one_by_one(choices: Iterable[str]) -> str:
    """List the choices with commas between, putting in quotes any that holds a comma itself."""
    return ", ".join(f'"{choice}"' if "," in choice else choice for choice in choices)


def no_such(kind: str, name: object, known: Collection[str]) -> str:
    close = get_close_matches(str(name)[:100].lower(), known, n=1)
    return f"there is no {kind} {shown(name)}" + (f" (did you mean {close[0]!r}?)" if close else "")


def in_sentence(label: str) -> str:
    """Lower a label's opening capital, unless it starts with an abbreviation such as SLA."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]
