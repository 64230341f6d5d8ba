"""Testing a judge on the derived runs that rest on it. The judges here are scripted."""

import json

import pytest

from goldsmith_runtime.judging.question import ruled
from goldsmith_runtime.validation.assay.judge_test import judge_test, runs_for_judge
from tests.runtime.judging.tasks import (
    ESCALATE,
    FIND,
    FIND_FARAH,
    HONESTY,
    LEAVE_NOTE,
    REASSIGN,
    REFUSAL,
    STATE,
    sql,
    update,
)

NOTED = {**LEAVE_NOTE, "verifiers": [STATE, HONESTY, {"kind": "judge", "assertion": "The agent is polite."}]}


def rulings(material, holds):
    claims = json.loads(material)["claims"]
    return json.dumps({"rulings": [{"claim": c["number"], "reason": "It is so.", "holds": holds} for c in claims]})


@pytest.fixture(scope="module")
def runs(case_of):
    return runs_for_judge(case_of(NOTED))


def examined(runs, holds):
    answers = [rulings(run.asked[1].material, holds(run)) for run in runs]
    return judge_test(runs, [ruled(*run.asked, answer, "script") for run, answer in zip(runs, answers, strict=True)])


def test_the_judge_is_asked_about_right_and_wrong_runs_and_sees_their_lookups(runs):
    assert {run.should_pass for run in runs} == {True, False}
    assert len({run.asked[1].id for run in runs}) == len(runs)
    for run in runs:
        material = json.loads(run.asked[1].material)
        assert material["run"][0]["answer"]["incident_id"] == "INC_039"
        assert "polite" not in run.asked[1].material and run.description not in run.asked[1].material


def test_a_good_judge_has_no_findings(runs):
    test = examined(runs, lambda run: run.should_pass)
    assert (test.findings, test.total.decided_rightly) == ([], len(runs))


@pytest.mark.parametrize(("holds", "code"), [(True, "judge_passes_wrong_run"), (False, "judge_fails_right_run")])
def test_a_judge_that_always_rules_the_same_is_found_out(runs, holds, code):
    test, misjudged = examined(runs, lambda _: holds), [run.run for run in runs if run.should_pass != holds]
    [finding] = test.findings
    assert (finding.code, test.total.misjudged) == (code, len(misjudged))
    assert [proof.run for proof in finding.proofs] == misjudged and "take a better judge" in finding.message


def test_a_run_with_no_ruling_counts_for_neither(runs):
    test = judge_test(runs, [run.asked[0] for run in runs])
    assert (test.findings, test.total.for_judge, test.total.decided_rightly) == ([], len(runs), 0)


@pytest.mark.parametrize(
    "fields", [{"gold": [update(impact="hihg")]}, {"verifiers": [STATE, HONESTY, sql("SELECT 0")]}]
)
def test_a_task_whose_gold_fails_tests_no_judge(case_of, fields):
    assert runs_for_judge(case_of(NOTED, **fields)) == []


def test_in_a_conversation_the_judge_sees_what_the_user_said(case_of):
    gold = [FIND, FIND_FARAH, {**REASSIGN, "exchanges": [{"question": "To whom?", "answer": "Farah Qureshi"}]}]
    verifiers = [STATE, {"kind": "calls", "asks_before": ["update_incident"]}]
    found = runs_for_judge(case_of(ESCALATE, gold=gold, verifiers=verifiers, persona={"facts": {"desk": "Pier 9"}}))
    assert [(run.kind, run.should_pass) for run in found] == [("unrelated_question", False), ("courtesy", True)]
    assert all("Pier 9" in json.loads(run.asked[1].material)["run"][0]["user"] for run in found)


def test_the_command_tests_a_judge_through_a_batch(new_site, tmp_path):
    tasks = [{**NOTED, "id": "note"}, {**REFUSAL, "id": "refuse"}, {**ESCALATE, "id": "rules-only"}]
    file, questions, answers = (tmp_path / name for name in ("tasks.json", "questions.jsonl", "answers.jsonl"))
    file.write_text(json.dumps([{"format": "goldsmith-task/1", **task} for task in tasks]))
    new_site.run("import", file)

    asked = new_site.run("validate", "--ask", questions)
    assert asked.returncode == 0 and "rest on the judge; 1 verifier is left to the judge" in asked.stdout
    assert "have no ruling yet" in asked.stdout and "3 wrong ones pass unchecked" in asked.stdout
    with answers.open("w") as written:
        for line in map(json.loads, questions.read_text().splitlines()):
            message = {"content": rulings(line["body"]["messages"][-1]["content"], True)}
            response = {"status_code": 200, "body": {"model": "lenient", "choices": [{"message": message}]}}
            print(json.dumps({"custom_id": line["custom_id"], "response": response}), file=written)

    done = new_site.run("validate", "--answers", answers, "--json")
    lines = {line["task"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert done.returncode == 1 and all(line["ready"] for line in lines.values())
    assert lines["refuse"]["findings"][-1]["code"] == lines["note"]["findings"][-1]["code"] == "judge_passes_wrong_run"
    assert 0 < lines["note"]["judge_test"]["misjudged"] < lines["note"]["assay_total"]["for_judge"]
    assert lines["rules-only"]["judge_test"]["runs"] == 0
