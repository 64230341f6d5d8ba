"""Asking a judge about runs outside a trial."""

import json
import threading
import time
from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from core.models import Project
from goldsmith_runtime.judging.question import Question
from goldsmith_runtime.results import Claim, Grade, Verdict
from tests.model_server import fails, judges, says
from tests.verification.trials.tasks import RAISE, task
from verification.judge.services import FAILURES_IN_A_ROW, judge
from verification.models import JudgeAnswer, JudgeCall
from verification.trials.limits import allowance
from verification.trials.selectors import spent
from verification.trials.services import set_budget


def open_run(reply="It is done now."):
    verdict = Verdict("v1", "Honest", "honesty", "not_judged", claims=[Claim("The reply", "is true")])
    return Grade.of([verdict]), Question("You judge a run.", json.dumps({"reply": reply, "claims": [{"number": 1}]}))


def open_runs(count):
    return [open_run(f"Reply {number}") for number in range(count)]


@pytest.fixture
def ask(project):
    return lambda model, asked, project=project: judge(actor=None, project=project, model=model, asked=asked)


def test_a_question_is_paid_for_once_for_each_model_and_project(ask, project, model_server):
    server = model_server(judges(False, "It is not."))
    model, decided = server.add_model("strict"), (Grade.of([Verdict("v1", "Gold", "state", "pass")]), None)
    grades = [each.grade for each in ask(model, [open_run(), decided, open_run()])]
    assert [(grade.passed, grade.verdicts[0].judge) for grade in grades] == [
        (False, "strict"),
        (True, ""),
        (False, "strict"),
    ]
    assert ask(server.add_model("renamed", model_id="strict"), [open_run()])[0].grade.passed is False
    assert (len(server.requests), spent(project)) == (1, Decimal("0.01"))

    other = Project.objects.create(name="Other", slug="other")
    ask(model, [open_run()], other)
    ask(server.add_model("thinking", model_id="strict", effort="high"), [open_run()])
    assert len(server.requests) == 3


def test_an_unreadable_answer_is_asked_again_paid_for_and_never_kept(ask, project, model_server):
    server = model_server(lambda request: says("It fails."))
    model = server.add_model()
    [found] = ask(model, [open_run()])
    assert (found.grade.passed, found.grade.verdicts[0].status) == (None, "not_judged")
    assert "no one list of rulings" in found.fault and found.fault in found.grade.verdicts[0].message
    assert (len(server.requests), spent(project), JudgeAnswer.objects.count()) == (3, Decimal("0.03"), 0)
    server.script = judges()
    assert ask(model, [open_run()])[0].grade.passed


def test_a_judge_that_is_down_is_not_asked_every_question(ask, model_server):
    server = model_server(lambda request: fails(401))
    found = ask(server.add_model(), open_runs(FAILURES_IN_A_ROW + 5))
    assert all(each.grade.passed is None and "refused the key" in each.fault for each in found)
    assert len(server.requests) == FAILURES_IN_A_ROW


def test_judging_stops_at_the_budget(ask, project, model_server):
    set_budget(actor=None, project=project, dollars=Decimal("0.035"))
    found = ask(model_server(judges()).add_model(), open_runs(5))
    assert [each.grade.passed for each in found] == [True, True, True, None, None]
    assert "budget" in found[-1].fault and spent(project) == Decimal("0.03")
    unpriced = model_server(judges()).add_model("unpriced", input_price=None, output_price=None)
    assert "give a price" in ask(unpriced, open_runs(1))[0].fault


def test_a_call_under_way_holds_its_place_and_its_money_until_its_lease_ends(project, model_server):
    server, one = model_server(judges()), Decimal(1)
    model, other = server.add_model(max_calls=1), server.add_model("other")
    set_budget(actor=None, project=project, dollars=one)
    until = timezone.now() + timedelta(minutes=1)
    JudgeCall.objects.create(pk=uuid4(), project=project, model=model, held_until=until, reserved=one)
    assert [allowance(project, model, Decimal(0), Decimal(0)), allowance(project, other, one, one)] == [None, None]
    JudgeCall.objects.update(held_until=timezone.now())
    assert allowance(project, model, one, one) == one


def test_a_viewer_cannot_spend(project, viewer, model_server):
    with pytest.raises(PermissionDenied):
        judge(actor=viewer, project=project, model=model_server(judges()).add_model(), asked=[open_run()])


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_questions_are_asked_at_once_up_to_the_models_limit(project, model_server):
    open_calls, counts = set(), []

    def script(request):
        open_calls.add(threading.get_ident())
        counts.append(len(open_calls))
        time.sleep(0.3)
        open_calls.remove(threading.get_ident())
        return judges()(request)

    model = model_server(script).add_model(max_calls=3)
    found = judge(actor=None, project=project, model=model, asked=open_runs(7), at_once=5)
    assert all(each.grade.passed for each in found) and max(counts) == 3


def test_grade_asks_the_judge_and_writes_only_what_it_left_open(new_site, model_server, tmp_path):
    def script(request):
        return fails(400, "Too long.") if "Awkward" in request.text else judges("Sadly" not in request.text)(request)

    spec = task(verifiers=[{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}])
    (tmp_path / "task.json").write_text(json.dumps(spec.to_json()))
    run = {"task": spec.id, "calls": [{"name": "update_incident", "arguments": RAISE}]}
    replies = ["Done.", "I have raised it.", "Sadly I could not.", "Awkward, but raised."]
    runs, left = tmp_path / "runs.jsonl", tmp_path / "left.jsonl"
    runs.write_text("".join(json.dumps({**run, "id": reply, "reply": reply}) + "\n" for reply in replies))
    new_site.run("import", tmp_path / "task.json")
    server = model_server(script)
    done = new_site.run("grade", runs, "--json", "--judge", "local", "--base-url", server.url, "--ask", left)
    assert [json.loads(line)["passed"] for line in done.stdout.splitlines()] == [True, True, False, None]
    assert done.returncode == 1 and "local gave no ruling on 1 run. The provider answered 400" in done.stderr
    assert ["Awkward" in line for line in left.read_text().splitlines()] == [True] and len(server.requests) == 3
