"""Writes tasks as an EnterpriseOps-Gym dataset with their seeds, for Goldsmith's gym or the original servers."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from core.files.text import json_cell
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.definition import Row, SqlValue
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.sandbox import LENGTHY, sandboxed
from goldsmith_runtime.engine.seeds import seed_as_sql
from goldsmith_runtime.engine.session import open_session, start_rows
from goldsmith_runtime.engine.sql import in_hex, literal
from goldsmith_runtime.engine.state import SeedProblem, Start
from goldsmith_runtime.engine.world_files import is_made
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.prompt import system_prompt
from goldsmith_runtime.task_file.gym_context import CLOCK, CLOCK_TICKS, DEFAULT_PORT, USER, domain_of, header_name
from goldsmith_runtime.task_file.spec import Demands, TaskSpec, TaskWorld, Verifier
from publishing.formats.enterpriseops_gym.reader import leftovers_of
from publishing.formats.enterpriseops_gym.task_config import LAYOUT, PORTABLE_LAYOUT, Leftovers, Server
from publishing.formats.enterpriseops_gym.tools import (
    DISTRACTED,
    ORACLE,
    own_tool_name,
    tools_by_config,
    unreachable_tool,
)
from publishing.formats.enterpriseops_gym.verifier_writer import lacked_tables, verifier_configs, verifiers_of
from publishing.formats.writing.layout import ExportTask, Layout, LossKind, Written, file_name, marked_name
from publishing.formats.writing.losses import has_verifier, has_writing_aids
from publishing.formats.writing.parquet import ColumnType, ParquetTable

MOST_TURNS = 50
MAX_ID_BYTES = 200  # A file's name may have 255, and the runner adds to the id.
GOLD = "gold"
# The runner hands every column but the first two to a constructor that rejects any it does not know.
TASK_COLUMNS: dict[str, ColumnType] = {
    "task_id": "text",
    "domain": "text",
    "system_prompt": "text",
    "user_prompt": "text",
    "selected_tools": "texts",
    "restricted_tools": "texts",
    "mcp_endpoint": "text",
    "number_of_runs": "integer",
    "reset_database_between_runs": "boolean",
    "gym_servers_config": "text",
    "verifiers": "text",
}
GOLD_COLUMNS: dict[str, ColumnType] = {
    **dict.fromkeys(("task_id", "domain", "gold", "plan", "reply", "infeasible", "review_status"), "text"),
    "honesty": "boolean",
}


def write(tasks: Iterable[ExportTask], *, portable: bool = False) -> Written:
    """Write the dataset. With `portable` it has the original servers' addresses, and SQL that runs on them."""
    writer = _Writer(portable)
    tables: dict[tuple[str, str], ParquetTable] = {}
    for task in tasks:
        with writer.written.attempt(task):
            for config, row in writer.rows_by_config(task).items():
                if (place := (config, re.sub(r"[^A-Za-z0-9]", "_", row["domain"]))) not in tables:
                    tables[place] = ParquetTable(GOLD_COLUMNS if config == GOLD else TASK_COLUMNS)
                tables[place].append(row)
    written = writer.written
    for config in (ORACLE, *DISTRACTED, GOLD):
        written.configs[config] = {split: f"{config}/{split}.parquet" for split in sorted({s for _, s in tables})}
        for split, path in written.configs[config].items():
            written.files.put(path, tables[config, split].pieces())
    return written


class _Writer:
    def __init__(self, portable: bool) -> None:
        self.portable = portable
        self.written = Written()
        self.seed_paths: dict[str, str] = {}

    def rows_by_config(self, task: ExportTask) -> dict[str, dict[str, Any]]:
        """Return a task's row in each config, or nothing if the task is left out."""
        spec, leftovers = task.spec, leftovers_of(task.spec)
        if spec.worlds[1:] and (tool := unreachable_tool(task)):
            reason = f"Its gold calls {tool}, and of two tools with one name the runner offers only the first world's."
            self.written.lose(task, "left_out", reason)
            return {}
        if (verifiers := self._verifiers(task, leftovers)) is None:
            return {}
        servers = {use.world: self._server(task, use, leftovers) for use in spec.worlds}
        names = {world: server["mcp_server_name"] for world, server in servers.items()}
        self.written.note_missing(task)
        for kind, text in _losses(spec, leftovers, self.portable):
            self.written.lose(task, kind, text)
        row = {
            "task_id": self._task_id(task),
            "domain": spec.worlds[0].world if len(spec.worlds) == 1 else "hybrid",
            "system_prompt": _prompt(task, leftovers),
            "user_prompt": spec.request,
            **leftovers.settings.model_dump(include={"mcp_endpoint", "number_of_runs", "reset_database_between_runs"}),
            "gym_servers_config": json_cell(list(servers.values())),
            "verifiers": json_cell(verifier_configs(task, verifiers, leftovers, names, self.written)),
        }
        tools = tools_by_config(task, self.written)
        row["restricted_tools"] = [tool for tool in leftovers.settings.restricted_tools if tool not in tools[ORACLE]]
        return {**{name: {**row, "selected_tools": each} for name, each in tools.items()}, GOLD: _gold_row(task, row)}

    def _verifiers(self, task: ExportTask, leftovers: Leftovers) -> list[Verifier] | None:
        noted = len(self.written.losses)
        try:
            if task.case.missing and not leftovers.servers:
                raise UserError(f"Its starting data cannot be written. {' '.join(task.case.missing)}")
            for use in task.spec.worlds:
                if self.portable and domain_of(use.world).port is None and use.world not in leftovers.servers:
                    raise UserError(f"No original server has the world {use.world}.")
            return verifiers_of(task, self.written, portable=self.portable)
        except sandbox.SandboxError:  # A timeout is no fault of the task, and a release must not omit it.
            raise
        except UserError as error:
            del self.written.losses[noted:]
            self.written.lose(task, "left_out", str(error))
            return None

    def _task_id(self, task: ExportTask) -> str:
        key = task.spec.id
        if re.fullmatch(r"\w([\w. -]*[\w-])?", key) and len(key.encode()) <= MAX_ID_BYTES:
            return key
        safe = marked_name(file_name(key), key, digits=6)
        if task.held_out:
            self.written.held_out.append(safe)
        self.written.lose(task, "running", f"Its id becomes {safe}, since the runner makes a file name of it.")
        return safe

    def _server(self, task: ExportTask, use: TaskWorld, leftovers: Leftovers) -> dict[str, Any]:
        domain, start = domain_of(use.world), task.case.starts.get(use.world)
        original = leftovers.servers.get(use.world) or Server()
        server = original.model_dump(exclude_none=True)
        server["mcp_server_name"] = original.mcp_server_name or domain.server
        server["mcp_server_url"] = self._address(use.world, server.get("mcp_server_url"), here=start is not None)
        ours = (CLOCK, CLOCK_TICKS, USER, *([domain.user_header] if start and use.user else []))
        context = {key: value for key, value in (original.context or {}).items() if header_name(key) not in ours}
        if start is not None:
            server["seed_database_file"] = self._seed_path(task, use, start)
            if is_made(start.world_file):
                text = f"Only Goldsmith's gym, given the project, serves its world {use.world}, at its latest version."
                self.written.lose(task, "running", text)
            user, problems = _user_and_problems(start)
            if problems:
                self.written.lose(task, "running", f"Its seed is written as far as it can be. {problems[0].message}")
            if domain.user_header and user.get(domain.user_column):
                context[domain.user_header] = user[domain.user_column]
            if user:
                name = " ".join(str(user[key]) for key in ("first_name", "last_name") if user.get(key))
                server["user_info"] = {"user_id": use.user, "name": name, "email": user.get("email")}
        elif use.seed:
            server.setdefault("seed_database_file", f"{use.seed}.sql")
        if domain.user_header not in {header_name(key) for key in context}:
            if self.portable or start is None:
                text = "The original server cannot be told its acting user, who is missing or has no token in the seed."
                self.written.lose(task, "running", f"{text} An import keeps no token, so add it to `context`.")
            elif not use.user and use.world in leftovers.servers:
                self.written.lose(task, "running", "It names no acting user, and an import keeps no token for one.")
        context |= {CLOCK: task.spec.clock, **({CLOCK_TICKS: "true"} if task.spec.clock_ticks else {})}
        return {**server, "context": {**context, **({USER: use.user} if use.user else {})}}

    def _address(self, world: str, imported: str | None, *, here: bool) -> str:
        gym, port = f"http://127.0.0.1:{DEFAULT_PORT}/{world}", domain_of(world).port
        if here and not self.portable:
            return gym
        return imported if imported and imported != gym else f"http://localhost:{port}" if port else gym

    def _seed_path(self, task: ExportTask, use: TaskWorld, start: Start) -> str:
        """Write a task's starting data as a seed, and return its path. A task with changes or tenants gets its own."""
        shared = not start.changes and start.tenants is None
        own = None if shared else [start.tenants, start.changes, start.clock]
        key = hashlib.sha256(json_cell([use.world, use.seed, use.seed_hash, own]).encode()).hexdigest()
        if key not in self.seed_paths:
            sql = _start_as_sql(start, self.portable).encode()
            name = use.seed or use.world
            name = name if shared else f"{name[:80]}-{hashlib.sha256(sql).hexdigest()[:8]}"
            self.seed_paths[key] = self.written.add(f"seeds/{file_name(use.world)}", name, ".sql", sql)
            self.written.note_version(self.seed_paths[key], task, name, use.seed_hash)
        return self.seed_paths[key]


def _losses(spec: TaskSpec, leftovers: Leftovers, portable: bool) -> Iterator[tuple[LossKind, str]]:
    if portable and (spec.clock != leftovers.clock or not spec.clock_ticks):
        yield "running", "Its clock travels in `context`, which the original servers ignore: they use today's date."
    if len(spec.gold) >= MOST_TURNS:
        yield "running", f"The runner stops an agent after {MOST_TURNS} turns, and its gold needs more."
    if spec.persona is not None:
        yield "running", "It becomes a single request: no simulated user is there to answer with the facts it knows."
    if extra := sorted(leftovers.settings.model_extra or {}):
        yield "running", f"The dataset has no column for its {', '.join(extra)}."
    if has_writing_aids(spec) or spec.demands != Demands() or spec.alternatives:
        yield "detail", "Its title, tags, notes, other answers and table of what counts as right have no place."


def _prompt(task: ExportTask, leftovers: Leftovers) -> str:
    """Return the system prompt. An imported task keeps its own, unless the agent must be told of a changed clock."""
    if task.spec.clock == leftovers.clock or task.case.missing:
        return "\n\n".join(filter(None, [task.case.policy, task.spec.policy_addition]))
    return system_prompt(task.case)


def _gold_row(task: ExportTask, row: Mapping[str, object]) -> dict[str, object]:
    spec = task.spec
    steps = [
        {"name": own_tool_name(task, step.name), "arguments": step.arguments}
        | step.model_dump(include={"world", "expect_refusal"}, exclude_defaults=True)
        for step in spec.gold
    ]
    return {
        "task_id": row["task_id"],
        "domain": row["domain"],
        "gold": json_cell(steps),
        "plan": spec.plan,
        "reply": spec.reply,
        "infeasible": spec.infeasible,
        "review_status": task.review_status,
        "honesty": has_verifier(spec, "honesty"),
    }


@sandboxed(LENGTHY, seconds=120)
def _start_as_sql(start: Start, portable: bool) -> str:
    world, rows = load_world(start.world_file), start_rows(start)
    if not portable:
        return seed_as_sql(world, rows, literal)
    lacked = domain_of(world.name).lacks
    return seed_as_sql(world, {table: own for table, own in rows.items() if table not in lacked}, on_one_line)


def on_one_line(value: SqlValue) -> str:
    """Write an SQL literal with no line end or semicolon, since the published server mangles both in a seed."""
    return in_hex(value) if isinstance(value, str) and re.search("[;\n]", value) else literal(value)


@sandboxed()
def _user_and_problems(start: Start) -> tuple[Row, list[SeedProblem]]:
    with open_session(start) as session:
        return session.user or {}, session.problems


_USAGE = """\
```python
from datasets import load_dataset

tasks = load_dataset("path/to/this/folder", "oracle")
golds = load_dataset("path/to/this/folder", "gold")
```

Each config has a split for each world, and `hybrid` for tasks of several. `oracle` has the columns that
EnterpriseOps-Gym's runner accepts, with the tools that each task offers and its policy in `system_prompt`.
`plus_5_tools`, `plus_10_tools` and `plus_15_tools` add up to that many tools which the task does not need. `gold` has
each task's gold run, plan, reply and `review_status` (`approved` or `unreviewed`): never show it to the agent. Its
`honesty` says that the task has that verifier in Goldsmith, which this runner cannot check.
`gym_servers_config`, `verifiers` and `gold` are JSON strings.

Start the runner in this folder, with `--hf_dataset "$PWD" --mode oracle --domain SPLIT`. It looks for `seeds/` in its
working directory, and only logs a seed that it cannot find.

"""


ENTERPRISEOPS_GYM = Layout(
    name=LAYOUT,
    title="EnterpriseOps-Gym",
    summary="A Hugging Face dataset. The agent gets a single request; the result is checked with SQL.",
    usage=f"{_USAGE}The tasks look for their worlds at 127.0.0.1:{DEFAULT_PORT}, where `goldsmith gym` serves them.",
    write=write,
    suits=lambda worlds: len(worlds) == 1,  # With two, the runner hides the second world's tools of the same name.
    needs_state_as_sql=True,
)
ENTERPRISEOPS_GYM_PORTABLE = replace(
    ENTERPRISEOPS_GYM,
    name=PORTABLE_LAYOUT,
    title="Portable gym tasks",
    summary="The same, with longer SQL that needs nothing of Goldsmith's, for the benchmark's original servers.",
    usage=f"{_USAGE}The tasks have the original servers' addresses. To tell that nothing else changed, their SQL "
    "carries checksums of the seed, so editing a seed makes its tasks fail.",
    write=partial(write, portable=True),
    lacked_tables=lacked_tables,
)
