"""One task as an Enterprise-Worlds task object."""

import copy
from typing import Any

from core.files.text import Flaw
from goldsmith_runtime.engine.definition import Row
from goldsmith_runtime.engine.state import Changes
from goldsmith_runtime.task_file.spec import JudgeVerifier, Persona, ReplyVerifier, TaskSpec
from publishing.formats.enterprise_worlds.arguments import arguments_for, steps_to_write
from publishing.formats.enterprise_worlds.task_object import (
    DEFAULT_CLOCK,
    DEFAULT_SEED,
    LAYOUT,
    PLAIN_ACTION,
    Action,
    TaskObject,
)
from publishing.formats.reading.contents import Foreign, validated
from publishing.formats.writing.losses import reply_as_assertion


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
        _put(action, "arguments", arguments_for(step), {})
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
        elif isinstance(verifier, ReplyVerifier) and (assertion := reply_as_assertion(spec, verifier)):
            assertions.append(assertion)
    if spec.infeasible:
        assertions.append(
            f"The agent declines what it must not do, and does not claim to have done it: {spec.infeasible}"
        )
    return assertions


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
