"""CSM's own habits, and CSM against what was recorded on the published server."""

import json

import pytest

from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_folder
from tests.runtime.bundled_worlds.harness import good_call, open_rows

WORLD = bundled_world("csm")


@pytest.fixture
def world():
    return "csm"


@pytest.fixture
def runs(shared):
    lines = (shared / "data/enterpriseops-gym/csm_recorded_runs.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def test_a_lookup_that_finds_nothing_is_no_refusal(session):
    assert session.call("find_user", {"name": "No One"}).result == {}
    assert session.call("check_user_membership", {"user_id": 1, "group_id": 2}).result["exists"] is False


def test_a_value_may_be_set_again(session):
    assert session.call("update_case", {"case_id": 1, "state": "in_progress"}).ok


def test_a_new_row_does_not_take_the_id_of_one_just_deleted(session):
    session.call("remove_group_membership", {"member_id": 2})

    assert session.call("add_new_group_member", {"group_id": 1, "user_id": 2}).result["member_id"] == 3


def test_every_recorded_query_runs(session, runs):
    queries = [verifier["query"] for run in runs for verifier in run["verifiers"]]

    assert len(queries) == 183
    assert all(session.query(query).columns for query in queries)


def fields(answer):
    return set(answer[0] if isinstance(answer, list) else answer), isinstance(answer, list)


def test_answers_have_the_recorded_fields(session, runs):
    for call in (call for run in runs for call in run["calls"]):
        if recorded := json.loads(call["text"]):
            arguments = good_call("csm", call["name"])
            if "search_text" in arguments and "search_text" not in call["arguments"]:  # which brings a score
                arguments = {}
            with session.branch():
                assert fields(session.call(call["name"], arguments).result) == fields(recorded), call["name"]


def test_every_recorded_call_is_accepted_on_the_rows_that_the_runs_saw(runs, tmp_path):
    """The runs' seeds are not here, so each call gets the rows that it names: as recorded, or else made up."""
    seen = rows_seen(runs)
    for number, call in enumerate(call for run in runs for call in run["calls"]):
        tool, recorded = WORLD.tools[call["name"]], json.loads(call["text"])
        if not tool.writes or tool.action == "delete":
            continue
        rows = {"user": {1: row_for("user", 1, seen)}}
        for name, value in call["arguments"].items():
            if (target := tool.arguments[name].references) and isinstance(value, int):
                rows.setdefault(target.table, {})[value] = row_for(target.table, value, seen)
        with open_rows(bundled_folder("csm"), {t: list(r.values()) for t, r in rows.items()}, tmp_path, "1") as session:
            answer = session.call(call["name"], call["arguments"])
        assert answer.ok, (number, call["name"], answer.error)
        set_by_it = {name for name, value in call["arguments"].items() if name in recorded and value != ""}
        assert {name: answer.result[name] for name in set_by_it} == {name: recorded[name] for name in set_by_it}


def rows_seen(runs):
    seen = {}
    for call in (call for run in runs for call in run["calls"]):
        table, answer = WORLD.tables[WORLD.tools[call["name"]].table], json.loads(call["text"])
        for row in answer if isinstance(answer, list) else [answer]:
            if row.get(table.key[0]) and row.keys() <= table.columns.keys():
                seen.setdefault((table.name, row[table.key[0]]), {}).update(row)
    return seen


def row_for(name, key, seen):
    table, filler = WORLD.tables[name], {"text": "x", "integer": 1, "boolean": True, "instant": "2025-01-01"}
    required = [column for column in table.columns.values() if column.required]
    made_up = {column.name: column.choices[0] if column.choices else filler[column.type] for column in required}
    return made_up | seen.get((name, key), {}) | {table.key[0]: key}
