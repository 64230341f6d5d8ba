import pytest

from goldsmith_runtime.engine.state import Answer
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.judging import grading
from goldsmith_runtime.runs.prompt import offered_tools, system_prompt
from goldsmith_runtime.runs.sources import followed_arguments
from goldsmith_runtime.task_file.spec import Run, Step
from tests.runtime.judging.tasks import (
    ALERT_TWO,
    ESCALATE,
    FARAH,
    FIND,
    HIRE_TWO,
    ILSE,
    NOOR,
    REASSIGN,
    STATE,
    WORLD,
    as_sql,
    call,
    findings,
    graded,
    join,
    notify,
    sql,
    update,
)

IMPACT = "SELECT impact FROM incident WHERE incident_id = 'INC_039'"
TWO_WORLDS = {
    **ESCALATE,
    "worlds": [WORLD, {**WORLD, "world": "sister"}],
    "gold": [{**step, "world": "sister"} for step in ESCALATE["gold"]],
}


@pytest.mark.parametrize(
    ("query", "comparison", "expected", "status"),
    [
        ("SELECT 1", "equals", 1.0, "pass"),
        ("SELECT 1", "equals", True, "pass"),
        ("SELECT 1", "equals", "1", "fail"),
        ("SELECT 1 AS a, 2 AS b", "equals", {"a": 1, "b": 2}, "pass"),
        ("SELECT 1 AS a UNION SELECT 2", "equals", [{"a": 1}, {"a": 2}], "pass"),
        ("SELECT 1 WHERE 0", "equals", [], "pass"),
        ("SELECT 1 WHERE 0", "equals", 0, "fail"),
        ("SELECT 2", "greater_than", 1, "pass"),
        ("SELECT 2", "less_than", 2, "fail"),
        ("SELECT NULL", "greater_than", 0, "fail"),
        (IMPACT, "contains", "hig", "pass"),
        (IMPACT, "contains", "HIG", "fail"),
        ("SELECT 12", "contains", 1, "fail"),
        ("SELECT 1", "about", 1, "error"),
        ("DELETE FROM notification", "equals", 0, "error"),
        ("SELECT static_token FROM users LIMIT 1", "equals", None, "pass"),
    ],
)
def test_sql_compares_as_enterpriseops_gym_does(case_of, query, comparison, expected, status):
    case = case_of(ESCALATE, verifiers=[sql(query, expected, comparison=comparison)])
    assert graded(case, REASSIGN).verdicts[0].status == status


def test_a_verdict_names_people(case_of):
    verdict = graded(case_of(ESCALATE), update(impact="high", assigned_to="USER_007")).verdicts[0]
    assert "Assigned to is Daniel Okafor and should be Farah Qureshi" in verdict.message


def test_a_run_passes_only_if_every_verifier_does_and_there_is_one(case_of):
    case = case_of(ESCALATE, verifiers=[STATE, {"kind": "judge", "assertion": "It is polite."}])
    assert [graded(case, REASSIGN).passed, graded(case).passed] == [None, False]
    assert [graded(case, REASSIGN, only=kind).passed for kind in ("state", "sql")] == [True, False]


ASKED = {**REASSIGN, "exchanges": [{"question": "Shall I?", "answer": "Yes."}]}


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        ({"required": ["update_incident"]}, [REASSIGN], [update(impact="dire")]),
        ({"required": [FIND["name"], "update_incident"], "in_order": True}, [FIND, REASSIGN], [REASSIGN, FIND]),
        ({"forbidden": ["send_notification"]}, [REASSIGN], [notify("nobody")]),
        ({"asks_before": ["update_incident"]}, [FIND, ASKED], [REASSIGN, {**FIND, "exchanges": ASKED["exchanges"]}]),
    ],
)
def test_calls_verifiers(case_of, rule, right, wrong):
    case = case_of(ESCALATE, gold=[FIND, ASKED], verifiers=[{"kind": "calls", **rule}])
    assert [graded(case, *right).passed, graded(case, *wrong).passed] == [True, False]


@pytest.mark.parametrize("gold", [[], [update(impact="dire")]])
def test_a_missing_or_broken_gold_passes_no_run(case_of, gold):
    assert graded(case_of(ESCALATE, gold=gold)).verdicts[0].status == "error"


def test_a_tool_that_is_not_offered_is_refused(case_of):
    case = case_of(ESCALATE, tools=[FIND["name"], "update_incident"])
    assert graded(case, REASSIGN, notify(NOOR)).passed
    assert not Episode(case, Run(calls=[notify(NOOR)])).state().steps[0].answer.ok


def test_runs_graded_together_get_the_verdicts_that_they_get_alone(case_of):
    case = case_of(ALERT_TWO, verifiers=[STATE, {"kind": "calls", "required": ["send_notification"]}])
    calls = [notify(NOOR), notify(FARAH), notify("nobody"), FIND]
    runs = [[], *([a] for a in calls), *([a, b] for a in calls for b in calls), *([*calls[:2], c] for c in calls)]
    together = grading.grade(case, [grading.packed(Run(calls=run)) for run in runs])
    assert together == [graded(case, *run) for run in runs]
    assert {grade.passed for grade in together} == {True, False}


def test_replay_goes_on_after_a_refusal(case_of):
    replay = Episode.of_gold(case_of(ESCALATE, gold=[update(impact="dire"), call("no_such_tool"), REASSIGN])).state()
    assert [step.answer.ok for step in replay.steps] == [False, False, True]
    assert [change.key for change in replay.changes["itsm"]] == ["INC_039"]
    assert replay.titles["itsm"]["users"]["USER_010"] == "Farah Qureshi"


@pytest.mark.parametrize(
    ("source", "sent"),
    [({"step": "s1", "path": ["user_id"]}, "USER_049"), ({"step": "gone", "path": ["user_id"]}, "USER_004")],
)
def test_a_value_follows_its_source_or_else_stays(case_of, source, sent):
    gold = [ILSE, {**join("GROUP_002", "USER_004"), "sources": {"user_id": source}}]
    assert Episode.of_gold(case_of(HIRE_TWO, gold=gold)).state().steps[1].arguments["user_id"] == sent


def test_a_value_from_a_list_is_not_moved_by_a_row_before_it():
    step = Step(name="get", arguments={"id": "B"}, sources={"id": {"step": "s1", "path": [0, "id"]}})
    assert followed_arguments(step, {"s1": Answer(True, [{"id": "A"}, {"id": "B"}])}) == {"id": "B"}
    assert followed_arguments(step, {"s1": Answer(True, [{"id": "C"}])}) == {"id": "C"}


def test_a_tool_in_two_worlds_goes_by_its_world(case_of):
    case = case_of(TWO_WORLDS)
    assert "sister__update_incident" in [tool.name for tool in offered_tools(case)]
    names = ("sister__update_incident", "itsm__update_incident", "update_incident")
    assert [graded(case, {**REASSIGN, "name": name}).passed for name in names] == [True, False, False]
    assert findings(as_sql(case_of(TWO_WORLDS))) == []


def test_the_prompt_tells_the_clock_and_the_user_but_no_secret(case_of):
    prompt = system_prompt(case_of(ESCALATE, policy_addition="Be brief."))
    assert prompt.split("\n\n") == [
        "Work only on what you are asked.",
        "Be brief.",
        "It is now Monday, 2026-03-02 09:00:00.",
        "You are acting for Ingrid Halvorsen "
        "(user_id: USER_001, email: ingrid.halvorsen@harbourline.example, role: admin, org_id: ORG_001).",
    ]
