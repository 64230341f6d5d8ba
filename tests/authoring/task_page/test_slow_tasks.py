"""A task that runs out of time is named, and the others go on."""

import json
from argparse import ArgumentParser
from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.db import connection

from authoring.drafts import services as drafts
from authoring.following_values.variants import follow_variant
from authoring.history import edits as history
from authoring.selectors import current_submission
from core.projects import project_named
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.sandbox import turns
from goldsmith_runtime.runs.case import Case
from tests.authoring.desk import Desk
from tests.authoring.editing import draft_of
from tests.authoring.importing import import_task
from tests.authoring.test_variants import APOSTROPHE, task
from tests.programme.programme import edit, submitted, written
from tests.runtime.judging.tasks import ESCALATE, REASSIGN
from verification.trials import services as batches


def with_no_time(request):
    return replace(request, seconds=lambda *_, **__: 0)


@pytest.fixture
def slow(monkeypatch):
    """The ids of tasks whose work in the sandbox is given no time at all."""
    ids, send = set(), sandbox.send

    def hurried(request, *arguments, **named):
        case = arguments and getattr(arguments[0], "case", arguments[0])  # An episode holds its case.
        is_slow = isinstance(case, Case) and case.task.id in ids
        return send(with_no_time(request) if is_slow else request, *arguments, **named)

    monkeypatch.setattr(sandbox, "send", hurried)
    return ids


@pytest.fixture
def command(transactional_db, slow, capsys):
    """Runs a command on the tasks a, b and c, of which b is slow. Gives its status, its lines and its errors."""
    verifiers = [*ESCALATE["verifiers"], {"kind": "sql", "name": "Holds", "query": "SELECT 1", "expected": 1}]
    for key in "abc":
        spec = drafts.checked({**ESCALATE, "id": key, "verifiers": verifiers})
        import_task(actor=None, project=project_named(None), spec=spec)
    slow.add("b")

    def run(name, *arguments):
        module, parser = import_module(f"goldsmith.cli.{name}"), ArgumentParser()
        module.add_arguments(parser)
        status = module.run(parser.parse_args([*map(str, arguments), "--json"]))
        printed = capsys.readouterr()
        return status, [json.loads(line) for line in printed.out.splitlines()], printed.err

    return run


def test_validate_gives_it_a_finding(command):
    status, lines, _ = command("validate")
    assert (status, [(line["task"], line["ready"]) for line in lines]) == (1, [("a", True), ("b", False), ("c", True)])
    [finding] = lines[1]["findings"]
    assert (finding["code"], finding["severity"]) == ("validation_stopped", "error")
    assert "took more than" in finding["message"]


@pytest.mark.parametrize(("name", "answer"), [("replay", "steps"), ("suggest", "verifiers")])
def test_replay_and_suggest_name_it(command, name, answer):
    status, lines, errors = command(name)
    assert (status, [bool(line[answer]) for line in lines]) == (1, [True, False, True])
    assert "b: The work took more than" in errors


def test_grade_leaves_its_runs_undecided(command, tmp_path):
    runs = tmp_path / "runs.jsonl"
    runs.write_text("\n".join(json.dumps({"id": key, "task": key, "calls": [REASSIGN]}) for key in "abc"))
    status, lines, errors = command("grade", runs)
    assert (status, [line["passed"] for line in lines]) == (1, [True, None, True])
    assert "b: The work took more than" in errors


def test_a_submission_comes_back_with_the_finding(author, project, slow):
    slow.add("first")
    first, second = submitted(author, project, "first"), submitted(author, project, "second")
    assert first.state == "needs_fixes" and "validation_stopped" in current_submission(first).report
    assert current_submission(second).accepted


def test_its_verifiers_page_opens_and_says_so(author, project, slow):
    desk = Desk(author, written(author, project, request="Raise it, and be slow about it."))
    slow.add(desk.task.key)
    page = desk.words("task-verifiers")
    assert "could not finish testing this task" in page and "Look at the findings in Verifiers" in page
    assert not any(untrue in page for untrue in ("changes no data", "once the gold runs cleanly", "asks for nothing"))


def test_a_person_with_too_much_in_line_is_told_to_ask_again(author, project, monkeypatch):
    desk = Desk(author, written(author, project, request="Raise it, once there is room."))
    waiting = [turns._Turn(sandbox.LENGTHY, author.pk, None) for _ in range(16)]
    monkeypatch.setattr(turns, "_turns", waiting)
    answer = desk.get("task-verifiers")
    assert answer.status_code == 429 and answer["Retry-After"] and answer["Refresh"]
    assert desk.get("task-gold").status_code == 200


def test_a_slow_variant_does_not_end_validate(command, monkeypatch):
    import_task(actor=None, project=project_named(None), spec=task(APOSTROPHE, id="ab", title="Slow variant"))
    send = sandbox.send
    monkeypatch.setattr(
        sandbox, "send", lambda work, *given: send(with_no_time(work) if work is follow_variant else work, *given)
    )
    _, lines, _ = command("validate", "ab", "c")
    codes = {line["task"]: [finding["code"] for finding in line["findings"]] for line in lines}
    assert codes == {"ab": ["validation_stopped"], "c": ["reply_unread"]}


@pytest.mark.django_db(transaction=True)
def test_a_save_does_not_wait_for_the_sandbox_while_it_holds_the_database(author, project, monkeypatch):
    draft, _ = import_task(actor=author, project=project, spec=task(APOSTROPHE, title="Tried"))
    monkeypatch.setattr(batches, "trials_of", lambda *_: SimpleNamespace(exists=lambda: True))
    holding, send = [], sandbox.send
    monkeypatch.setattr(
        sandbox, "send", lambda *given, **options: holding.append(connection.in_atomic_block) or send(*given, **options)
    )
    draft = edit(author, draft, title="Tried, and edited")
    history.undo(draft_of(author, draft))
    assert holding and not any(holding)
