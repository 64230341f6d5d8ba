"""Errors whose message is written for the person who caused them, and plain words for what pydantic finds wrong."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Every process imports this module, and many never need pydantic.
    from pydantic import ValidationError
    from pydantic_core import ErrorDetails

# What a value should be, by the first word of the type that pydantic gives its fault.
KINDS = {
    "bool": "true or false",
    "bytes": "text",
    "dataclass": "an object, in { }",
    "date": "a date, such as 2026-03-02",
    "datetime": "a date and time, such as 2026-03-02T09:00:00",
    "decimal": "a number",
    "dict": "an object, in { }",
    "finite": "a number",
    "float": "a number",
    "int": "a whole number",
    "list": "a list, in [ ]",
    "model": "an object, in { }",
    "set": "a list, in [ ]",
    "string": "text",
    "tuple": "a list, in [ ]",
}
BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}
MAX_FAULTS = 10_000


class UserError(Exception):
    """The work cannot be done as asked. Pages show the message, and commands print it and exit with 2."""


class Unreadable(Exception):
    """A model's answer is not of the form that was asked for."""


def plain_fault(fault: "ErrorDetails") -> str:
    """Say where a fault is and what it is, counting from 1: "variants 2, name: this cannot be empty"."""
    keys = (f" {part + 1}" if isinstance(part, int) else f", {part}" for part in fault["loc"] if part != "[key]")
    place = "".join(keys).lstrip(", ")
    return f"{place}: {plain_cause(fault)}" if place else plain_cause(fault)


def plain_cause(fault: "ErrorDetails") -> str:
    """Say what is wrong with a value, as a clause with no capital and no full stop."""
    kind, given = fault["type"], fault.get("ctx", {})
    match kind:
        case "missing":
            return "this key is missing"
        case "extra_forbidden" | "unexpected_keyword_argument":
            return "this key is not part of the format. Check its spelling"
        case "too_long":
            return f"there can be up to {given['max_length']:,} {_things(fault)}, and this has {len(fault['input']):,}"
        case "string_too_long":
            return f"this can have up to {given['max_length']:,} characters, and has {len(fault['input']):,}"
        case "too_short" | "string_too_short" if given["min_length"] == 1:
            return "this cannot be empty"
        case "too_short":
            return f"there have to be at least {given['min_length']:,} {_things(fault)}"
        case "string_too_short":
            return f"this needs at least {given['min_length']:,} characters"
        case "greater_than" | "greater_than_equal" | "less_than" | "less_than_equal":
            [(bound, number)] = given.items()
            return f"this should be {BOUNDS[bound]} {f'{number:,}' if isinstance(number, int) else number}"
        case "literal_error" | "enum":
            return f"this should be {given['expected']}"
        case "union_tag_not_found":
            return "the key “kind” is missing"
        case "union_tag_invalid":
            return f"the kind “{given['tag']}” is not one of {given['expected_tags']}"
        case "string_pattern_mismatch":
            return "this has a character that is not allowed here, or lacks one that is needed"
        case "json_invalid":
            return f"this is not JSON ({given['error']})"
        case "value_error":
            return str(given["error"]).rstrip(".")
    wanted = KINDS.get(kind.partition("_")[0])
    return f"this should be {wanted}" if wanted else "this value cannot be used here"


def _things(fault: "ErrorDetails") -> str:
    """Name what a list holds, which its key usually says."""
    key = str(fault["loc"][-1]) if fault["loc"] else ""
    return "steps" if key == "gold" else key.replace("_", " ") if key.endswith("s") else "entries"


def too_many_faults(error: "ValidationError") -> str:
    """Say only how many faults there are, since pydantic can only list them all, at a kilobyte each."""
    return f"{error.error_count():,} of its values do not fit the format."
