"""A simulated user who leaves too early never makes a fail."""

import pytest

from tests.model_server import by_part, calls, fails, in_turn, rules, says
from tests.verification.trials.tasks import PERSONA, RAISE, raises, task
from verification.trials import services

OPENING, END = says("Raise it."), says("[END]")


def two_changes():
    gold = [{"name": "update_incident", "arguments": RAISE | {"urgency": "low"}}]
    return task(persona=PERSONA, gold=gold)


@pytest.mark.parametrize("asks", ["Shall I?", "Please confirm and I will go ahead.", "确认吗？"])
@pytest.mark.parametrize("agrees", ["Yes, go ahead. [END]", "**[END]** 👍"])
def test_a_user_who_agrees_and_leaves_at_once_is_still_served(attempt, asks, agrees):
    agent, user = in_turn(says(asks), raises(), says("Done.")), in_turn(OPENING, says(agrees), END)
    assert attempt(task(persona=PERSONA), by_part(agent=agent, simulator=user))[0].outcome == "pass"


def test_farewells_do_not_go_on_for_ever(attempt):
    agent, user = in_turn(raises(), says("Done.")), in_turn(OPENING, says("Thanks! [END]"))
    trial, server = attempt(task(persona=PERSONA), by_part(agent=agent, simulator=user))
    assert (trial.outcome, len(server.asked("agent"))) == ("pass", 4)


def test_a_farewell_does_not_use_up_the_agents_steps(attempt):
    agent, user = in_turn(raises(), says("Done.")), in_turn(OPENING, says("Thanks! [END]"))
    assert attempt(task(persona=PERSONA), by_part(agent=agent, simulator=user), max_steps=2)[0].outcome == "pass"


@pytest.mark.parametrize("before", [[], [raises()]])
@pytest.mark.parametrize(
    ("judge", "result"),
    [(rules("fail"), ("invalid", "simulator")), (rules("pass"), ("fail", "")), (fails(401), ("invalid", "simulator"))],
)
def test_with_work_left_a_model_says_whether_the_agent_was_waiting(attempt, before, judge, result):
    agent = in_turn(*before, says("Tell me the urgency."))
    trial, server = attempt(two_changes(), by_part(agent=agent, simulator=in_turn(OPENING, END), judge=in_turn(judge)))
    assert (trial.outcome, trial.cause) == result
    assert "Tell me the urgency." in server.asked("judge")[0].text


def test_a_wrong_change_fails_whenever_the_user_left(attempt):
    agent = in_turn(
        calls("update_incident", RAISE | {"incident_id": "INC_026", "category": "network"}), says("And the urgency?")
    )
    trial, server = attempt(two_changes(), by_part(agent=agent, simulator=in_turn(OPENING, END)))
    assert (trial.outcome, server.asked("judge")) == ("fail", [])


def test_a_user_who_leaves_between_two_stages_does_not_fail_the_agent(attempt):
    stages = [{"name": "update_incident", "arguments": RAISE | {"impact": impact}} for impact in ("high", "medium")]
    agent = in_turn(raises(), says("Tell me when it is calmer."))
    scripts = by_part(agent=agent, simulator=in_turn(OPENING, END), judge=in_turn(rules("fail")))
    assert attempt(task(persona=PERSONA, gold=stages), scripts)[0].outcome == "invalid"


@pytest.mark.parametrize(("caller", "outcome"), [("USER_019", "invalid"), ("USER_018", "fail")])
def test_a_new_record_may_lack_a_value_but_not_have_a_wrong_one(attempt, caller, outcome):
    new = {"caller_id": "USER_019", "short_description": "Stuck"}
    gold = [{"name": "create_incident", "arguments": new | {"impact": "high", "assigned_to": "USER_003"}}]
    agent = in_turn(calls("create_incident", new | {"caller_id": caller}), says("Tell me the impact."))
    scripts = by_part(agent=agent, simulator=in_turn(OPENING, END), judge=in_turn(rules("fail")))
    assert attempt(task(persona=PERSONA, gold=gold, tools=None), scripts)[0].outcome == outcome


def test_each_retry_calls_the_user_back(attempt, project, run_jobs):
    agent, user = in_turn(says("Confirm."), raises(), says("Done.")), in_turn(OPENING, END, END, says("Yes."), END)
    trial, _ = attempt(task(persona=PERSONA), by_part(agent=agent, simulator=user, judge=in_turn(rules("fail"))))
    outcomes = [trial.outcome]
    for _ in range(2):
        services.retry(actor=None, project=project, trials=project.trials.all())
        run_jobs()
        outcomes.append(project.trials.get().outcome)
    assert outcomes == ["invalid", "invalid", "pass"]
    assert [told.answer for told in project.trials.get().run.calls[0].exchanges] == ["Yes."]


FIND_IT = {"kind": "calls", "required": ["find_incident_by_number"]}
IS_RAISED = {"kind": "sql", "query": "SELECT impact FROM incident WHERE incident_id = 'INC_039'", "expected": "high"}
NOTES = calls("update_incident", {"incident_id": "INC_039", "worknotes": "Asked to raise it."})


@pytest.mark.parametrize(
    ("verifiers", "first", "outcome"),
    [
        ([{"kind": "state"}, FIND_IT], raises(), "invalid"),
        ([{"kind": "state"}, FIND_IT | {"asks_before": ["update_incident"]}], raises(), "fail"),
        ([IS_RAISED], NOTES, "invalid"),
        ([IS_RAISED, {"kind": "state"}], NOTES, "fail"),
    ],
)
def test_only_what_a_verifier_holds_against_the_agent_is_past_mending(attempt, verifiers, first, outcome):
    agent = in_turn(first, says("Tell me to go on."))
    scripts = by_part(agent=agent, simulator=in_turn(OPENING, END), judge=in_turn(rules("fail")))
    assert attempt(task(persona=PERSONA, verifiers=verifiers), scripts)[0].outcome == outcome
