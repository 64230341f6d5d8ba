"""Reading a file of many JSON values: lines, or a list, compact or indented."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from core.files.text import MAX_VALUES, decode, value_at
from goldsmith_runtime.engine.json_text import has_more_values
from goldsmith_runtime.errors import UserError

MAX_FILE_BYTES = 500_000_000
MAX_FILE_VALUES = 20_000_000
_LIST = re.compile(r"\s*\[")
_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*")


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        # A pipe has no size until it has been read.
        if path.stat().st_size > MAX_FILE_BYTES or len(data := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise UserError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB. Split it up.")
    return data


def json_lines(
    name: str, data: bytes, encoding: str = "", say: Callable[[str], object] = str
) -> Iterator[tuple[int, object]]:
    """Yield each value with its line. `say` is told how the file was read, if it is not Unicode."""
    text, note = decode(name, data, encoding)
    if note:
        say(f"{name}: {note}")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if has_more_values(text, MAX_FILE_VALUES):
        raise UserError(f"{name} holds more than {MAX_FILE_VALUES:,} values. Split it up.")
    opening = _LIST.match(text)
    position, in_list = (opening.end(), True) if opening else (0, False)
    decoder, number = json.JSONDecoder(), text.count("\n", 0, position) + 1
    while (gap := _BETWEEN.match(text, position)) and (in_list or gap.end() < len(text)):
        number += gap[0].count("\n")
        if in_list and text.startswith("]", gap.end()):
            position, in_list = gap.end() + 1, False
            continue
        value, position = value_at(name, text, gap.end(), decoder)
        if position - gap.end() > MAX_VALUES and has_more_values(text[gap.end() : position], MAX_VALUES):
            raise UserError(f"{name}, line {number}: a line may hold up to {MAX_VALUES:,} values.")
        yield number, value
        number += text.count("\n", gap.end(), position)
