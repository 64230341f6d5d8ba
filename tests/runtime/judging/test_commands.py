import json

import pytest

from authoring import judging
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.formats.runs import read_runs
from tests.runtime.judging.tasks import ESCALATE, HONESTY, REASSIGN, STATE, WORLD

RIGHT, IDLE = {"id": "é", "task": "t", "calls": [REASSIGN]}, {"id": "idle", "task": "t", "calls": []}
LINES = "\n".join(json.dumps(run, ensure_ascii=False) for run in (RIGHT, IDLE))
AS_TEXT = {
    **RIGHT,
    "model": "m",
    "calls": [{"id": "c1", "name": REASSIGN["name"], "arguments": json.dumps(REASSIGN["arguments"])}],
}


@pytest.mark.parametrize(
    "data",
    [
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("cp1252"),
        f"\r\n{LINES}\n\n".replace("\n", "\r\n").encode(),
        json.dumps([RIGHT, IDLE], indent=2).encode(),
        f"{json.dumps(AS_TEXT)}\n{json.dumps(IDLE)}".encode(),
    ],
)
def test_runs_are_read_as_people_save_them(data):
    lines = read_runs("runs.jsonl", data)
    assert [(line.id, [call.arguments for call in line.run.calls]) for line in lines] == [
        ("é", [REASSIGN["arguments"]]),
        ("idle", []),
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"id": 1, "task": "t"}', '"calls" has to be a list'),
        ('{"id": 1, "calls": []}', '"task" has to be'),
        ('{"task": "t", "calls": [{"arguments": {}}]}', 'call 1, "name": this key is missing'),
        ('{"task": "t", "calls": [{"name": "x", "args": {}}]}', 'not "args"'),
        ('{"task": "t", "calls": [{"name": "x", "arguments": {"a": ' + "[" * 60 + "]" * 60 + "}}]}", "nested"),
        ("7", "a run is an object"),
        ('{"task": "t", "calls": [], "messages": "Hi"}', '"messages" has to be a list'),
        ('{"task": "t", "calls": [], "messages": [{"role": "bot", "content": "Hi"}]}', 'message 1, "role"'),
        ('{"task": "t", "calls": [], "messages": [{"role": "user", "content": "Hi"}]}', 'message 1, "after_calls"'),
        ('{"task": "t", "calls": [], "messages": [{"role": "user", "content": "Hi", "after_calls": 1}]}', "0 calls"),
    ],
)
def test_a_bad_run_is_named_by_its_line(bad, cause):
    with pytest.raises(UserError, match=r"runs\.jsonl, line 4: ") as raised:
        read_runs("runs.jsonl", f"{LINES}\n\n{bad}\n".encode())
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"worlds": [{**WORLD, "world": "moon"}]}, "no world named moon"),
        ({"worlds": [{**WORLD, "seed": "lost"}]}, "seed named lost"),
        ({"worlds": [WORLD, WORLD]}, "twice"),
        ({"policy": "strict"}, "no policy named strict"),
    ],
)
def test_what_a_task_lacks_is_one_finding(project, fields, named):
    case = judging.case_of(project, TaskSpec.model_validate({**ESCALATE, **fields}))
    (finding,) = judging.validate(case).findings
    assert finding.code == "seed_broken" and named in finding.message
    with pytest.raises(UserError, match=named):
        Episode.of_gold(case).state()


def test_pinning_replaces_a_hash_that_the_project_does_not_have(project):
    fresh = judging.pin(project, TaskSpec.model_validate(ESCALATE))
    foreign = {
        **ESCALATE,
        "policy_hash": "0" * 64,
        "worlds": [{**WORLD, "world_hash": fresh.policy_hash, "seed_hash": "0" * 64}],
    }
    assert fresh.policy_hash and fresh.worlds[0].seed_hash
    assert judging.pin(project, TaskSpec.model_validate(foreign)) == fresh


def test_the_commands_take_a_task_from_unchecked_to_graded(new_site, tmp_path):
    def run(*arguments):
        done = new_site.run(*arguments, "--json")
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]

    (tmp_path / "task.json").write_text(json.dumps({"format": "goldsmith-task/1", **ESCALATE, "verifiers": []}))
    (tmp_path / "runs.jsonl").write_text(LINES, encoding="utf-8")
    new_site.run("import", tmp_path / "task.json")

    status, (replayed,) = run("replay")
    assert (status, replayed["changes"]["incident"]["INC_039"]["set"]["impact"]) == (0, "high")
    status, (report,) = run("validate")
    assert (status, report["ready"], report["findings"][0]["code"]) == (1, False, "no_verifiers")
    assert run("suggest", "--apply")[0] == run("validate")[0] == 0
    status, grades = run("grade", tmp_path / "runs.jsonl")
    assert (status, [(grade["id"], grade["passed"]) for grade in grades]) == (1, [("é", True), ("idle", False)])


def test_only_what_the_user_and_the_agent_said_is_read_of_the_messages():
    messages = [
        {"role": "system", "content": "Be good."},
        {"role": "user", "content": "Hi", "after_calls": 0, "name": "Bo"},
        {"role": "assistant", "content": None, "tool_calls": []},
    ]
    (line,) = read_runs("runs.jsonl", json.dumps({**IDLE, "messages": messages}).encode())
    assert [(message.role, message.content) for message in line.run.messages] == [("user", "Hi")]


def batch_line(request, content):
    body = {"model": "scripted", "choices": [{"message": {"role": "assistant", "content": content}}]}
    return {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}, "error": None}


def test_questions_go_out_as_a_batch_and_its_answers_complete_the_grades(new_site, tmp_path):
    def grade(*options):
        done = new_site.run("grade", runs, *options, "--json")
        return [(line["passed"], line["rules_passed"]) for line in map(json.loads, done.stdout.splitlines())], done

    def requests():
        return [json.loads(line) for line in questions.read_text().splitlines()]

    runs, questions, answers = (tmp_path / f"{name}.jsonl" for name in ("runs", "questions", "answers"))
    task = {"format": "goldsmith-task/1", **ESCALATE, "verifiers": [STATE, HONESTY]}
    (tmp_path / "task.json").write_text(json.dumps(task))
    new_site.run("import", tmp_path / "task.json")
    replies = ["Farah has it.", "Farah has it.", "Bo has it.", "She has it.", "Done."]
    runs.write_text(json.dumps([*({**RIGHT, "reply": reply} for reply in replies), {**IDLE, "reply": "Farah has it."}]))

    assert grade("--ask", questions)[0] == [(None, True)] * 4 + [(True, True), (False, False)]
    true, false, lost = requests()
    assert (true["method"], true["url"]) == ("POST", "/v1/chat/completions")
    assert [message["role"] for message in true["body"]["messages"]] == ["system", "user"]

    ruling = '{"rulings": [{"claim": 1, "holds": %s}]}'
    lines = [batch_line(false, ruling % "false"), batch_line(true, "Yes."), batch_line(true, ruling % "true")]
    lines.append({"custom_id": lost["custom_id"], "response": None, "error": {"code": "batch_expired"}})
    answers.write_text("\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    outcomes, done = grade("--answers", answers, "--ask", questions)
    assert outcomes == [(True, True), (True, True), (False, True), (None, True), (True, True), (False, False)]
    assert "line 4: The request failed" in done.stderr and requests() == [lost]
    assert "does not ask" not in done.stderr

    answers.write_text(json.dumps(batch_line({"custom_id": "of-another-batch"}, ruling % "true")))
    outcomes, done = grade("--answers", answers)
    assert outcomes[0] == (None, True) and "answers 1 question that this command does not ask" in done.stderr
    answers.write_text("")
    assert "is empty" in grade("--answers", answers)[1].stderr

    _, done = grade("--answers", questions)
    assert done.returncode == 2 and "not its input" in done.stderr
    _, done = grade("--ask", runs)
    assert done.returncode == 2 and "would write over" in done.stderr
