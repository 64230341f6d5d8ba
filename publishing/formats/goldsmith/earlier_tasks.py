"""Reads Goldsmith task files. Earlier versions kept all of a foreign task under `origin`, so secrets are dropped."""

from copy import deepcopy
from pathlib import PurePosixPath
from typing import Any

from goldsmith_runtime.task_file.origins import ENTERPRISEOPS_GYM, Place, dropped_from, is_server_name, origin_shape
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.enterpriseops_gym.reader import leftovers_in
from publishing.formats.enterpriseops_gym.task_config import AWAITED, mark_of, user_token
from publishing.formats.reading.contents import FoundTask, validated
from publishing.formats.reading.screening import dropped_notes, seed_name, world_named


def read_task(file: str, record: dict[str, Any]) -> FoundTask:
    """Read a Goldsmith task, and note what its origin loses."""
    spec = screened(record)
    return FoundTask(file, spec, "goldsmith", dropped_notes(dropped_places(record)))


def dropped_places(task: dict[str, Any]) -> list[Place]:
    if not task.get("origin"):
        return []
    task = _with_plain_worlds(task)
    of_origin = dropped_from(task["origin"].get("fields"), origin_shape(task["origin"]["format"]))
    return [
        *(("origin", "fields", *place) for place in of_origin),
        *(("worlds", number, "seed") for number in _with_odd_seeds(task)),
        *(("verifiers", number, "world") for number in _with_odd_servers(task)),
    ]


def screened(task: dict[str, Any]) -> TaskSpec:
    """Return the task as importing its original would give it. `TaskSpec` itself drops what `origin` may not hold."""
    spec = validated(TaskSpec, task)
    if not dropped_places(task):
        return spec
    task = _with_plain_worlds(task)
    spec = validated(TaskSpec, task)
    assert spec.origin
    for number in _with_odd_seeds(task):
        spec.worlds[number].seed = None
    for number in _with_odd_servers(task):
        spec.verifiers[number].world = world_named("", len(spec.worlds))
    servers = leftovers_in(spec.origin.format, task["origin"].get("fields", {})).servers
    fields = deepcopy(spec.origin.fields)
    for use, before in zip(spec.worlds, task["worlds"], strict=True):
        if use.seed_hash or (server := servers.get(use.world)) is None:
            continue
        path = (server.seed_database_file or "").replace("\\", "/")
        if before.get("seed") == PurePosixPath(path).stem:  # which may hold part of an address, or a password
            use.seed = seed_name(path)
        if use.user is None and (token := user_token(use.world, server)):
            fields.setdefault(AWAITED, {})[use.world] = mark_of(token)
    spec.origin.fields = fields
    return spec


def _with_odd_seeds(task: dict[str, Any]) -> list[int]:
    """Return the positions of the worlds that wait for a seed named after part of an address or a password."""
    waiting = {number: use.get("seed") or "" for number, use in enumerate(task["worlds"]) if not use.get("seed_hash")}
    return [number for number, name in waiting.items() if set(name) & set("?=@")]


def _with_odd_servers(task: dict[str, Any]) -> list[int]:
    """Return the positions of the verifiers for a missing server whose name may hold a secret."""
    names = [verifier.get("world") for verifier in task.get("verifiers", [])]
    return [number for number, name in enumerate(names) if name and not is_server_name(name)]


def _with_plain_worlds(task: dict[str, Any]) -> dict[str, Any]:
    """Rename each world that was named after a server whose name may hold a secret."""
    match task.get("origin"):
        case {"format": layout, "fields": {"servers": dict(servers)}} if layout == ENTERPRISEOPS_GYM:
            names = {old: new for number, old in enumerate(servers) if (new := world_named(old, number)) != old}
            return _renamed(task, names) if names else task
    return task


def _renamed(value: Any, names: dict[str, str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {names.get(own, own): _renamed(item, names, own) for own, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    return names.get(value, value) if key == "world" else value
