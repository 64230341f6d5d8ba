"""Turns the arguments of a call, which may be anything, into clean values or a refusal."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any

from goldsmith_runtime.engine.definition import Action, Given, Refusal
from goldsmith_runtime.engine.tools.parameters import Parameter
from goldsmith_runtime.engine.values import BOOLEANS, NOT_TEXT
from goldsmith_runtime.engine.wording import one_by_one, shown_text

MAX_TEXT = 100_000
MAX_SEARCH_TEXT = 2_000
MAX_ITEMS = 1_000

Reader = Callable[[object], object]

_LEFT_OUT = object()
_NUMERAL = re.compile(r"[+-]?[0-9]{1,30}(\.[0-9]{0,30})?")


def shown(value: object) -> str:
    """Write a value as a refusal quotes it: short, and safe to encode."""
    if isinstance(value, str):
        return shown_text(value)
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int | float):
        return "such a large number" if abs(value) >= 2**63 else repr(value)
    return "an object" if isinstance(value, Mapping) else "a list" if isinstance(value, list) else "that kind of value"


def moment(text: str) -> datetime:
    """Read an ISO date or time as naive UTC. Raise ValueError or OverflowError for anything else."""
    parsed = datetime.fromisoformat(text.strip())
    return parsed.astimezone(UTC).replace(tzinfo=None) if parsed.tzinfo else parsed


def object_reader(parameters: Sequence[Parameter], action: Action, owner: str) -> Callable[[object], Given]:
    """Build a reader of arguments. It returns only those that were given, and None for a column to be cleared."""
    readers = {parameter.name: _reader(parameter, action) for parameter in parameters}
    required = [parameter.name for parameter in parameters if parameter.declared.required]

    def read(arguments: object) -> Given:
        if not isinstance(arguments, dict | Mapping):
            raise Refusal(f"{owner} takes an object of named values, not {shown(arguments)}.")
        given = {}
        for name, value in arguments.items():
            if name not in readers:
                raise Refusal(_unknown(name, list(readers), owner))
            if value is not None and (value := readers[name](value)) is not _LEFT_OUT:
                given[name] = value
        for name in required:
            if given.get(name) is None:
                raise Refusal(f"{owner} needs a value for {name}.")
        return given

    return read


def _unknown(name: object, known: list[str], owner: str) -> str:
    close = get_close_matches(name[:100], known, n=1) if isinstance(name, str) else []
    hint = f" Did you mean {close[0]}?" if close else ""
    return f"{owner} has no argument {shown(name)}.{hint} It takes {', '.join(known) or 'none'}."


def _reader(parameter: Parameter, action: Action) -> Reader:
    name = parameter.name
    read = object_reader(parameter.fields, action, name) if parameter.fields else _scalar_reader(parameter, action)
    separator = parameter.declared.separator
    if not parameter.several:
        return read

    def read_list(values: object) -> object:
        if separator:
            values = [part.strip() for part in _text(values, parameter).split(separator) if part.strip()]
        if not isinstance(values, list):
            raise Refusal(f"{name} must be a list, not {shown(values)}.")
        if len(values) > MAX_ITEMS:
            raise Refusal(f"{name} may hold at most {MAX_ITEMS:,} items.")
        items: list[Any] = [read(value) for value in values]
        if any(item is None or item is _LEFT_OUT for item in items):
            raise Refusal(f"{name} holds an empty item. Remove it.")
        if parameter.whole and parameter.must_exist:  # a set of rows, so that the caller's order decides nothing
            items = sorted(set(items))
        return items or _blank(parameter, action)

    return read_list


def _pairs(value: object, parameter: Parameter) -> dict[str, str]:
    if not isinstance(value, Mapping) or len(value) > MAX_ITEMS:
        raise Refusal(f"{parameter.name} must be an object of up to {MAX_ITEMS:,} texts, not {shown(value)}.")
    return {_text(name, parameter): _text(text, parameter) for name, text in value.items()}


def _scalar_reader(parameter: Parameter, action: Action) -> Reader:
    argument, declared, name = parameter.single, parameter.declared, parameter.name
    convert, choices, shape, least = _CONVERTERS[argument.type], argument.choices, declared.format, declared.min
    tidy, most = declared.tidy, declared.max

    def read(value: Any) -> object:
        if isinstance(value, str) and (not value or value.isspace()):
            return _blank(parameter, action)
        value = convert(value, parameter)
        if tidy:
            value = value.strip().lower() if tidy == "lower" else value.strip()
        if choices and value not in choices and str(value) not in choices:
            raise Refusal(f"{name} cannot be {shown(value)}. Choose one of: {one_by_one(choices)}.")
        if shape and not (_fits(value, shape.glob) and not _fits(value, shape.never)):
            raise Refusal(f"{name} cannot be {shown(value)}. Write it like {shape.example}.")
        if least is not None and value < least:
            raise Refusal(f"{name} cannot be less than {least}.")
        if most is not None and (len(value) if isinstance(value, str) else value) > most:
            raise Refusal(f"{name} cannot be more than {most}{' characters long' if isinstance(value, str) else ''}.")
        return value

    return read


def _fits(text: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(text, pattern) for pattern in patterns)


def _blank(parameter: Parameter, action: Action) -> object:
    """Read empty text as no value. It clears a column in an update, and must never widen what a delete removes."""
    if parameter.declared.clears:
        return None
    if parameter.role == "set" and action == "update":
        if parameter.column and parameter.column.required:
            raise Refusal(f"{parameter.name} cannot be empty. Give a value, or leave it out to keep the present one.")
        return None
    if parameter.role == "find" and action == "delete":
        raise Refusal(f"{parameter.name} cannot be empty. Give a value or leave it out.")
    return _LEFT_OUT


def _text(value: object, parameter: Parameter) -> str:
    if not isinstance(value, str):
        raise Refusal(f"{parameter.name} must be text, not {shown(value)}.")
    limit = MAX_SEARCH_TEXT if parameter.declared.match else MAX_TEXT
    if len(value) > limit:
        raise Refusal(f"{parameter.name} may be at most {limit:,} characters long.")
    if not value.isprintable() and NOT_TEXT.search(value):
        raise Refusal(f"{parameter.name} holds a character that is not text (a NUL or half of a surrogate pair).")
    return value


def _finite(value: object, parameter: Parameter, wanted: str) -> int | float:
    number = value
    if isinstance(value, str) and _NUMERAL.fullmatch(value.strip()):
        number = float(value) if "." in value else int(value)
    if isinstance(number, bool) or not isinstance(number, int | float) or abs(number) >= 2**63 or math.isnan(number):
        raise Refusal(f"{parameter.name} must be {wanted}, not {shown(value)}.")
    return number


def _number(value: object, parameter: Parameter) -> float:
    return float(_finite(value, parameter, "a number"))


def _integer(value: object, parameter: Parameter) -> int:
    number = _finite(value, parameter, "a whole number")
    if number != int(number):
        raise Refusal(f"{parameter.name} must be a whole number, not {shown(value)}.")
    return int(number)


def _boolean(value: object, parameter: Parameter) -> bool:
    if isinstance(value, int) and value in (0, 1):
        return bool(value)
    if isinstance(value, str) and value.strip().lower() in BOOLEANS:
        return BOOLEANS[value.strip().lower()]
    raise Refusal(f"{parameter.name} must be true or false, not {shown(value)}.")


def _instant(value: object, parameter: Parameter) -> str:
    if isinstance(value, str):
        with suppress(ValueError, OverflowError):
            parsed = moment(value)
            # As a bound, a bare date stays bare: it then sorts just before every time of that day.
            bare = parameter.role == "find" and parameter.match != "equals" and len(value.strip()) <= 10
            bare |= parameter.column is not None and parameter.column.date_only
            return parsed.date().isoformat() if bare else parsed.isoformat(" ", "seconds")
    raise Refusal(f"{parameter.name} must be a date or a time such as 2026-03-02 09:00:00, not {shown(value)}.")


_CONVERTERS: dict[str, Callable[[object, Parameter], object]] = {
    "text": _text,
    "integer": _integer,
    "number": _number,
    "boolean": _boolean,
    "instant": _instant,
    "object": _pairs,
}
