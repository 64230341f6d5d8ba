"""Text and JSON as people save them, read strictly enough that nothing is lost or changed on the way in."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence

from core.files import decoding
from core.files.limits import MAX_FILE_VALUES, Allowance, BrokenFile
from goldsmith_runtime.engine.json_text import count_values, has_more_values
from goldsmith_runtime.engine.values import NOT_TEXT

MAX_DEPTH = 64
MAX_VALUES = 1_000_000  # in a task or a request. A file may hold more
MAX_LINES = 1_000_000
_SPACE = re.compile(r"\s*")

KeyPath = Sequence[str | int]


class Flaw(Exception):
    """A fault at one key of a parsed value. The code that catches it adds the names of the file and the task."""

    def __init__(self, path: KeyPath, cause: str) -> None:
        super().__init__(cause)
        self.path = tuple(path)
        self.cause = cause

    @property
    def key(self) -> str:
        parts = (f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in self.path)
        return "".join(parts).removeprefix(".")


class _RepeatedKey(str):
    """Stands in for an object that has this key twice, until `check` finds where it is."""


def decode(name: str, data: bytes, encoding: str = "") -> tuple[str, str]:
    """Return a file's text, and a note for the user if it was not Unicode."""
    try:
        decoded = decoding.decode(data, encoding)
    except decoding.NotText as error:
        raise BrokenFile(name, str(error)) from None
    text = decoded.text
    # Mixed line ends are left alone, since there they belong to the values of an SQL seed.
    if text.count("\n") in (0, text.count("\r\n")):
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise BrokenFile(name, "a NUL character cannot be stored.", _place(text, text.index("\0")))
    return text, decoded.note


def parse_file(name: str, text: str, allowance: Allowance) -> object:
    """Parse a JSON file, and count its values against the import's allowance."""
    values = count_values(text, MAX_FILE_VALUES)
    if values <= MAX_FILE_VALUES:
        allowance.spend(name, values=values)
    return parse_json(name, text, MAX_FILE_VALUES)


def parse_json(name: str, text: str, most: int = MAX_VALUES) -> object:
    """Parse one JSON value, or JSON Lines as a list. The caller must pass the result to `check`."""
    if has_more_values(text, most):
        raise BrokenFile(name, f"it holds more than {most:,} values.")
    decoder = json.JSONDecoder(object_pairs_hook=object_of)
    values, position = [], _skip_space(text, 0)
    while position < len(text):
        value, end = value_at(name, text, position, decoder)
        values.append(value)
        if len(values) > MAX_LINES:
            raise BrokenFile(name, f"it holds more than {MAX_LINES:,} lines of JSON.")
        position = _skip_space(text, end)
    if not values:
        raise BrokenFile(name, "the file is empty.")
    return values[0] if len(values) == 1 else values


def value_at(name: str, text: str, position: int, decoder: json.JSONDecoder) -> tuple[object, int]:
    """Read the JSON value that starts at `position`, and return it with the position of its end."""
    try:
        return decoder.raw_decode(text, position)
    except json.JSONDecodeError as error:
        raise BrokenFile(name, syntax_cause(error), _place(text, error.pos)) from None
    except RecursionError:
        raise BrokenFile(name, f"it is nested more than {MAX_DEPTH} deep.", _place(text, position)) from None
    except ValueError:
        raise BrokenFile(name, "a number in this value has too many digits.", _place(text, position)) from None


def parse_cell(value: object, path: KeyPath) -> object:
    """Parse a dataset's cell that holds JSON as a string. Any other value is returned as it is."""
    if isinstance(value, str):
        if has_more_values(value, MAX_VALUES):
            raise Flaw(path, f"it holds more than {MAX_VALUES:,} values.")
        try:
            value = json.loads(value, object_pairs_hook=object_of)
        except json.JSONDecodeError as error:
            raise Flaw(path, f"{syntax_cause(error)} ({_place(error.doc, error.pos)} of the cell)") from None
        except (RecursionError, ValueError):
            raise Flaw(path, "its JSON is nested too deeply, or has a number with too many digits.") from None
        check(value, tuple(path))
    return value


def parse_task_cell(row: dict[str, object], column: str) -> dict[str, object]:
    record = parse_cell(row.get(column), [column])
    if not isinstance(record, dict):
        raise Flaw([column], "this should be the whole task, as a JSON object.")
    return record


def check(value: object, path: tuple[str | int, ...] = ()) -> None:
    """Refuse what JSON parsers let through, but which would be dropped silently or could not be stored."""
    if isinstance(value, _RepeatedKey):
        raise Flaw(path, f"the key “{value[:80]}” appears twice, so one of its values would be lost.")
    if isinstance(value, str):
        if found := NOT_TEXT.search(value):
            kind = "a NUL character" if found[0] == "\0" else "half of a character (a lone surrogate)"
            raise Flaw(path, f"the text holds {kind}, \\u{ord(found[0]):04x}, which cannot be stored.")
    elif isinstance(value, (dict, list)):
        if len(path) >= MAX_DEPTH:
            raise Flaw(path[:4], f"it is nested more than {MAX_DEPTH} deep.")
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(key, str) and not key.isidentifier():
                check(key, path)
            if not (item is None or type(item) is int or (type(item) is str and item.isprintable())):
                check(item, (*path, key))
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise Flaw(path, f"{json.dumps(value)} is not a number that can be stored. Use null for no value.")
    elif value is not None and not isinstance(value, int):
        raise Flaw(path, f"a value of the type {type(value).__name__} has no place in a task.")


def check_size(task: object) -> None:
    """Refuse a task with too many values, since each takes ten times the memory once the task is validated."""
    waiting, count = [task], 0
    while waiting:
        value = waiting.pop()
        if isinstance(value, (dict, list)):
            if (count := count + len(value)) > MAX_VALUES:
                raise Flaw((), f"a task may hold up to {MAX_VALUES:,} values.")
            waiting += value.values() if isinstance(value, dict) else value


def json_bytes(value: object) -> bytes:
    return (json.dumps(value, ensure_ascii=False, indent=1) + "\n").encode()


def json_cell(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def object_of(pairs: list[tuple[str, object]]) -> dict[str, object] | _RepeatedKey:
    value = dict(pairs)
    if len(value) == len(pairs):
        return value
    return _RepeatedKey(Counter(key for key, _ in pairs).most_common(1)[0][0])


def _skip_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def _place(text: str, position: int) -> str:
    line = text.count("\n", 0, position) + 1
    column = position - text.rfind("\n", 0, position)
    return f"line {line}, column {column}"


def syntax_cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 20].strip()
    if not rest:
        return "the JSON ends too early. The file may be cut short."
    if rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return f"JSON allows no comma before “{rest[0]}”."
    if rest.startswith(("//", "/*", "#")):
        return "JSON allows no comments."
    problem = error.msg.removesuffix(" at").removesuffix(" starting")
    # One character only, since the text at a fault may be a secret.
    return f"this is not valid JSON ({problem[0].lower()}{problem[1:]} at “{rest[0]}”)."
