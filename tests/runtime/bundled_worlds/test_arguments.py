"""What holds for every argument of every tool of every bundled world."""

import json

import pytest

from tests.runtime.bundled_worlds.harness import WORLDS, every_tool, good_call, read_cases, well_formed_values

NEVER_A_VALUE = [float("nan"), float("inf"), 10**5000, "\ud800", "a\0b", "x" * 100_001, b"bytes", [[None]], {1: 2}]
NEVER_A_VALUE_IDS = ["nan", "infinity", "huge", "surrogate", "nul", "long", "bytes", "nested", "number key"]


ONLY_SHAPE_THE_ANSWER = {"maxAttendees"}


def outcome(session, name, arguments, argument):
    """A refusal's words are left out, and so is a write's answer: grading cannot see what is only echoed."""
    with session.branch():
        answer = session.call(name, arguments)
        is_answer_enough = not session.world.tools[name].writes or argument.name in ONLY_SHAPE_THE_ANSWER
        return repr((answer.ok, is_answer_enough and answer.result, session.changes()))


@pytest.mark.parametrize(("world", "name"), every_tool())
def test_every_argument_has_an_effect(session, world, name):
    tool, alongside = session.world.tools[name], read_cases(world, "effects")[name].get("alongside", {})
    for argument in tool.arguments.values():
        call = good_call(world, name) | alongside.get(argument.name, {})
        for part in argument.fields or [argument]:
            values = well_formed_values(session, tool, part)
            if argument.fields:
                values = [call.get(argument.name, {}) | {part.name: value} for value in values]
            outcomes = {outcome(session, name, call | {argument.name: value}, argument) for value in values}
            if not tool.writes and not argument.required:
                outcomes.add(outcome(session, name, call | {argument.name: None}, argument))
            elif len(values) == 1:
                outcomes.add(outcome(session, name, call, argument))
            assert len(outcomes) > 1, part.name


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("value", NEVER_A_VALUE, ids=NEVER_A_VALUE_IDS)
def test_a_malformed_value_is_refused_by_name(session, world, value):
    for name, tool in session.world.tools.items():
        for argument in tool.arguments:
            answer = session.call(name, good_call(world, name) | {argument: value})
            assert not answer.ok and argument in answer.error, (name, argument)
            assert len(json.dumps(answer.error, ensure_ascii=False).encode()) < 500


@pytest.mark.parametrize("arguments", [None, [], "INC_001", 7, {"\ud800": 1}, {None: 1}, {"unheard_of": None}])
def test_anything_but_an_object_of_known_names_is_refused(itsm, arguments):
    answer = itsm.call("list_incidents", arguments)

    assert not answer.ok
    assert "list_incidents" in answer.error.encode().decode()


def test_text_that_looks_like_sql_or_a_pattern_stays_text(itsm):
    text = "'); DELETE FROM incident; -- :status $now * [a-z] ?"

    assert itsm.call("update_problem", {"problem_id": "PRB_001", "worknotes": text}).result["worknotes"] == text
    assert len(itsm.changes()) == 1
    for needle, count in [(text.upper(), 1), ("* [a-z] ?", 1), ("D*E", 0), ("DELET?", 0), ("%", 0)]:
        assert itsm.call("list_problems", {"worknotes": needle}).result["total_count"] == count


def test_numbers_and_booleans_may_come_as_text(itsm):
    arguments = {"sla_def_id": "SLA_001", "target_mins": "30", "active": "False", "pause_on_pending": 1}

    row = itsm.call("update_sla_definition", arguments).result

    assert json.dumps([row["target_mins"], row["active"], row["pause_on_pending"]]) == "[30, false, true]"
