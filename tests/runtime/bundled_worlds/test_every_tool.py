"""The effect of every tool of every bundled world, and the refusal of every guard. harness.py describes the cases."""

import json
import re

import pytest

from goldsmith_runtime.engine.tools.snippets import PLACEHOLDER
from goldsmith_runtime.engine.world_files import bundled_names
from tests.runtime.bundled_worlds.harness import (
    WORLDS,
    declarations,
    every_tool,
    good_call,
    keys_in,
    part_of,
    read_cases,
    rows_in,
)

REFUSALS = [
    (world, name, *case) for world in WORLDS for name, cases in read_cases(world, "refusals").items() for case in cases
]


def test_every_bundled_world_has_cases():
    assert bundled_names() == WORLDS


@pytest.mark.parametrize("world", WORLDS)
def test_every_tool_has_an_effect_case_and_every_guard_a_refusal_case(session, world):
    assert set(read_cases(world, "effects")) == set(session.world.tools)
    for name, body in declarations(world).items():
        cases = read_cases(world, "refusals").get(name, [])
        said = [session.call(name, good_call(world, name) | wrong).error or "" for wrong, _ in cases]
        for guard in body.get("guards", []):
            message = ".*".join(map(re.escape, PLACEHOLDER.split(guard["say"].strip())))
            assert any(re.fullmatch(message, error, re.DOTALL) for error in said), (name, guard["say"])
        rules = len(body.get("guards", [])) + len(body.get("unique", [])) + ("needs" in body) + ("must_find" in body)
        assert len(cases) >= rules, name


@pytest.mark.parametrize(("world", "name"), every_tool())
def test_a_tool_has_its_effect_and_no_other(session, world, name):
    case, table = read_cases(world, "effects")[name], session.world.tables[session.world.tools[name].table]
    writes = {str(key): cells for key, cells in case.get("writes", {}).items()}

    answer = session.call(name, case["call"])

    assert answer.ok, answer.error
    assert case.keys() & {"finds", "answers", "holds", "writes", "deletes"}
    if "finds" in case:
        assert keys_in(answer.result, table.key[0]) == case["finds"]
    if "answers" in case:
        assert answer.result == case["answers"]
    if "holds" in case:
        assert part_of(answer.result, case["holds"]) == case["holds"]
    changed = {(c.key if c.table == table.name else f"{c.table} {c.key}"): c.after for c in session.changes()}
    assert sorted(key for key, row in changed.items() if row is None) == sorted(map(str, case.get("deletes", [])))
    assert {key for key, row in changed.items() if row} == set(writes)
    for key, cells in writes.items():
        assert {column: changed[key][column] for column in cells} == cells
    if writes and not case.keys() & {"answers", "holds"}:
        for answered in rows_in(answer.result, table.key[0]):
            assert as_stored(table, answered) == public(table, changed[table.key_of(answered)])


def as_stored(table, answered):
    cells = {name: value for name, value in answered.items() if name in table.columns}
    return {name: json.dumps(value) if isinstance(value, list | dict) else value for name, value in cells.items()}


def public(table, row):
    return {name: value for name, value in row.items() if not table.columns[name].secret}


@pytest.mark.parametrize(("world", "name", "wrong", "words"), REFUSALS)
def test_a_refusal_says_why_and_changes_nothing(session, world, name, wrong, words):
    answer = session.call(name, good_call(world, name) | wrong)

    assert not answer.ok
    assert words in answer.error
    assert session.changes() == []


@pytest.mark.parametrize("world", WORLDS)
def test_no_tool_answers_a_secret(session, world):
    for name in session.world.tools:
        with session.branch():
            answer = repr(session.call(name, good_call(world, name)))
            for table, column in session.world.secrets:
                held = {row[column] for row in session.rows(table)} - {None}
                assert not any(secret in answer for secret in {column, *held}), name


@pytest.mark.parametrize("world", WORLDS)
def test_writes_use_indexes(session, world):
    """Only a tool that writes by filters, or takes a row by a title of several columns, may read a whole table."""
    statements = {}

    def note(_cursor, sql, bindings):
        statements[sql] = len(bindings or ())
        return True

    for name, tool in session.world.tools.items():
        by_filters = tool.action == "delete" and sum(not each.references for each in tool.arguments.values()) > 4
        if tool.writes and (world == "itsm" or not by_filters):
            with session.branch():
                session.db.exec_trace = note
                session.call(name, good_call(world, name))
                session.db.exec_trace = None

    assert statements
    for sql, bindings in statements.items():
        plan = session.db.execute(f"EXPLAIN QUERY PLAN {sql}", [None] * bindings)
        scanned = [step for *_, step in plan if re.match("SCAN (?!CONSTANT ROW|json_each)", step)]
        assert scanned == [], sql
