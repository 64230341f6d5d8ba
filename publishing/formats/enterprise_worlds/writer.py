"""Writes tasks as an Enterprise-Worlds dataset, with their seeds and their policy."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from core.files.text import json_bytes, json_cell
from goldsmith_runtime.engine.definition import Row, World
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.engine.seeds import unpack_seed
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.engine.state import Changes, Start
from goldsmith_runtime.export_readers.manifest import Entry, Lineage
from publishing.formats.enterprise_worlds.losses import losses_of
from publishing.formats.enterprise_worlds.task_object import IDENTITY, LAYOUT, WORLD
from publishing.formats.enterprise_worlds.task_writer import assertions_of, leftovers_of, steps_to_write, task_object
from publishing.formats.writing.json_files import JsonList
from publishing.formats.writing.layout import ExportTask, Layout, Loss, Written, file_name
from publishing.formats.writing.parquet import ColumnType, ParquetTable

WORLD_FOLDER = f"{WORLD}/world"
COLUMNS: dict[str, ColumnType] = {
    "task_id": "text",
    "tenancy": "text",
    "seed_db": "text",
    "org_ids": "texts",
    "current_time": "text",
    **{f"operator_{key}": "text" for key in IDENTITY},
    "personality": "text",
    "role_description": "text",
    "known_info": "text",
    "task_description": "text",
    "simulator_guidance": "text",
    "gold_actions": "text",
    "num_gold_actions": "integer",
    "nl_assertions": "texts",
    "initial_state_delta": "text",
    "raw": "text",
    "review_status": "text",
}


def write(tasks: Iterable[ExportTask]) -> Written:
    written = Written()
    seeds: dict[tuple[str | None, str | None], tuple[str, list[str]]] = {}
    policies: dict[str, tuple[str, str]] = {}  # each task's, as its name and text
    lineages: dict[str, Lineage] = {}  # by a policy's text
    objects, table = JsonList(), ParquetTable(COLUMNS)
    for task in tasks:
        with written.attempt(task):
            if (person := _person_and_changes(task, written)) is None:
                continue
            use = task.spec.worlds[0]
            if (use.seed, use.seed_hash) not in seeds:
                seeds[use.seed, use.seed_hash] = _add_seed(task, written)
            seed_file, odd_ids = seeds[use.seed, use.seed_hash]
            _add_losses(task, odd_ids, written)
            lineages |= {text: task.lineages[version] for version, text in task.policies.items()}
            if task.case.policy:
                policies[task.spec.id] = task.spec.policy or WORLD, sys.intern(task.case.policy)
            objects.append(raw := task_object(task.spec, *person, seed_file))
            table.append(_row(task, raw, seed_file))
    _add_policies(policies, lineages, written)
    written.files.put(f"{WORLD}/tasks.json", objects.pieces())
    written.files.put(f"{WORLD}/test.parquet", table.pieces())
    written.configs[WORLD] = {"test": f"{WORLD}/test.parquet"}
    return written


def _person_and_changes(task: ExportTask, written: Written) -> tuple[Row, Changes] | None:
    """Return the acting user's identity and the task's changes, or None for a task that has to be left out."""
    use, start = task.spec.worlds[0], task.case.starts.get(WORLD)
    if [use.world for use in task.spec.worlds] != [WORLD]:
        written.lose(task, "left_out", "Enterprise-Worlds runs only tasks of the ITSM world alone.")
        return None
    original = leftovers_of(task.spec).get("task", {}).get("scenario", {}).get("persona", {}).get("identity", {})
    if use.seed and use.user and original.get("user_id") == use.user:
        edits = use.changes.get("users", {}).get(use.user, {})
        row = edits.get("set") or edits.get("create")
        edited = {key: row[key] for key in IDENTITY if key in row} if isinstance(row, dict) else {}
        return {**original, **edited}, use.changes
    user, changes = _read_start(start) if start else (None, {})
    if not user:
        written.lose(task, "left_out", "It has no acting user in its seed, and Enterprise-Worlds needs one.")
        return None
    return {key: user[key] or "" for key in IDENTITY}, changes


@sandboxed()
def _read_start(start: Start) -> tuple[Row | None, Changes]:
    """Return the acting user and the changes, with new rows in full since Enterprise-Worlds fills in no defaults."""
    with open_session(replace(start, tenants=None)) as session:

        def in_full(table: str, key: str, change: dict[str, object]) -> dict[str, object]:
            row = session.row(table, key) if "create" in change and table in session.world.tables else None
            return {"create": row} if row else change

        changes = {
            table: {key: in_full(table, key, change) for key, change in rows.items()}
            for table, rows in start.changes.items()
        }
        return session.user, changes


def _add_seed(task: ExportTask, written: Written) -> tuple[str, list[str]]:
    """Write a task's seed. Return its file name, and those of its ids that Enterprise-Worlds will reject."""
    name, start = task.spec.worlds[0].seed or "", task.case.starts.get(WORLD)
    if start is None:
        return f"{file_name(name)}.json", []
    world, rows = load_world(start.world_file), unpack_seed(start.seed_file.read_bytes())
    tables = {key: {table.key_of(row): row for row in rows.get(key, [])} for key, table in world.tables.items()}
    written.files[f"{WORLD_FOLDER}/fk_spec.json"] = json_bytes(_foreign_keys(world))
    # The runner finds a seed by its file name alone, so that is its name from here on.
    path = written.add(WORLD_FOLDER, "seed-fk_spec" if name == "fk_spec" else name, ".json", json_bytes(tables))
    written.note_version(path, task, name, task.spec.worlds[0].seed_hash)
    return PurePosixPath(path).name, _odd_ids(world, tables)


def _odd_ids(world: World, rows_by_key: Mapping[str, Iterable[str]]) -> list[str]:
    odd = []
    for table in world.tables.values():
        if len(table.key) == 1 and (pattern := table.columns[table.key[0]].pattern):
            # Enterprise-Worlds numbers new members MEMBER_001, but loads only MEM_001.
            prefix = "MEM_" if table.name == "user_group_member" else re.escape(pattern.partition("{")[0])
            odd += [key for key in rows_by_key.get(table.name, {}) if not re.fullmatch(rf"{prefix}\d{{3,}}", key)]
    return odd


def _foreign_keys(world: World) -> dict[str, list[list[str]]]:
    # A table whose key is made of references has those checked as part of its key.
    return {
        table.name: [
            [column, to.table, "pk" if world.tables[to.table].key == (to.column,) else to.column]
            for column, to in table.references.items()
        ]
        for table in world.tables.values()
        if len(table.key) == 1 and table.references
    }


def _add_losses(task: ExportTask, odd_ids: list[str], written: Written) -> None:
    for kind, text in losses_of(task.case):
        written.lose(task, kind, text)
    written.note_missing(task)
    if start := task.case.starts.get(WORLD):
        odd_ids = odd_ids + _odd_ids(load_world(start.world_file), start.changes)
    if odd_ids:
        text = f"Enterprise-Worlds will refuse its data: the id {odd_ids[0]} is not in its pattern."
        written.lose(task, "running", text)


def _add_policies(policies: dict[str, tuple[str, str]], lineages: dict[str, Lineage], written: Written) -> None:
    """Write the policy that most tasks use as the runner's only one, and the other policies beside it."""
    if not policies:
        return
    common = Counter(text for _, text in policies.values()).most_common(1)[0][0]
    written.files[f"{WORLD_FOLDER}/policy.md"] = common.encode()
    written.lineages[f"{WORLD_FOLDER}/policy.md"] = lineages[common]
    for key, (name, text) in policies.items():
        if text != common:
            path = written.add("policies", name, ".md", text.encode(), Entry(name=name))
            written.lineages[path] = lineages[text]
            said = f"It gets the policy.md that most tasks use. Its own policy is in {path}."
            written.losses.append(Loss(key, "running", said))


def _row(task: ExportTask, raw: dict[str, Any], seed_file: str) -> dict[str, object]:
    spec, persona, tenancy = task.spec, raw["scenario"]["persona"], raw.get("tenancy")
    model = tenancy.get("model") if isinstance(tenancy, dict) else tenancy
    return {
        "task_id": spec.id,
        "tenancy": model if isinstance(model, str) else None,
        "seed_db": seed_file,
        "org_ids": spec.worlds[0].tenants,
        "current_time": spec.clock,
        **{f"operator_{key}": str(persona["identity"].get(key) or "") for key in IDENTITY},
        "personality": persona["personality"],
        "role_description": persona.get("role_description", ""),
        "known_info": json_cell(persona.get("known_info", {})),
        "task_description": spec.request,
        "simulator_guidance": raw["scenario"].get("simulator_guidance", ""),
        "gold_actions": json_cell((raw.get("evaluation_criteria") or {}).get("actions", [])),
        "num_gold_actions": len(steps_to_write(spec)),
        "nl_assertions": assertions_of(spec),
        "initial_state_delta": json_cell(raw.get("initial_state_delta") or {}),
        "raw": json_cell(raw),
        "review_status": task.review_status,
    }


ENTERPRISE_WORLDS = Layout(
    name=LAYOUT,
    title="Enterprise-Worlds",
    summary="A Hugging Face dataset. A simulated user talks to the agent; the result is compared with the gold.",
    usage="""\
```python
from datasets import load_dataset

tasks = load_dataset("path/to/this/folder", "itsm", split="test")
```

`raw` is the whole task. It, `known_info`, `gold_actions` and `initial_state_delta` are JSON strings. `review_status`
is `approved` or `unreviewed`.

To run the tasks in Enterprise-Worlds, copy the files of `itsm/world/` into its `data/itsmbench/`, and set
`EW_ITSM_TASKS` to the path of `itsm/tasks.json`.""",
    write=write,
    suits=lambda worlds: worlds == [WORLD],
)
