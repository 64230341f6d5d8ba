"""Worlds against the published signatures, and ITSM against what Enterprise-Worlds answers."""

import hashlib
import json
import re

import pytest

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_folder
from tests.runtime.bundled_worlds.harness import open_rows


def comparable(value):
    """Without what may differ: the order of a list, nulls, tokens, the T of a time and a confirmation's words."""
    if isinstance(value, dict):
        free = {"static_token"} if "email" in value else {"message"}
        return {key: comparable(each) for key, each in sorted(value.items()) if each is not None and key not in free}
    if isinstance(value, list):
        return sorted(map(comparable, value), key=str)
    return re.sub(r"^(\d{4}-\d\d-\d\d)T", r"\1 ", value) if isinstance(value, str) else value


def digest(names):
    return hashlib.sha256(json.dumps(names, sort_keys=True).encode()).hexdigest()[:12]


@pytest.mark.parametrize(("world", "expected"), [("itsm", "7372e944ec97"), ("csm", "b50716ab165b")])
def test_the_tables_that_published_verifiers_read_keep_their_columns(world, expected):
    """This and the next hold the names where ../shared is absent. Change a digest only if the tests below pass."""
    assert digest({name: list(table.columns) for name, table in bundled_world(world).tables.items()}) == expected


@pytest.mark.parametrize(
    ("world", "expected"),
    [("itsm", "70d3be679888"), ("csm", "cd8e216f16c3"), ("hr", "1dc186119708"), ("calendar", "45a8ecadaf17")],
)
def test_the_tools_that_published_tasks_call_keep_their_parameters(world, expected):
    tools = bundled_world(world).tools
    assert digest({name: sorted(tool.input_schema["properties"]) for name, tool in tools.items()}) == expected


@pytest.mark.parametrize("world", ["itsm", "csm"])
def test_tables_and_their_columns_are_the_published_ones(shared, world):
    published = json.loads((shared / "data/enterpriseops-gym/tables.json").read_bytes())[world]

    ours = {name: list(table.columns) for name, table in bundled_world(world).tables.items()}

    assert ours == {name: list(columns) for name, columns in published.items()}


@pytest.mark.parametrize("world", ["itsm", "csm", "hr", "calendar"])
def test_tools_and_their_parameters_are_the_published_ones(shared, world):
    published = json.loads((shared / f"data/enterpriseops-gym/tools/{world}.json").read_bytes())["tools"]

    ours = {name: set(tool.input_schema["properties"]) for name, tool in bundled_world(world).tools.items()}

    assert ours == {tool["name"]: set(tool["inputSchema"].get("properties", ())) for tool in published}


@pytest.mark.parametrize("seed", ["single_tenant_db.json", "msp_db.json"])
def test_recorded_calls_get_the_recorded_answers_and_touch_the_same_rows(shared, tmp_path, seed):
    rows = json.loads((shared / "data/itsmbench" / seed).read_text(encoding="utf-8"))
    tasks = [task for task in json.loads((shared / "cases/probe_tasks.json").read_bytes()) if task["seed_db"] == seed]
    recorded = {
        run["task"]: run for run in map(json.loads, (shared / "cases/probe_results.jsonl").read_bytes().splitlines())
    }
    user, clock = tasks[0]["scenario"]["persona"]["identity"]["user_id"], tasks[0]["current_time"]
    with open_rows(bundled_folder("itsm"), rows, tmp_path, user, clock) as session:
        for task in tasks:
            run = recorded[task["id"]]
            with session.branch():
                for call, step in zip(task["evaluation_criteria"]["actions"], run["steps"], strict=True):
                    answer = session.call(call["name"], call["arguments"])
                    assert answer.ok == step["ok"], call
                    if "result" in step:
                        assert comparable(answer.result) == comparable(step["result"]), call
                touched = {(table, key) for table, keys in run["changes"].items() for key in keys}
                assert {(change.table, change.key) for change in session.changes()} == touched, task["id"]
