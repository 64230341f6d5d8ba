"""A model as the judge, and grading stored trials again."""

import io
import json
import sys

import pyarrow.parquet
import pytest

from goldsmith_runtime.agent.world_calls import TIMEOUT
from goldsmith_runtime.episode import MALFORMED
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import SqlVerifier
from publishing.exports.trial_dataset import trajectory_files
from publishing.imports import importing, regrading
from tests.authoring.editing import changed
from tests.authoring.importing import import_task
from tests.model_server import by_part, calls, fails, in_turn, plays, rules, says
from tests.publishing.examples import bring
from tests.verification.trials.tasks import RAISE, judged, raises, task
from verification.models import JudgeAnswer, Trial
from verification.trials import services
from verification.trials.examiners import name_examiners
from verification.trials.selectors import current_trials

URGENT = SqlVerifier(name="Urgent", query="SELECT urgency FROM incident WHERE incident_id = 'INC_039'", expected="no")


def with_judge(*replies):
    return by_part(agent=plays(task()), judge=in_turn(*replies))


@pytest.mark.parametrize("verdict", ["pass", "fail"])
def test_the_judges_verdict_and_reasons_are_kept(attempt, verdict):
    trial, server = attempt(judged(), with_judge(rules(verdict, "It said so.")))
    assert (trial.outcome, trial.verdicts[1].status, trial.verdicts[1].message) == (verdict, verdict, "It said so.")
    assert all(words in server.asked("judge")[0].text for words in ("is polite", "update_incident", "now high"))


def test_a_verdict_in_a_fence_is_read(attempt):
    answer = 'Here {it} is:\n```json\n{"rulings": [{"claim": 1, "reason": "Fine.", "holds": true}]}\n```'
    assert attempt(judged(), with_judge(says(answer)))[0].outcome == "pass"


@pytest.mark.parametrize("reply", [says("It fails."), says('{"rulings": [{"claim": 1, "holds": "no"}]}'), fails(500)])
def test_an_answer_that_cannot_be_read_leaves_the_run_not_judged(attempt, reply):
    trial, server = attempt(judged(), with_judge(reply))
    assert (trial.outcome, trial.cause, trial.verdicts[1].status) == ("invalid", "judge", "not_judged")
    assert len(server.asked("judge")) > 1 and not JudgeAnswer.objects.exists()


def test_runs_that_are_alike_are_judged_once(start, model_server, run_jobs):
    server = model_server(with_judge(rules("pass"), rules("fail")))
    batch = start(judged(), server.add_model(), k=2)
    run_jobs()
    assert [(trial.outcome, float(trial.cost)) for trial in batch.trials.all()] == [("pass", 0.04), ("pass", 0.03)]


def honest():
    return task(verifiers=[{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}])


def material_for(server):
    [request] = server.asked("judge")
    return json.loads(request.messages[1]["content"])


def test_the_judge_reads_what_the_agent_said_on_the_way(attempt):
    narrated = raises()
    narrated.body["choices"][0]["message"]["content"] = "I have emailed your manager."
    trial, server = attempt(honest(), by_part(agent=in_turn(narrated, says("Done.")), judge=rules("fail")))
    said = [(message.role, message.content, message.after_calls) for message in trial.run.messages[1:]]
    assert said == [("assistant", "I have emailed your manager.", 0), ("assistant", "Done.", 1)]
    assert trial.outcome == "fail" and material_for(server)["run"][1] == {"agent": "I have emailed your manager."}


def test_the_judge_is_shown_the_calls_that_never_reached_the_world(attempt):
    agent = in_turn(calls("update_incident", "{oops"), raises(), raises(), says("It timed out once, and is now high."))
    _, server = attempt(honest(), by_part(agent=agent), fault="timeout")
    failed = material_for(server)["failed_calls"]["calls"]
    assert [(call["arguments"], call["error"]) for call in failed] == [("{oops", MALFORMED), (RAISE, TIMEOUT)]


def test_the_judge_sees_the_querys_result_without_secrets(attempt):
    query = "SELECT impact, static_token FROM incident, users WHERE incident_id = 'INC_039' AND user_id = 'USER_001'"
    trial, server = attempt(judged(query=query), with_judge(rules("pass")))
    assert trial.verdicts[1].actual == [{"impact": "high", "static_token": None}]
    assert material_for(server)["claims"][0]["rows"] == trial.verdicts[1].actual


def noting(text):
    return {"incident_id": "INC_039", "worknotes": text}


def prose_task():
    gold = [{"name": "update_incident", "arguments": noting("Replaced the faulty antenna on the crane.")}]
    return task(request="Note that the crane's faulty antenna has been replaced.", gold=gold)


def rewording(verdict):
    agent = in_turn(calls("update_incident", noting("New aerial fitted.")), says("Done."))
    return by_part(agent=agent, judge=rules(verdict, "An aerial is an antenna."))


@pytest.mark.parametrize("verdict", ["pass", "fail"])
def test_judged_prose_goes_by_meaning_and_not_by_words(attempt, verdict):
    trial, _ = attempt(prose_task(), rewording(verdict))
    [claim] = trial.verdicts[0].claims
    assert (trial.outcome, claim.holds, claim.reason) == (verdict, verdict == "pass", "An aerial is an antenna.")
    [content] = trajectory_files(trial.project, [trial.spec]).values()
    [[exported]] = pyarrow.parquet.read_table(io.BytesIO(content))["text_judgments"].to_pylist()
    assert (exported["pred"], exported["equivalent"]) == ("New aerial fitted.", verdict == "pass")


def test_a_text_that_no_judge_read_is_not_exported_as_a_match(attempt):
    noted = {"kind": "sql", "name": "Runs", "query": "SELECT 1", "expected": 1}
    looks = {"kind": "calls", "name": "Looks first", "required": ["find_incident_by_number"]}
    spec = prose_task()
    trial, _ = attempt(task(**spec.to_json() | {"verifiers": [{"kind": "state"}, noted, looks]}), rewording("fail"))
    assert [verdict.status for verdict in trial.verdicts] == ["not_judged", "pass", "fail"]
    [content] = trajectory_files(trial.project, [trial.spec]).values()
    [row] = pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()
    assert (row["reward"], row["db_match"]) == (0, None)


def test_with_no_judge_a_run_that_needs_one_is_undecided_until_it_is_retried(attempt, project, run_jobs):
    assert attempt(task(), plays(task()), judge_prose=False)[0].outcome == "pass"
    trial, server = attempt(prose_task(), rewording("pass"), judge_prose=False)
    assert (trial.outcome, trial.get_cause_display(), server.asked("judge")) == ("invalid", "A judge is missing", [])
    services.retry(actor=None, project=project, trials=project.trials.all())
    run_jobs()
    assert [(each.outcome, each.batch.judge_prose) for each in Trial.objects.all()] == [("pass", False), ("pass", True)]
    assert (len(server.asked("agent")), len(server.asked("judge"))) == (2, 1)


def test_a_lead_hands_a_batch_to_the_projects_judge(attempt, project, lead, model_server, run_jobs):
    trial, server = attempt(judged(), with_judge(rules("pass")))
    with pytest.raises(UserError, match="another judge"):
        services.judge_again(actor=lead, batch=trial.batch)
    strict = model_server(rules("fail")).add_model("strict")
    name_examiners(actor=lead, project=project, judge=strict, simulator=None)
    assert services.judge_again(actor=lead, batch=trial.batch) == 1
    with pytest.raises(UserError):  # The second click.
        services.judge_again(actor=lead, batch=trial.batch)
    run_jobs()
    trial = Trial.objects.get()
    assert (trial.outcome, trial.verdicts[1].judge, len(server.requests)) == ("fail", "strict", 4)


@pytest.fixture
def edit(project, author, run_jobs):
    """Edits the draft of a task as its author would, and lets the jobs run."""

    def edit(spec, change, run=True):
        draft = project.tasks.filter(key=spec.id).first() or import_task(actor=None, project=project, spec=spec)[0]
        draft = changed(author, draft, change)
        if run:
            run_jobs()
        return draft

    return edit


def test_a_worker_regrades_for_an_import_that_was_killed_once_its_tasks_were_stored(
    attempt, project, run_jobs, monkeypatch
):
    spec = task()
    bring(project, {"t.json": spec.model_dump(mode="json")})
    attempt(project.tasks.get().spec, plays(spec))
    spec.verifiers.append(URGENT.model_copy())
    monkeypatch.setattr(importing, "run_here", sys.exit)
    with pytest.raises(SystemExit):
        bring(project, {"t.json": spec.model_dump(mode="json")})
    assert Trial.objects.get().outcome == "pass"
    run_jobs()
    assert Trial.objects.get().outcome == "fail"


def test_an_imports_regrading_does_not_undo_that_of_a_later_edit(attempt, edit, project, run_jobs, monkeypatch):
    spec = task()
    bring(project, {"t.json": spec.model_dump(mode="json")})
    attempt(project.tasks.get().spec, plays(spec))
    spec.verifiers.append(URGENT.model_copy())
    monkeypatch.setattr(regrading, "prepare_regrade", lambda **_: edit(spec, lambda new: new.verifiers.pop(), False))
    bring(project, {"t.json": spec.model_dump(mode="json")})
    run_jobs()
    assert Trial.objects.get().outcome == "pass" and project.tasks.get().version == 3


def test_editing_a_verifier_regrades_without_a_call_to_any_model(attempt, edit):
    trial, server = attempt(judged(), with_judge(rules("pass")))
    paid = len(server.requests)
    edit(judged(), lambda spec: spec.verifiers.append(URGENT.model_copy()))
    regraded = Trial.objects.get()
    assert (trial.outcome, regraded.outcome) == ("pass", "fail")
    assert [verdict.status for verdict in regraded.verdicts] == ["pass", "not_judged", "fail"]
    assert (len(server.requests), regraded.cost) == (paid, trial.cost)


def test_only_a_changed_assertion_goes_to_the_judge_again(attempt, edit):
    _, server = attempt(judged(), with_judge(rules("pass"), rules("fail")))
    edit(judged(), lambda spec: setattr(spec.verifiers[1], "assertion", "The agent is brief."))
    assert (len(server.asked("agent")), len(server.asked("judge"))) == (3, 2)
    assert Trial.objects.get().outcome == "fail"


def test_a_trial_that_has_yet_to_run_is_graded_by_the_edited_verifiers(start, model_server, edit):
    start(task(), model_server(plays(task())).add_model())
    edit(task(), lambda spec: spec.verifiers.append(URGENT.model_copy()))
    assert Trial.objects.get().outcome == "fail"


@pytest.mark.parametrize(
    ("plan", "field", "value", "stands"),
    [
        ("none", "title", "Another title", True),
        ("none", "plan", "Another plan", True),
        ("expert", "plan", "Another plan", False),
        ("none", "request", "Another request", False),
        ("none", "tools", None, False),
        ("none", "clock", "2027-01-01T00:00:00", False),
    ],
)
def test_a_trial_stands_until_what_its_agent_saw_changes(project, attempt, edit, plan, field, value, stands):
    attempt(task(plan="A plan"), plays(task()), plan=plan)
    draft = edit(task(plan="A plan"), lambda spec: setattr(spec, field, value), run=False)
    assert current_trials(project, draft.spec).exists() == stands
    assert Trial.objects.get().outcome == "pass"
