"""What an imported task's `origin` may hold. Anything that is not listed here could be a secret, and is dropped.

A shape says what is kept of a value: True for all of it, False for none, a dict of shapes for an object, a list of one
shape for a list, or a function that picks the shape on seeing the value.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeGuard

from goldsmith_runtime.task_file.gym_context import CLOCK, CLOCK_TICKS, DOMAINS, USER, header_name

Shape: TypeAlias = "bool | Mapping[str, Shape] | list[Shape] | Callable[[Any], Shape]"
Place = tuple[str | int, ...]

ENTERPRISE_WORLDS = "enterprise-worlds"
ENTERPRISEOPS_GYM = "enterpriseops-gym"
SEED_FILE = r"[\w .()+&'-]+\.(?i:sql|json)"
_NOTHING = object()


def harmless_fields(layout: str, fields: dict[str, Any]) -> dict[str, Any]:
    kept = _kept(fields, origin_shape(layout), (), [])
    return kept if isinstance(kept, dict) else {}


def dropped_from(value: object, shape: Shape) -> list[Place]:
    """Return the places of all that the shape does not keep, but for empty values."""
    dropped: list[Place] = []
    _kept(value, shape, (), dropped)
    return dropped


def origin_shape(layout: str) -> Shape:
    return {**_FIELDS.get(layout, {}), "difficulty": _DIFFICULTY}


def _kept(value: object, shape: Shape, place: Place, dropped: list[Place]) -> object:
    if not value:
        return value
    if callable(shape):
        shape = shape(value)
    if shape is True:
        return value
    if isinstance(shape, Mapping) and isinstance(value, dict):
        known = {key: item for key, item in value.items() if item or key in shape}
        parts = {key: _kept(item, shape.get(key, False), (*place, key), dropped) for key, item in known.items()}
        return {key: item for key, item in parts.items() if item is not _NOTHING} or _NOTHING
    if isinstance(shape, list) and isinstance(value, list):
        items = [_kept(item, shape[0], (*place, number), dropped) for number, item in enumerate(value)]
        return [item for item in items if item is not _NOTHING] or _NOTHING
    dropped.append(place)
    return _NOTHING


def _word(value: object) -> bool:
    return isinstance(value, str | int)


def _number(value: object) -> bool:
    return isinstance(value, int | float)


def _one_of(*values: object) -> Shape:
    return lambda value: value in values


def _like(pattern: str) -> Shape:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value) is not None


def _each(shape: Shape) -> Shape:
    """Return the shape of an object whose keys are the task's own worlds or ids."""
    return lambda value: isinstance(value, dict) and dict.fromkeys(value, shape)


_DIFFICULTY = _one_of("easy", "medium", "hard")
_EMAIL = _like(r"[\w.+'-]{1,64}@[\w.-]{1,255}")
_INSTANT = _like(r"\d[\d:.,+ TWZ-]{0,40}")
_HEADERS = {"x-user-email": _EMAIL, USER: _word, CLOCK: _INSTANT, CLOCK_TICKS: _one_of("true", "false")}
_SEED_FOLDERS = ("Domain Wise DBs and Task-DB Mappings", "gym_dbs", "dbs", "seeds", "hybrid", ".", "..")


def _context(context: object) -> Shape:
    keys = context if isinstance(context, dict) else ()
    return {key: _HEADERS[header_name(key)] for key in keys if header_name(key) in _HEADERS}


def is_server_name(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and re.fullmatch(r"[\w .-]{1,100}", name) is not None


def gym_server(server: object) -> Shape:
    """Return the shape of an EnterpriseOps-Gym server. A host or any part of a path can be a token, as in our gym's."""
    own = server.get("mcp_server_name") if isinstance(server, dict) else None
    worlds = "|".join(map(re.escape, [*DOMAINS, *([own] if is_server_name(own) else [])]))
    folders = "|".join([worlds, *map(re.escape, _SEED_FOLDERS)])
    return {
        "mcp_server_name": is_server_name,
        "mcp_server_url": _like(rf"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d{{1,5}})?(/({worlds}))?/?"),
        "mcp_endpoint": GYM_SETTINGS["mcp_endpoint"],
        "seed_database_file": _like(rf"(({folders})[/\\]){{0,8}}{SEED_FILE}"),
        "context": _context,
        "user_info": {"user_id": _word, "name": _word, "email": _EMAIL},
    }


GYM_SETTINGS: dict[str, Shape] = {
    "mcp_endpoint": _one_of("/mcp", "/mcp/"),
    "number_of_runs": _number,
    "reset_database_between_runs": _number,
    "restricted_tools": [_word],
    "temperature": _number,
    "max_tokens": _number,
}
GYM_VERIFIER_SETTINGS: dict[str, Shape] = {"minimum_comparison_value": _number, "minimum_tool_calls": _number}

# In the outline of an Enterprise-Worlds task, False marks a key whose value the task file holds, and which is empty.
WORLDS_ACTION: Shape = {"name": False, "arguments": False}
WORLDS_TASK: Shape = {
    **dict.fromkeys(("id", "current_time", "org_ids", "seed_db", "initial_state_delta"), False),
    "org_id": _word,
    "difficulty": _DIFFICULTY,
    "tenancy": {"model": _one_of("single_tenant", "provider_client")},
    "scenario": {
        "task_description": False,
        "simulator_guidance": False,
        "persona": {
            **dict.fromkeys(("personality", "role_description", "known_info"), False),
            "identity": dict.fromkeys(("user_id", "first_name", "last_name", "email", "role"), _word),
        },
    },
    "evaluation_criteria": {"actions": False, "nl_assertions": False},
}

_FIELDS: dict[str, dict[str, Shape]] = {
    ENTERPRISE_WORLDS: {"task": WORLDS_TASK, "actions": _each(WORLDS_ACTION)},
    ENTERPRISEOPS_GYM: {
        "settings": GYM_SETTINGS,
        "servers": _each(gym_server),
        "verifiers": _each(GYM_VERIFIER_SETTINGS),
        "clock": _INSTANT,
        "awaited_users": _each(_like(r"[0-9a-f]{64}")),
    },
}
