"""Every model sits one exam, and a report pools only what is alike."""

import io
import json
from decimal import Decimal

import pyarrow.parquet
import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client
from django.urls import reverse

from core.accounts.tokens import make_token
from goldsmith_runtime.errors import UserError
from publishing.exports.trial_dataset import trajectory_files
from tests.model_server import by_part, in_turn, rules
from tests.verification.agents import right, sets
from tests.verification.reports.test_reports import report
from tests.verification.trials.tasks import judged, task
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import rule_of, sorting_of
from verification.model_setup.services import remove_model, save_model
from verification.models import Model
from verification.trials import services
from verification.trials.estimates import estimate
from verification.trials.examiners import name_examiners, named_by
from verification.trials.order import Order


def judging(verdict):
    return by_part(agent=right(), judge=in_turn(rules(verdict)))


@pytest.fixture
def desk(desk_for):
    return desk_for(judged())


@pytest.fixture
def name_judge(project, lead, model_server):
    def name_judge(name, verdict):
        judge = model_server(judging(verdict)).add_model(name)
        name_examiners(actor=lead, project=project, judge=judge, simulator=None)
        return judge

    return name_judge


def test_the_projects_judge_judges_every_model(project, desk, tried, name_judge):
    name_judge("strict", "fail")
    assert [tried(desk, judging("pass"), name=name).outcome for name in "ab"] == ["fail", "fail"]
    figures = report(project, [desk.spec])
    assert (list(figures.by["model"]), figures.examiners) == (["a", "b"], {"judge": "strict"})


def test_with_none_named_one_model_judges_the_whole_batch_and_that_is_said(project, desk, model_server, run_jobs):
    first, second = model_server(judging("pass")), model_server(judging("fail"))
    order = Order([desk.spec], [first.add_model("a"), second.add_model("b")])
    assert estimate(actor=None, project=project, order=order).cautions[0].startswith("a judges itself.")
    services.start(actor=None, project=project, order=order)
    run_jobs()
    assert [(trial.outcome, trial.verdicts[1].judge) for trial in project.trials.all()] == [("pass", "a")] * 2
    assert second.asked("judge") == []


def test_models_that_judged_themselves_are_reported_apart(project, desk, tried, name_judge):
    tried(desk, judging("pass"), name="a", k=2)
    tried(desk, judging("fail"), name="b")
    assert list(report(project, [desk.spec]).by["model"]) == ["a"]
    page = desk.client.get(reverse("trials-report", args=[project.slug]), {"judge": "b"}).text
    assert "Left out: 2 trials with another judge" in page
    name_judge("strict", "fail")
    tried(desk, right(), name="c")
    assert list(report(project, [desk.spec]).by["model"]) == ["c"]


def test_a_judge_that_was_never_needed_sets_nothing_apart(project, desk_for, tried):
    plain = desk_for(task(id="plain"))
    tried(plain, right(), name="a")
    tried(plain, sets(urgency="high"), name="b")
    figures = report(project, [plain.spec])
    assert (list(figures.by["model"]), figures.examiners) == (["a", "b"], {})
    assert "Models passed 1 of 2 valid trials" in plain.text("task-review")


def test_what_rules_failed_is_kept_with_what_its_judge_passed(project, desk, start, run_jobs, model_server, name_judge):
    """Pooling only the former would make the model look as if it never passed."""
    server = model_server(judging("pass"))
    start(desk.spec, model := server.add_model("a"))
    run_jobs()
    server.script = sets(urgency="high")
    start(desk.spec, model)
    name_judge("strict", "pass")
    start(desk.spec, model_server(right()).add_model("b"))
    run_jobs()
    figures = report(project, [desk.spec])
    assert (list(figures.by["model"]), figures.other_examiners) == (["b"], 2)


def test_two_models_of_one_name_are_two_in_reports_and_exports(project, desk_for, tried):
    desk = desk_for(task())
    first = tried(desk, right(), name="m").model
    Model.objects.update(is_offered=False)
    second = tried(desk, sets(urgency="high"), name="m").model
    rates = {name: group.pass_rate.value for name, group in report(project, [desk.spec]).by["model"].items()}
    assert rates == {f"m (no. {first.pk})": 1, f"m (no. {second.pk})": 0}
    [content] = trajectory_files(project, [desk.spec]).values()
    assert pyarrow.parquet.read_table(io.BytesIO(content))["model"].to_pylist() == list(rates)


def test_exported_trials_name_their_judge(project, desk, tried):
    tried(desk, judging("pass"), name="a")
    [content] = trajectory_files(project, [desk.spec]).values()
    assert json.loads(pyarrow.parquet.read_table(io.BytesIO(content))["setup"][0].as_py())["judge"] == "a"


def test_models_tried_on_different_tasks_can_be_compared_on_those_they_share(project, desk_for, tried, start, run_jobs):
    shared, extra = desk_for(task()), desk_for(task(id="extra"))
    tried(shared, right(), name="a")
    start(extra.spec, tried(shared, right(), name="b").model)
    run_jobs()
    address = reverse("trials-report", args=[project.slug])
    assert "Compare them on the 1 that all tried" in shared.client.get(address).text
    assert "<dt>Valid trials</dt><dd>2</dd>" in shared.client.get(address, {"common": 1}).text


def test_the_filter_does_not_reuse_trials_of_another_judge(project, lead, desk, model_server, run_jobs, name_judge):
    agent = model_server(judging("pass")).add_model()
    filtering.set_rule(actor=lead, project=project, models=[agent], k=2, hard_below=20, easy_above=80)

    def sort():
        filtering.begin(actor=lead, project=project, spec=desk.spec)
        run_jobs()
        return sorting_of(project, desk.spec)

    assert sort().sort == "too_easy"
    name_judge("strict", "fail")
    assert sort().reason.startswith("None of 2 valid trials passed")


def test_a_tasks_own_count_is_of_one_judge(desk, tried, name_judge):
    name_judge("mild", "pass")
    tried(desk, right(), name="a")
    name_judge("strict", "fail")
    tried(desk, right(), name="b")
    page = desk.text("task-review")
    assert "Models passed 0 of 1 valid trial of" in page
    assert "Judge: strict. Left out, for having another judge or simulated user: 1 trial." in page


def test_a_removed_judge_stops_trials_before_they_start(desk, tried, name_judge):
    remove_model(actor=None, model=name_judge("strict", "fail"))
    with pytest.raises(UserError, match="judge, strict, has been removed"):
        tried(desk, right())


@pytest.mark.parametrize(("field", "value"), [("effort", "high"), ("provider", "openai")])
def test_a_model_that_has_judged_cannot_become_another(desk, tried, name_judge, field, value):
    judge = name_judge("strict", "fail")
    tried(desk, right())
    setattr(judge, field, value)
    with pytest.raises(UserError, match="run with another"):
        save_model(actor=None, model=judge)


def test_the_model_behind_an_alias_can_be_named_late_only_if_it_then_thinks_alike(desk, tried):
    tried(desk, judging("pass"))
    Model.objects.update(provider="anthropic", model_id="house", effort="high")
    model = Model.objects.get()
    model.base_model = "claude-opus-4-6"
    with pytest.raises(UserError, match="run with another"):
        save_model(actor=None, model=model)
    model.base_model = "claude-sonnet-4-5"
    assert save_model(actor=None, model=model).base_model == "claude-sonnet-4-5"


def test_an_effort_that_never_reached_the_model_can_be_cleared(desk, tried):
    model = tried(desk, judging("pass")).model
    Model.objects.update(provider="openai", model_id="gpt-4.1", effort="high")
    model.provider, model.model_id = "openai", "gpt-4.1"
    assert save_model(actor=None, model=model).effort == ""


def test_a_judge_with_no_price_stops_only_its_own_calls(project, lead, desk_for, tried, name_judge, run_jobs):
    judge = name_judge("free", "pass")
    Model.objects.filter(pk=judge.pk).update(input_price=None, output_price=None)
    plain = desk_for(task())
    assert tried(plain, right()).outcome == "pass"
    services.set_budget(actor=lead, project=project, dollars=Decimal(5))
    services.regrade(project=project, spec=plain.spec.model_copy(update={"verifiers": judged().verifiers}))
    run_jobs()
    assert "must first give a price for free" in project.trials.get().error


def test_a_second_tab_does_not_undo_the_naming(project, lead, client, model_server, name_judge):
    client.force_login(lead)
    model_server(right()).add_model()
    page = client.get(reverse("trials-rule", args=[project.slug])).text
    seen = page.partition('id="examiners"')[2].partition('name="seen" value="')[2].partition('"')[0]
    judge = name_judge("strict", "fail")
    answer = client.post(reverse("trials-examiners", args=[project.slug]), {"seen": seen, "simulator": judge.pk})
    assert (answer.status_code, named_by(project).judge, named_by(project).simulator) == (409, judge, None)


def test_the_api_names_them_and_the_filters_helper_is_both(project, lead, model_server):
    one, other = (model_server(right()).add_model(name).pk for name in "ab")
    token = make_token(actor=lead, name="test")
    api = Client(headers={"Authorization": f"Bearer {token}"})
    examiners, rule = (f"/api/v1/projects/{project.slug}/{name}/" for name in ("examiners", "sorting-rule"))
    api.put(rule, {"models": [one], "helper": other}, "application/json")
    assert api.get(examiners).json() == {"judge": other, "simulator": other}
    api.put(examiners, {"judge": one, "simulator": other}, "application/json")
    api.put(rule, api.get(rule).json(), "application/json")
    assert api.get(examiners).json() == {"judge": one, "simulator": other}


def test_a_stored_filters_helper_becomes_the_projects_judge_and_user(transactional_db, project):
    before = MigrationExecutor(connection).migrate([("verification", "0001_initial")]).apps
    helper = before.get_model("verification", "Model").objects.create(name="helper")
    rule = {"k": 4, "hard_below": 20, "easy_above": 80, "helper": helper}
    before.get_model("verification", "FilterRule").objects.create(project_id=project.pk, **rule)
    call_command("migrate", verbosity=0)
    assert (named_by(project).judge_id, named_by(project).simulator_id, rule_of(project).k) == (helper.pk, helper.pk, 4)
