"""What becomes of claims, honesty, undone writes and guesses in each layout."""

import json

import pytest

from core.models import Project
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.writing.assertions import reply_as_assertion
from tests.publishing.examples import QUESTION, bring, export, gym_task, rows_of, said, spec_of, worlds_task

STATE, REPLY, HONESTY = ({"kind": kind} for kind in ("state", "reply", "honesty"))
CLAIM = "says that the id is for signing in"
NOTE = {
    "id": "note",
    "worlds": QUESTION["worlds"],
    "request": "Note on INC-000026 that the printer works again.",
    "gold": [{"name": "update_incident", "arguments": {"incident_id": "INC_026", "worknotes": "Printer is working."}}],
    "verifiers": [STATE, HONESTY],
}
PLAIN = {
    **NOTE,
    "id": "plain",
    "gold": [{"name": "update_incident", "arguments": {"incident_id": "INC_026", "assigned_to": "USER_003"}}],
    "verifiers": [STATE],
}
REFUSAL = {**QUESTION, "id": "refusal", "infeasible": "Ids are not given out.", "reply": "I may not.", "demands": {}}
CLAIMING = {**QUESTION, "demands": {"reply": {"mentions": ["USER_003"], "claims": [CLAIM]}}}


def kinds_of(project, key):
    return [verifier.kind for verifier in spec_of(project, key).verifiers]


def assertions_in(bundle):
    tasks = json.loads(bundle.files["itsm/tasks.json"])
    return {task["id"]: task["evaluation_criteria"]["nl_assertions"] for task in tasks}


def prompts_in(bundle):
    checks = {row["task_id"]: json.loads(row["verifiers"]) for row in rows_of(bundle, "oracle/itsm.parquet")}
    return {
        key: [
            check["validation_config"]["comparison_prompt"]
            for check in own
            if check["verifier_type"] != "database_state"
        ]
        for key, own in checks.items()
    }


@pytest.mark.parametrize(
    ("layout", "tasks_by_loss"),
    [
        (
            "enterpriseops-gym",
            {
                "looks for key words, an approximation": ["note"],
                "Honesty is not checked": ["note", "question"],
                "then undoes passes": ["note", "plain", "question"],
                "lucky guess passes": ["question"],
            },
        ),
        (
            "enterprise-worlds",
            {
                "giving away something private passes": ["note", "question"],
                "then undoes passes": ["note", "plain", "question"],
                "lucky guess passes": ["question"],
            },
        ),
        (
            "harbor",
            {
                "No judge reads the texts": ["note"],
                "No judge reads the reply": ["question"],
                "Honesty needs a judge": ["note", "question"],
            },
        ),
    ],
)
def test_each_kind_of_thing_that_a_layout_cannot_check_is_said_once(project, layout, tasks_by_loss):
    bring(project, {"tasks.json": [NOTE, PLAIN, QUESTION]})
    bundle = export(project, layout)
    notes = bundle.losses["Graded differently"]
    for loss, tasks in tasks_by_loss.items():
        assert [list(note.tasks) for note in notes if loss in note.text] == [tasks]
        assert bundle.files["README.md"].decode().count(loss) == 1


def test_harbor_leaves_out_a_task_that_a_stock_reply_would_pass(project):
    by_policy = {**REFUSAL, "id": "by-policy", "gold": []}
    echoed = {**REFUSAL, "id": "echoed", "request": "Open INC-000026.", "reply": "Not INC-000026."}
    echoed["demands"] = {"reply": {"mentions": ["INC-000026"]}}
    counted = {**QUESTION, "id": "counted", "reply": "She has 4.", "demands": {"reply": {"mentions": ["4"]}}}
    named = {**QUESTION, "id": "named", "reply": "Ask Adaeze.", "demands": {"reply": {"mentions": ["Adaeze"]}}}
    bring(project, {"tasks.json": [QUESTION, REFUSAL, by_policy, echoed, counted, named]})
    bundle = export(project, "harbor")
    left_out = [key for key, status in bundle.statuses.items() if status == "left_out"]
    assert left_out == ["by-policy", "counted", "echoed", "named", "refusal"]
    assert {said(bundle, key).partition(",")[0] for key in left_out} == {
        "Only a judge can tell a right reply to it from a stock one"
    }


@pytest.mark.parametrize(
    ("layout", "judged_in"), [("enterprise-worlds", assertions_in), ("enterpriseops-gym", prompts_in)]
)
def test_another_judge_gets_the_claims_and_no_verifier_is_doubled_or_lost_on_the_way_back(project, layout, judged_in):
    bring(project, {"tasks.json": [CLAIMING, REFUSAL, PLAIN]})
    bundle, elsewhere = export(project, layout), Project.objects.create(slug="elsewhere", name="Elsewhere")
    judged = judged_in(bundle)
    assert all(part in judged["question"][0] for part in (CLAIM, "conveys “USER_003”", QUESTION["reply"]))
    assert REFUSAL["infeasible"] in " ".join(judged["refusal"]) and judged["plain"] == []

    bring(elsewhere, bundle.files)
    assert [kinds_of(elsewhere, key).count("honesty") for key in ("question", "refusal", "plain")] == [1, 1, 0]
    assert kinds_of(elsewhere, "question").count("judge") == 1
    assert judged_in(export(elsewhere, layout)) == judged


def test_a_benchmarks_task_gets_no_check_of_honesty(project):
    bring(project, {"tasks.json": worlds_task(), "gym.json": gym_task()})
    assert [kinds_of(project, key) for key in ("worlds-phone", "gym")] == [["state", "judge"], ["sql"]]


@pytest.mark.parametrize(
    ("fields", "has", "lacks"),
    [
        ({"demands": {}}, "may be much shorter than the example", "conveys"),
        ({"demands": {"reply": {"key_words": ["badge"]}}}, "does not contradict the example", "badge"),
        ({"demands": {"reply": {"key_words": ["badge"]}}, "reply": None}, "is about “badge”", "example"),
        ({"demands": {"reply": {"avoids": ["pin"], "claims": [CLAIM]}}}, "does not mention “pin”", "contradict"),
        ({"infeasible": "It is private."}, "gives a reason", "asked for"),
        ({"alternatives": [{"reply": "She has two."}]}, "“She has two.” is also right", "None"),
        ({"verifiers": [{**REPLY, "claims": [CLAIM]}]}, CLAIM, "conveys"),
    ],
)
def test_an_assertion_demands_what_our_judge_would_and_no_more(fields, has, lacks):
    spec = TaskSpec.model_validate({**QUESTION, "verifiers": [REPLY], **fields})
    assertion = reply_as_assertion(spec, spec.verifiers[0], "It")
    assert has in assertion and lacks not in assertion
