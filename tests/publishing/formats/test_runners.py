"""What the field's own runners are given. tests/outside has the checks that start them."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

import pytest

from authoring.judging import case_of
from authoring.samples import sample_sets, sample_tasks
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.judging import grading
from goldsmith_runtime.task_file.spec import Run
from goldsmith_runtime.validation.sql_export import verdicts_that_differ, without_the_view
from goldsmith_runtime.validation.suggest import suggest
from goldsmith_runtime.validation.suggestions.portable import reads_changes
from publishing.formats.enterpriseops_gym.verifier_writer import lacked_tables
from publishing.formats.reading.files import files_at
from publishing.imports.importing import import_files
from tests.authoring.importing import import_task
from tests.publishing.examples import GOLD, bring, export, goldsmith_task, rows_of, said, seed, spec_of

PORTABLE = "enterpriseops-gym-portable"


def exported(project, layout, **more):
    bring(project, {"t.json": goldsmith_task(**more), "orchard.json": seed()})
    return export(project, layout)


def test_each_config_adds_its_number_of_tools_to_the_last(project):
    bundle = exported(project, "enterpriseops-gym", tools=["update_user_details"])
    configs = ["oracle", "plus_5_tools", "plus_10_tools", "plus_15_tools"]
    rows = [rows_of(bundle, f"{config}/itsm.parquet")[0] for config in configs]
    tools = [set(row.pop("selected_tools")) for row in rows]
    assert [len(each) for each in tools] == [1, 6, 11, 16]
    assert tools[0] < tools[1] < tools[2] < tools[3]
    assert all(row == rows[0] for row in rows)
    assert json.loads(rows[0]["gym_servers_config"])[0]["mcp_server_url"] == "http://127.0.0.1:8010/itsm"


@pytest.mark.parametrize(
    ("besides", "passes"),
    [
        ("", True),
        ("UPDATE users SET updated_on = '2030-01-01'", True),
        ("UPDATE users SET active = 0 WHERE user_id = 'USER_001'", False),
        ("UPDATE users SET last_name = 'O''Neil; \nJs' WHERE user_id = 'USER_002'", False),
        ("UPDATE users SET phone = '+1-202-555-0198' WHERE user_id = 'USER_001'", False),
        ("UPDATE organization SET name = upper(name)", False),
        ("DELETE FROM organization", False),
        ("INSERT INTO role (role_id, name) VALUES ('ROLE_900', 'extra')", False),
    ],
)
def test_portable_sql_runs_on_plain_sqlite(project, besides, passes):
    changes = {"users": {"USER_002": {"set": {"last_name": "O'Neil; \nJr"}}}}
    worlds = [{"world": "itsm", "seed": "orchard", "user": "USER_001", "changes": changes}]
    bundle = exported(project, PORTABLE, worlds=worlds)
    [row] = rows_of(bundle, "oracle/itsm.parquet")
    [server], checks = json.loads(row["gym_servers_config"]), json.loads(row["verifiers"])
    assert server["mcp_server_url"] == "http://localhost:8006"

    def grade(db):
        configs = [check["validation_config"] for check in checks]
        return all(db.execute(config["query"]).fetchall() == [(config["expected_value"],)] for config in configs)

    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(bundled_world("itsm").schema)
        for statement in bundle.files[server["seed_database_file"]].decode().replace("\n", " ").split(";"):
            db.execute(statement)
        assert not grade(db)
        db.execute("UPDATE users SET phone = :phone WHERE user_id = :user_id", GOLD[0]["arguments"])
        db.execute(besides)
        assert grade(db) == passes


def test_a_task_whose_own_sql_needs_the_view_is_left_out_of_the_portable_layout(project):
    own = {"kind": "sql", "name": "Two lines", "query": "SELECT COUNT(*) FROM run_changes", "expected": 2}
    bring(project, {"other.json": goldsmith_task(id="by-hand", verifiers=[own])})
    bundle = exported(project, PORTABLE)
    assert bundle.statuses == {"by-hand": "left_out", "new-phone": "unreviewed"}
    assert said(bundle, "by-hand") == "Its verifier “Two lines” cannot do without run_changes. It was written by hand."


def test_portable_sql_does_without_a_table_that_the_original_server_lacks(project):
    booking = sample_tasks("calendar")[0]
    own = {"kind": "sql", "name": "Told", "query": 'SELECT COUNT(*) > 0 FROM "calendar_notices"', "expected": 1}
    bring(project, {"t.json": [booking.to_json(), {**booking.to_json(), "id": "by-hand", "verifiers": [own]}]})
    bundle = export(project, PORTABLE)
    assert "reads calendar_notices, a table that the original server lacks" in said(bundle, "by-hand")
    assert "has no table calendar_notices" in said(bundle, booking.id)
    [row] = rows_of(bundle, "oracle/calendar.parquet")
    [server], configs = json.loads(row["gym_servers_config"]), json.loads(row["verifiers"])
    checks = [config["validation_config"] for config in configs]
    changes = Episode.of_gold(case_of(project, spec_of(project, booking.id))).state().changes["calendar"]
    assert "calendar_notices" in {change.table for change in changes}

    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"{bundled_world('calendar').schema}; DROP TABLE calendar_notices")
        db.executescript(bundle.files[server["seed_database_file"]].decode())

        def passes():
            return all(db.execute(check["query"]).fetchall() == [(check["expected_value"],)] for check in checks)

        assert not passes()
        for change in (change for change in changes if change.table != "calendar_notices"):
            names, marks = (", ".join(form.format(name) for name in change.after) for form in ('"{}"', ":{}"))
            db.execute(f"REPLACE INTO {change.table} ({names}) VALUES ({marks})", change.after)
        assert passes()


def test_sql_that_is_less_strict_than_the_comparison_is_named(project):
    exported(project, "goldsmith")
    case = case_of(project, spec_of(project, "new-phone"))
    passing, failing = verdicts_that_differ(case, [v for v in suggest(case) if not reads_changes(v.query)])
    assert ("A bystander changed" in passing, failing) == (True, [])


@pytest.mark.parametrize("samples", [each.name for each in sample_sets()])
@pytest.mark.sampled
def test_portable_sql_judges_the_samples_derived_runs_as_their_own_verifiers_do(project, samples):
    task, _ = import_task(actor=None, project=project, spec=sample_tasks(samples)[0])
    case = case_of(project, task.spec)
    passing, failing = verdicts_that_differ(case, without_the_view(case, suggest(case, lacked_tables(case))))
    stricter = (
        ["the same time in another zone, or the same repeat rule in other words"] if samples == "calendar" else []
    )
    assert (passing, failing) == ([], stricter)


@pytest.mark.parametrize("runs", ["labelled_runs.jsonl", "sql_labelled_runs.jsonl"])
def test_portable_sql_gives_the_labelled_runs_their_labels(project, shared, runs):
    paths = [shared / "data/itsmbench", shared / "data/enterpriseops-gym/seeds", shared / "cases/sql_tasks.json"]
    import_files(actor=None, project=project, files=list(files_at(paths)))
    labelled = defaultdict(list)
    for line in map(json.loads, (shared / "cases" / runs).read_text().splitlines()):
        labelled[line["task"]].append(line)
    wrong = []
    for key, lines in labelled.items():
        case = case_of(project, spec_of(project, key))
        sql = case.task.model_copy(update={"verifiers": without_the_view(case, suggest(case))})
        grades = grading.grade(replace(case, task=sql), [grading.packed(Run(calls=line["calls"])) for line in lines])
        wrong += [line["id"] for line, grade in zip(lines, grades, strict=True) if grade.passed != line["should_pass"]]
    assert (len(labelled) > 0, wrong) == (True, [])


def test_enterprise_worlds_gets_each_argument_in_the_type_that_its_tool_takes(project):
    gold = [
        {"name": "list_users", "arguments": {"active": True}},
        {"name": "find_sla_definitions", "arguments": {"target_mins": "30", "active": "False", "pause_on_pending": ""}},
        {"name": "add_location", "arguments": {"name": "Quay"}, "expect_refusal": True},
        {"name": "update_user_details", "arguments": {"user_id": "USER_002", "active": 0, "user_name": "basil"}},
    ]
    tools = ["list_users", "find_sla_definitions", "update_user_details"]
    bundle = exported(project, "enterprise-worlds", gold=gold, tools=tools)
    actions = json.loads(bundle.files["itsm/tasks.json"])[0]["evaluation_criteria"]["actions"]
    assert [json.dumps(action["arguments"]) for action in actions] == [
        '{"active": "true"}',
        '{"target_mins": 30, "active": false, "pause_on_pending": null}',
        '{"user_id": "USER_002", "active": false, "user_name": "basil"}',
    ]
    assert "gives user_name to update_user_details, which ignores it there" in said(bundle, "new-phone")
