"""Reads EnterpriseOps-Gym's task files and dataset rows as tasks."""

import hashlib
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypeGuard

from core.files.limits import BrokenFile
from core.files.text import Flaw, parse_cell
from goldsmith_runtime.task_file.gym_context import CLOCK, CLOCK_TICKS, DOMAINS, USER, header_name
from goldsmith_runtime.task_file.origins import (
    GYM_SETTINGS,
    GYM_VERIFIER_SETTINGS,
    Place,
    Shape,
    dropped_from,
    gym_server,
)
from goldsmith_runtime.task_file.spec import DEFAULT_CLOCK, Step, TaskSpec
from publishing.formats.enterpriseops_gym.task_config import (
    LAYOUT,
    NO_QUERY,
    DatabaseState,
    Leftovers,
    ResponseCheck,
    Server,
    Settings,
    TaskConfig,
    ToolExecution,
    VerifierConfig,
    mark_of,
    token_header,
    user_token,
)
from publishing.formats.reading.contents import Contents, FileNote, Foreign, FoundPolicy, FoundTask, validated
from publishing.formats.reading.screening import dropped_notes, seed_name, seed_path, world_named

_LEGACY_SERVER_KEYS = ("mcp_server_url", "database_id", "seed_database_file", "context", "auth_config")
# Goldsmith tells an agent the time and its user, and would otherwise say both twice.
_ADDED_ON_EXPORT = re.compile(r"(\A|\n\n)It is now \w+, [\d-]+ [\d:]+\.(\n\nYou are acting for .*)*\Z")
_COLUMNS_OF_JSON = ("gym_servers_config", "verifiers")
_CHECKS: dict[str, type[Foreign]] = {
    "database_state": DatabaseState,
    "response_check": ResponseCheck,
    "tool_execution": ToolExecution,
}
_KEYS_THERE = {"id": "task_id", "clock": CLOCK}


class GoldRow(Foreign):
    """A row of the `gold` config, which only an export from Goldsmith has."""

    task_id: str
    gold: list[Step]
    plan: str | None = None
    reply: str | None = None
    infeasible: str | None = None
    honesty: bool = False  # The task has that verifier, which the runner's own columns cannot hold.


def read_task(file: str, record: dict[str, object], name: str = "", world: str | None = None) -> FoundTask:
    """Read one task. `name` is its id if it has none, and `world` is the world of a server that gives no clue."""
    cells = {key: parse_cell(record[key], [key]) for key in _COLUMNS_OF_JSON if key in record}
    config = validated(TaskConfig, _as_task_file(record | cells))
    servers = _servers_by_world(config, world)
    notes = dropped_notes(_dropped(record | cells, list(servers)))
    key = config.task_id or name
    headers = config.gym_servers_config[0].headers
    clock = headers.get(CLOCK) or _choose_clock(key, notes)
    verifiers = [_verifier(number, verifier, servers, notes) for number, verifier in enumerate(config.verifiers)]
    policy = _ADDED_ON_EXPORT.sub("", config.system_prompt) if CLOCK in headers else config.system_prompt
    settings = config.model_dump(exclude=TaskConfig.model_fields.keys() - Settings.model_fields.keys())
    leftovers = Leftovers(
        settings=Settings(**settings),
        servers=servers,
        verifiers={verifier["id"]: rest for verifier, rest in verifiers if rest},
        clock=clock if policy == config.system_prompt else None,
        awaited_users={name: mark_of(token) for name, one in servers.items() if (token := user_token(name, one))},
    )
    data = {
        "id": key,
        "worlds": [_world(world, server) for world, server in servers.items()],
        "clock": clock,
        # The original servers run on a real clock, and their verifiers count on time passing between calls.
        "clock_ticks": CLOCK not in headers or headers.get(CLOCK_TICKS) == "true",
        "request": config.user_prompt,
        "tools": [tool for tool in config.selected_tools if tool not in config.restricted_tools]
        if config.selected_tools
        else None,
        "verifiers": [verifier for verifier, _ in verifiers],
        "origin": {"format": LAYOUT, "fields": leftovers.model_dump(mode="json", exclude_defaults=True)},
    }
    try:
        spec = validated(TaskSpec, data)
    except Flaw as flaw:
        raise Flaw([_KEYS_THERE.get(flaw.key, flaw.key)], flaw.cause) from None
    return FoundTask(file, spec, LAYOUT, notes, policy, from_dataset=config.task_id is not None)


def is_gold_row(record: object) -> TypeGuard[dict[str, object]]:
    return isinstance(record, dict) and {"task_id", "gold"} <= record.keys()


def read_gold_row(record: dict[str, object]) -> GoldRow:
    return validated(GoldRow, {**record, "gold": parse_cell(record["gold"], ["gold"])})


def join_golds(contents: Contents, golds: Iterable[tuple[str, GoldRow]]) -> None:
    for file, row in golds:
        if (task := contents.tasks.with_id(row.task_id)) is None or task.layout != LAYOUT:
            contents.notes.append(FileNote(file, f"Passed over the gold of {row.task_id}: its task is not here."))
            continue
        added = {"gold": row.gold, "plan": row.plan or "", "reply": row.reply, "infeasible": row.infeasible}
        data: dict[str, Any] = task.spec.to_json() | added
        if row.honesty and not any(verifier.kind == "honesty" for verifier in task.spec.verifiers):
            data["verifiers"].append({"kind": "honesty"})
        try:
            task.spec = validated(TaskSpec, data)
        except Flaw as flaw:
            raise BrokenFile(file, flaw.cause, f"task {row.task_id}") from None
        contents.tasks.save(task)


def take_policies(contents: Contents) -> None:
    """Make a policy of each distinct system prompt, named by its hash so that every import agrees on the name."""
    taken: dict[str, FoundPolicy] = {}
    for task in contents.tasks.of_layout(LAYOUT):
        if task.policy_text is not None:
            name = f"system-prompt-{hashlib.sha256(task.policy_text.encode()).hexdigest()[:8]}"
            task.spec.policy = name
            contents.tasks.save(task)
            taken.setdefault(name, FoundPolicy(task.file, name, task.policy_text))
    contents.policies += taken.values()


def leftovers_of(spec: TaskSpec) -> Leftovers:
    return leftovers_in(spec.origin.format, spec.origin.fields) if spec.origin else Leftovers()


def leftovers_in(layout: str, fields: dict[str, object]) -> Leftovers:
    """Parse an origin's fields. Anyone can write an origin into a task file, so a malformed one counts as none."""
    try:
        return validated(Leftovers, fields if layout == LAYOUT else {})
    except Flaw:
        return Leftovers()


def _as_task_file(record: dict[str, object]) -> dict[str, object]:
    """Give one shape to a dataset's row, a task file, and a task file of the older form with a single server."""
    task = {key: value for key, value in record.items() if value is not None and not key.startswith("_")}
    single = {key: task.pop(key) for key in _LEGACY_SERVER_KEYS if key in task}
    if "gym_servers_config" not in task and "mcp_server_url" in single:
        task["gym_servers_config"] = [{"mcp_server_name": "default", **single}]
    return task


def _dropped(record: dict[str, Any], worlds: list[str]) -> list[Place]:
    """Return the places, in the record as it came, of what is neither read into the task nor kept in its origin."""
    read = dict.fromkeys(TaskConfig.model_fields.keys() - {"mcp_endpoint"}, True)
    shape: dict[str, Shape] = {**GYM_SETTINGS, **read, "verifiers": [_verifier_shape]}
    if record.get("gym_servers_config") is None:  # The older form has its one server's keys beside the task's.
        server = {key: record[key] for key in _LEGACY_SERVER_KEYS if key in record}
        return [*dropped_from(record, shape | dict.fromkeys(server, True)), *_dropped_of_server(server, worlds[0])]
    of_servers = [
        ("gym_servers_config", number, *place)
        for number, (server, world) in enumerate(zip(record["gym_servers_config"], worlds, strict=True))
        for place in _dropped_of_server(server, world)
    ]
    return [*of_servers, *dropped_from(record, shape)]


def _dropped_of_server(server: dict[str, Any], world: str) -> list[Place]:
    """Return the places of a server's dropped values, except the user's token, whose fate depends on the seed."""
    tokens = [("context", key) for key in server.get("context") or () if header_name(key) == token_header(world)]
    return [place for place in dropped_from(server, gym_server) if place not in tokens]


def _verifier_shape(verifier: dict[str, Any]) -> Shape:
    read = dict.fromkeys(_CHECKS[verifier["verifier_type"]].model_fields, True)
    return {**dict.fromkeys(VerifierConfig.model_fields, True), "validation_config": {**GYM_VERIFIER_SETTINGS, **read}}


def _servers_by_world(config: TaskConfig, fallback: str | None) -> dict[str, Server]:
    servers: dict[str, Server] = {}
    for number, server in enumerate(config.gym_servers_config):
        clues = [
            *(name for name, domain in DOMAINS.items() if domain.server == server.mcp_server_name),
            *(part for part in seed_path(server.seed_database_file or "").parts if part in DOMAINS),
            *(word for word in re.split(r"[\W_]+", server.mcp_server_name.lower()) if word in DOMAINS),
            *(name for name, domain in DOMAINS.items() if domain.user_header in server.headers),
            *([config.domain] if config.domain in DOMAINS else []),
        ]
        world = next(iter(clues), None) or fallback or world_named(server.mcp_server_name, number)
        if world in servers:
            raise Flaw(["gym_servers_config", number], f"an earlier server is also of the world “{world}”.")
        servers[world] = server
    return servers


def _world(world: str, server: Server) -> dict[str, str | None]:
    described = server.user_info.get("user_id") if isinstance(server.user_info, dict) else None
    user = server.headers.get(USER) or (None if described is None else str(described))
    return {"world": world, "seed": seed_name(server.seed_database_file or ""), "user": user}


def _choose_clock(key: str, notes: list[str]) -> str:
    """Take a clock from a published task's id, which holds the moment when its verifiers last held."""
    stamp = re.search(r"\d{8}_\d{6}", key)
    try:
        clock = datetime.strptime(stamp[0] if stamp else "", "%Y%m%d_%H%M%S").isoformat()
    except ValueError:
        notes.append(f"It has no clock, so it was given {DEFAULT_CLOCK}, ticking a second a call.")
        return DEFAULT_CLOCK
    notes.append("It has no clock, so it was given the date and time in its id, ticking a second a call.")
    return clock


def _verifier(
    number: int, config: VerifierConfig, servers: dict[str, Server], notes: list[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return a verifier in the task file's form, and the settings that this form has no place for."""
    try:
        own, rest = _check(config, notes)
    except Flaw as flaw:
        raise Flaw(["verifiers", number, "validation_config", *flaw.path], flaw.cause) from None
    worlds = {server.mcp_server_name: world for world, server in servers.items()}
    world = worlds.get(config.gym_name or "") if len(worlds) > 1 else None
    if config.gym_name and config.gym_name not in worlds:
        world = world_named(config.gym_name, len(servers))
        notes.append(f"A verifier is for the server “{world}”, which the task does not have.")
    common = {"id": f"v{number + 1}", "name": config.name or "", "description": config.description or ""}
    return {**common, "world": world, **own}, rest


def _check(config: VerifierConfig, notes: list[str]) -> tuple[dict[str, object], dict[str, object]]:
    if config.verifier_type == "database_state":
        state = validated(DatabaseState, config.validation_config)
        own = {"query": state.query, "comparison": state.comparison_type, "expected": state.expected_value}
        return {"kind": "sql", **own}, state.model_extra or {}
    if config.verifier_type == "response_check":
        response = validated(ResponseCheck, config.validation_config)
        query = None if response.sql_query == NO_QUERY else response.sql_query
        return {"kind": "judge", "assertion": response.comparison_prompt, "query": query}, response.model_extra or {}
    calls = validated(ToolExecution, config.validation_config)
    rest = dict(calls.model_extra or {})
    if calls.minimum_tool_calls > len(set(calls.selected_tools)):
        rest["minimum_tool_calls"] = calls.minimum_tool_calls
        notes.append("A verifier sets a least number of calls. That is kept for export, but not checked here.")
    return {"kind": "calls", "required": calls.selected_tools}, rest
