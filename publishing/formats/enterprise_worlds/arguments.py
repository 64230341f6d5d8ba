"""Converts a gold's arguments for Enterprise-Worlds, whose tools do not convert values as ours do."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from goldsmith_runtime.engine.definition import Argument
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.values import BOOLEANS
from goldsmith_runtime.task_file.spec import Step, TaskSpec
from publishing.formats.enterprise_worlds.task_object import WORLD

_BOOLEANS_AS_TEXT = {("list_users", "active")}
# A gold action that fails there is only logged, and runs are then compared with a gold that lacks it.
_ALWAYS_FAILS = {"delete_notifications"}
_IGNORED = {
    "add_new_user": ("user_name",),
    "update_user_details": ("user_name", "company_id"),
}
_NAMED_ONLY_BY_ID = {"update_knowledge_article": "knowledge_id"}


def steps_to_write(spec: TaskSpec) -> list[Step]:
    """Return the gold without steps that are refused for a tool not on offer, since all tools are offered there."""
    return [step for step in spec.gold if not (step.expect_refusal and step.name not in (spec.tools or [step.name]))]


def arguments_for(step: Step) -> dict[str, object]:
    tool = bundled_world(WORLD).tools.get(step.name)
    typed = _typed_fields(tool.arguments if tool else {}, step.arguments)
    for name, value in typed.items():
        if (step.name, name) in _BOOLEANS_AS_TEXT and isinstance(value, bool):
            typed[name] = str(value).lower()
    return typed


def differences(step: Step) -> Iterator[str]:
    """Say where a step does something else in Enterprise-Worlds, however its arguments are written."""
    tool = bundled_world(WORLD).tools.get(step.name)
    if tool is None or step.expect_refusal:
        return
    if step.name in _ALWAYS_FAILS:
        yield f"Its gold calls {step.name}, which always fails there, so a run that leaves that out passes."
    if step.name in _NAMED_ONLY_BY_ID and not step.arguments.get(key := _NAMED_ONLY_BY_ID[step.name]):
        yield f"Its gold calls {step.name} with no {key}, which fails there, so a run that leaves that out passes."
    for name in _IGNORED.get(step.name, ()):
        if step.arguments.get(name):
            yield f"Its gold gives {name} to {step.name}, which ignores it there."
    if tool.action == "update" and any(map(_is_blank, step.arguments.values())):
        yield f"Its gold clears a value with {step.name}, which may keep the value there or refuse the call."


def _typed_fields(declared: Mapping[str, Argument], given: Mapping[str, object]) -> dict[str, object]:
    return {name: _typed(declared[name], value) if name in declared else value for name, value in given.items()}


def _typed(argument: Argument, value: Any) -> object:
    if argument.type == "object" and isinstance(value, dict):
        return _typed_fields({field.name: field for field in argument.fields}, value)
    if argument.item and isinstance(value, list):
        return [_typed(argument.item, item) for item in value]
    if argument.type in ("boolean", "integer", "number") and _is_blank(value):
        return None
    if argument.type == "boolean":
        return BOOLEANS.get(str(value).strip().lower(), value)
    if (argument.type, type(value)) in {("integer", str), ("integer", float), ("number", str)}:
        with suppress(ValueError, OverflowError):  # Our tool refuses it too.
            number = float(value)
            return int(number) if number == int(number) else number
    return value


def _is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()
