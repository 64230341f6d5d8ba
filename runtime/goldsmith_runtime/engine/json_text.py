"""Counts the values in a JSON text without parsing it, since `[[],[],…]` takes twenty times its size in memory."""

from collections.abc import Iterable

_PIECE = 1_000_000


def count_values(text: str, most: int) -> int:
    """Count commas and opening brackets outside strings, which is about one for each value. Stop once past `most`."""
    return count_values_in((text[start : start + _PIECE] for start in range(0, len(text), _PIECE)), most)


def count_values_in(texts: Iterable[str], most: int) -> int:
    count, in_string, carried = 0, False, ""
    for text in texts:
        piece = carried + text
        if "\\" in piece:
            piece = piece.replace("\\\\", "").replace('\\"', "")
        carried = "\\" if piece.endswith("\\") else ""
        parts = piece.split('"')
        count += _marks("".join(parts[in_string::2]))
        in_string ^= len(parts) % 2 == 0
        if count > most:
            break
    return count


def has_more_values(text: str, most: int) -> bool:
    return len(text) > most and _marks(text) > most and count_values(text, most) > most


def _marks(text: str) -> int:
    return text.count(",") + text.count("[") + text.count("{")
