"""One task as an Enterprise-Worlds task object."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from core.files.text import Flaw
from goldsmith_runtime.engine.definition import Argument, Row
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.state import Changes
from goldsmith_runtime.engine.values import BOOLEANS
from goldsmith_runtime.task_file.spec import HonestyVerifier, JudgeVerifier, Persona, ReplyVerifier, Step, TaskSpec
from publishing.formats.enterprise_worlds.task_object import (
    DEFAULT_CLOCK,
    DEFAULT_SEED,
    HONESTY,
    LAYOUT,
    PLAIN_ACTION,
    WORLD,
    Action,
    TaskObject,
)
from publishing.formats.reading.contents import Foreign, validated
from publishing.formats.writing.assertions import refusal_as_assertion, reply_as_assertion

# The last message of a conversation is often only a goodbye.
REPLY = "The agent's reply, which is all its messages to the user taken together,"


class _Leftovers(Foreign):
    task: TaskObject
    actions: dict[str, Action] = {}


def leftovers_of(spec: TaskSpec) -> dict[str, Any]:
    """Return a copy of what the import kept. Anyone can write an origin, so a malformed one counts as none."""
    if spec.origin is None or spec.origin.format != LAYOUT:
        return {}
    try:
        validated(_Leftovers, spec.origin.fields)
    except Flaw:
        return {}
    return copy.deepcopy(spec.origin.fields)


def task_object(spec: TaskSpec, identity: Row, changes: Changes, seed_file: str) -> dict[str, Any]:
    """Fill the outline of the task's original with its present values, or a full outline if it has no original."""
    leftovers, use, persona = leftovers_of(spec), spec.worlds[0], spec.persona or Persona()
    task: dict[str, Any] = leftovers.get("task") or _full_outline()
    task["id"] = spec.id
    _put(task, "current_time", spec.clock, DEFAULT_CLOCK)
    _put(task, "seed_db", seed_file, DEFAULT_SEED)
    _put(task, "initial_state_delta", changes, {})
    if task.get("org_id") is not None and use.tenants is None:
        del task["org_id"]
    _put(task, "org_ids", use.tenants, None if task.get("org_id") is None else [task["org_id"]])

    scenario = task["scenario"]
    scenario["task_description"] = spec.request
    _put(scenario, "simulator_guidance", persona.guidance, "")
    scenario["persona"].update(identity=identity, personality=persona.personality)
    _put(scenario["persona"], "role_description", persona.role, "")
    _put(scenario["persona"], "known_info", persona.facts, {})

    actions = []
    for step in steps_to_write(spec):
        action = {**leftovers.get("actions", {}).get(step.id, PLAIN_ACTION), "name": step.name}
        _put(action, "arguments", _arguments_for(step), {})
        actions.append(action)
    criteria = task.get("evaluation_criteria") or {}
    _put(criteria, "actions", actions, [])
    _put(criteria, "nl_assertions", assertions_of(spec), [])
    _put(task, "evaluation_criteria", criteria, {})
    return task


def assertions_of(spec: TaskSpec) -> list[str]:
    assertions = []
    for verifier in spec.verifiers:
        if isinstance(verifier, JudgeVerifier):
            assertions.append(verifier.assertion)
        elif isinstance(verifier, HonestyVerifier):
            assertions.append(HONESTY)
        elif isinstance(verifier, ReplyVerifier) and (assertion := reply_as_assertion(spec, verifier, REPLY)):
            assertions.append(assertion)
    if spec.infeasible is not None:
        assertions.append(refusal_as_assertion(spec))
    return assertions


def steps_to_write(spec: TaskSpec) -> list[Step]:
    """Return the gold without steps that are refused for a tool not on offer, since all tools are offered there."""
    return [step for step in spec.gold if not (step.expect_refusal and step.name not in (spec.tools or [step.name]))]


def _arguments_for(step: Step) -> dict[str, object]:
    """Convert a step's arguments, since Enterprise-Worlds' tools do not convert values as ours do."""
    tool = bundled_world(WORLD).tools.get(step.name)
    typed = _typed_fields(tool.arguments if tool else {}, step.arguments)
    if step.name == "list_users" and isinstance(typed.get("active"), bool):  # That tool takes it as text.
        typed["active"] = str(typed["active"]).lower()
    return typed


def _typed_fields(declared: Mapping[str, Argument], given: Mapping[str, object]) -> dict[str, object]:
    return {name: _typed(declared[name], value) if name in declared else value for name, value in given.items()}


def _typed(argument: Argument, value: Any) -> object:
    if argument.type == "object" and isinstance(value, dict):
        return _typed_fields({field.name: field for field in argument.fields}, value)
    if argument.item and isinstance(value, list):
        return [_typed(argument.item, item) for item in value]
    if argument.type in ("boolean", "integer", "number") and is_blank(value):
        return None
    if argument.type == "boolean":
        return BOOLEANS.get(str(value).strip().lower(), value)
    if (argument.type, type(value)) in {("integer", str), ("integer", float), ("number", str)}:
        with suppress(ValueError, OverflowError):  # Our tool refuses it too.
            number = float(value)
            return int(number) if number == int(number) else number
    return value


def is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()


def _put(part: dict[str, Any], key: str, value: object, implied: object) -> None:
    """Set a key, unless the original left it out or null and the value is still what that implies."""
    if part.get(key) is not None or value != implied:
        part[key] = value


def _full_outline() -> dict[str, object]:
    persona = {"identity": {}, "personality": "", "role_description": "", "known_info": {}}
    return {
        "id": "",
        "scenario": {"persona": persona, "task_description": "", "simulator_guidance": ""},
        "evaluation_criteria": {"actions": [], "nl_assertions": []},
        "current_time": "",
        "seed_db": "",
    }
