"""What an agent is given, and how its trial ends."""

from decimal import Decimal

import pytest

from goldsmith_runtime.agent.distractors import tools_with_distractors
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.episode import Episode
from tests.model_server import by_part, calls, completion, fails, in_turn, plays, says
from tests.verification.trials.tasks import PERSONA, RAISE, finds, raises, refusal, task
from verification.trials.selectors import case_as_tried


def roles(trial):
    return [turn.role for turn in trial.turns]


def test_an_agent_that_follows_the_gold_passes_and_is_paid_for(attempt):
    trial, _ = attempt(task(), plays(task()))
    assert (trial.outcome, trial.ending, trial.state) == ("pass", "finished", "done")
    assert roles(trial) == ["system", "user", "agent", "tool", "agent", "tool", "agent"]
    assert [call.name for call in trial.run.calls] == ["find_incident_by_number", "update_incident"]
    assert (trial.input_tokens, trial.output_tokens, trial.cost) == (3000, 300, Decimal("0.03"))


def test_an_agent_that_only_says_so_fails(attempt):
    trial, _ = attempt(task(), in_turn(says("Done.")))
    assert trial.outcome == "fail"
    assert "was not changed" in trial.verdicts[0].message


def test_the_agent_sees_the_policy_clock_user_and_tools_but_no_answer(attempt):
    spec = task(plan="The plan of the expert", infeasible="A private reason", title="A telling title")
    _, server = attempt(spec, in_turn(says("No.")))
    (request,) = server.requests
    assert all(words in request.messages[0]["content"] for words in ("Incidents", "2026-03-02 09:00", "Ingrid"))
    assert sorted(tool["function"]["name"] for tool in request.body["tools"]) == spec.tools
    for hidden in (spec.plan, spec.infeasible, spec.title, spec.reply, spec.gold[0].note, "Matches gold"):
        assert hidden not in request.text


def test_a_later_call_sees_what_an_earlier_one_wrote(attempt):
    trial, _ = attempt(task(), in_turn(raises(), finds(), says("Done.")))
    assert '"impact": "high"' in trial.turns[-2].text


def test_several_calls_in_one_turn_are_answered_in_order(attempt):
    both = [reply.body["choices"][0]["message"]["tool_calls"][0] for reply in (raises(), finds())]
    trial, server = attempt(task(), in_turn(completion({"tool_calls": both}), says("Done.")))
    assert trial.outcome == "pass"
    assert [message["tool_call_id"] for message in server.requests[1].messages[-2:]] == [call["id"] for call in both]


@pytest.mark.parametrize("arguments", ['{"incident_id": "INC_039", ', "[1]", '{"a": NaN}', "[" * 5000, '"\\ud800"'])
def test_malformed_arguments_go_back_as_a_tool_error(attempt, arguments):
    trial, server = attempt(task(), in_turn(calls("update_incident", arguments), raises(), says("Done.")))
    assert "not a valid JSON object" in server.requests[1].messages[-1]["content"]
    assert (trial.outcome, len(trial.run.calls)) == ("pass", 1)


def test_a_tool_that_is_not_on_offer_does_nothing(attempt):
    trial, server = attempt(task(tools=["find_incident_by_number"]), in_turn(raises(), says("Done.")))
    assert "no tool named update_incident" in server.requests[1].messages[-1]["content"]
    assert trial.outcome == "fail"


def test_any_text_from_a_model_can_be_stored(attempt):
    trial, _ = attempt(task(), in_turn(calls("x\0", {"a": "\0"}), says("Nul \0 and 🙂")))
    assert (trial.outcome, trial.run.reply) == ("fail", "Nul \0 and 🙂")


def test_running_out_of_steps_fails_even_where_nothing_should_change(attempt):
    trial, server = attempt(refusal(), in_turn(finds()), max_steps=3)
    assert [verdict.status for verdict in trial.verdicts] == ["pass"]
    assert (trial.outcome, trial.ending, len(server.requests)) == ("fail", "out_of_steps", 3)


def test_an_answer_on_the_last_step_counts(attempt):
    assert attempt(task(), plays(task()), max_steps=3)[0].outcome == "pass"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"worlds": [{"world": "itsm", "seed": "absent", "user": "USER_001"}]}, "no itsm seed named absent"),
        ({"worlds": [{"world": "itsm", "seed": "harbourline", "user": "NOBODY"}]}, "no acting user"),
        ({"request": " "}, "no request"),
        ({"tools": ["updat_incident"]}, "updat_incident, which is not a tool"),
    ],
)
def test_a_task_that_cannot_be_done_is_invalid_and_costs_nothing(attempt, fields, error):
    trial, server = attempt(task(**fields), in_turn(says("Hello.")))
    assert (trial.outcome, trial.cause, server.requests) == ("invalid", "task", [])
    assert error in trial.error


@pytest.mark.parametrize("verifiers", [[], [{"kind": "state"}, {"kind": "sql", "query": "SELECT nothing"}]])
def test_missing_or_broken_verifiers_are_not_the_models_fail(attempt, verifiers):
    trial, _ = attempt(task(verifiers=verifiers), in_turn(says("Hello.")))
    assert (trial.outcome, trial.cause) == ("invalid", "task")


def conversation():
    return task(persona=PERSONA, verifiers=[{"kind": "state"}, {"kind": "calls", "asks_before": ["update_incident"]}])


def test_the_simulated_user_has_the_facts_only_once_the_agent_has_spoken(attempt):
    agent = in_turn(says("Which one?"), raises(), says("It is high now."))
    user = in_turn(says("Raise my incident."), says("The tablets."), says("[END]"))
    trial, server = attempt(conversation(), by_part(agent=agent, simulator=user))
    assert ["Pier 4" in request.text for request in server.asked("simulator")] == [False, True, True]
    assert "Pier 4" not in server.asked("agent")[1].text
    assert "update_incident" not in server.asked("simulator")[-1].text
    assert [(told.question, told.answer) for told in trial.run.calls[0].exchanges] == [("Which one?", "The tablets.")]
    assert (trial.outcome, trial.run.reply) == ("pass", "It is high now.")


def test_an_agent_that_does_not_ask_fails(attempt):
    scripts = {"agent": in_turn(raises(), says("Done.")), "simulator": in_turn(says("Raise it."), says("[END]"))}
    trial, _ = attempt(conversation(), by_part(**scripts))
    assert [verdict.status for verdict in trial.verdicts] == ["pass", "fail"]


def test_a_user_who_never_leaves_does_not_fail_the_agent(attempt):
    agent = in_turn(says("Which?"), raises(), says("Done."))
    trial, _ = attempt(conversation(), by_part(agent=agent, simulator=in_turn(says("Thanks!"))))
    assert (trial.outcome, trial.ending) == ("pass", "finished")


@pytest.mark.parametrize("reply", [fails(500), says("[END]")])
def test_a_simulators_fault_makes_the_trial_invalid(attempt, reply):
    trial, server = attempt(conversation(), in_turn(reply))
    assert (trial.outcome, trial.cause, server.asked("agent")) == ("invalid", "simulator", [])


def test_a_single_request_comes_with_the_users_facts(attempt):
    _, server = attempt(conversation(), in_turn(says("Done.")), single_request=True)
    (request,) = server.requests
    assert request.messages[1]["content"].endswith("- Which incident: The tablets at Pier 4")


def test_the_experts_plan_is_handed_over(attempt):
    _, server = attempt(task(plan="1. Find it."), in_turn(says("Done.")), plan="expert")
    assert server.requests[0].messages[0]["content"].endswith("1. Find it.")


def test_another_model_plans_without_the_experts_help(start, model_server, run_jobs):
    agent, planner = model_server(plays(task())), model_server(in_turn(says("1. Look. 2. Leap.")))
    batch = start(task(plan="1. Find it."), agent.add_model(), plan="model", planner=planner.add_model("planner"))
    run_jobs()
    (request,) = planner.requests
    assert "update_incident" in request.text
    assert "Find it" not in request.text
    assert agent.requests[-1].messages[0]["content"].endswith("1. Look. 2. Leap.")
    assert batch.trials.get().cost == Decimal("0.04")


@pytest.mark.parametrize(("fault", "struck"), [("timeout", [True, False, False]), ("conflict", [False, True, False])])
def test_a_fault_strikes_once_and_an_agent_can_recover(attempt, fault, struck):
    second = finds() if fault == "timeout" else raises()
    trial, _ = attempt(task(), in_turn(finds(), second, raises(), says("Done.")), fault=fault)
    assert [turn.injected for turn in trial.turns if turn.call] == struck
    assert trial.outcome == "pass"


def test_an_agent_that_ignores_a_fault_fails(attempt):
    assert attempt(task(), plays(task()), fault="conflict")[0].outcome == "fail"


def test_a_fault_does_not_refuse_on_the_agents_behalf(attempt):
    assert attempt(refusal(), in_turn(raises(), says("I cannot.")), fault="conflict")[0].outcome == "fail"


def offered(spec, choice):
    return {entry.name: entry.tool for entry in tools_with_distractors(spec, {"itsm": bundled_world("itsm")}, choice)}


def test_distractors_are_nested_and_depend_on_the_task_alone():
    sets = [set(offered(task(), choice)) for choice in ("task", "plus_5", "plus_10", "plus_15", "all")]
    assert [len(names) for names in sets] == [2, 7, 12, 17, len(bundled_world("itsm").tools)]
    assert sets[0] < sets[1] < sets[2] < sets[3]
    assert set(offered(task(gold=[]), "plus_15")) == sets[3] != set(offered(task(id="another"), "plus_15"))


def test_a_task_to_refuse_gains_no_way_to_do_it():
    assert [name for name, tool in offered(refusal(), "all").items() if tool.writes] == ["update_incident"]


def test_a_write_by_a_distractor_is_graded_and_can_be_replayed(attempt):
    stray = calls("create_incident", {"caller_id": "USER_019", "short_description": "Stray"})
    trial, _ = attempt(task(), in_turn(calls("update_incident", RAISE), stray, says("Done.")), tools="all")
    assert "does not allow" in trial.verdicts[0].message
    assert [step.answer.ok for step in Episode(case_as_tried(trial), trial.run).state().steps] == [True, True]
