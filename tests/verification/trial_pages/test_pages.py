import re

import pytest
from django.urls import reverse

from tests.authoring.desk import Desk
from tests.model_server import by_part, calls, fails, in_turn, rules, says
from tests.verification.agents import does, right, sets
from tests.verification.trials.tasks import FIND, RAISE, finds, judged, raises, task
from verification.difficulty_filter.sortings import rule_of
from verification.models import Batch, Trial
from verification.trial_pages import transcript
from verification.trial_pages.gold_comparison import Share
from verification.trials.selectors import budget_of

HTMX = {"HX-Request": "true"}


def url(route, *arguments):
    return reverse(route, args=["helpdesk", *arguments])


def choices(model, **more):
    return {"models": model.pk, "k": 2, "tools": "task", "plan": "none", "fault": "none", "tasks": "all"} | more


def test_with_no_model_the_pages_say_how_to_add_one(desk):
    assert "Ask an admin to add one" in desk.text("task-trials")
    assert "Ask an admin to add one" in desk.client.get(url("trials")).text
    assert "Nothing to report yet" in desk.client.get(url("trials-report")).text


def test_the_estimate_comes_before_the_batch_and_calls_no_model(desk, desk_for, model_server, run_jobs):
    desk_for(task(id="another"))
    server = model_server(right())
    asked = choices(server.add_model(), task=desk.pk, tools="plus_5")
    estimate = desk.client.get(url("trials-estimate"), asked).text
    assert re.search(r"Estimated cost: \$\d", estimate)
    assert "Start 2 trials" in estimate
    assert not server.requests

    desk.client.post(url("trials-start"), asked)
    assert "0 of 2 done" in desk.text("task-trials")
    run_jobs()
    assert "2 of 2 done: 2 passed" in desk.client.get(url("trials")).text
    assert (Batch.objects.get().tools, Trial.objects.count()) == ("plus_5", 2)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [({"k": "many"}, "whole number"), ({"models": []}, "Choose at least one"), ({"plan": "expert"}, "no expert")],
)
def test_a_wrong_choice_is_named_and_starts_nothing(desk, model_server, wrong, words):
    asked = choices(model_server(right()).add_model(), **wrong)
    assert words in desk.client.get(url("trials-estimate"), asked).text
    assert desk.client.post(url("trials-start"), asked, headers=HTMX).status_code == 422
    assert not Batch.objects.exists()


def test_a_cancelled_batch_can_be_retried_until_it_is_stale(desk, model_server, start, run_jobs):
    batch = start(desk.spec, model_server(right()).add_model())
    desk.client.post(url("batch-cancel", batch.pk))
    assert "Cancelled" in desk.client.get(url("batch", batch.pk)).text
    desk.type(request="Something else.")
    assert "Stale" in desk.text("task-trials")
    assert desk.client.post(url("batch-retry", batch.pk), headers=HTMX).status_code == 422
    desk.post("task-undo")
    for other in (desk.pk + 1, "x"):
        assert desk.client.post(url("batch-retry", batch.pk), {"task": other}, headers=HTMX).status_code == 422
    desk.client.post(url("batch-retry", batch.pk), {"task": desk.pk})
    run_jobs()
    assert batch.trials.get().outcome == "pass"


def test_who_may_do_what(desk, tried, viewer, outsider, lead, project):
    trial = tried(desk, sets(urgency="high"))
    rule = {"models": trial.model.pk, "k": 3, "hard_below": 10, "easy_above": 90}
    pages = [url(name) for name in ("trials", "trials-report", "trials-rule", "trials-estimate")]
    pages += [url("batch", trial.batch_id), reverse("task-trial", args=[desk.pk, trial.pk])]
    for_leads = [(url("trials-rule"), rule), (url("trials-budget"), {"dollars": "12.50"})]
    writes = [(url("trials-start"), choices(trial.model)), (url("batch-cancel", trial.batch_id), {})]
    writes += [(url("batch-retry", trial.batch_id), {})]
    writes += [
        (reverse(name, args=[desk.pk, trial.pk]), {"version": 1}) for name in ("task-trial-accept", "task-trial-gold")
    ]
    viewing, outside, leading = (Desk(person, desk.task).client for person in (viewer, outsider, lead))

    assert {viewing.get(page).status_code for page in pages} == {200}
    assert {outside.get(page).status_code for page in pages} == {404}
    assert outside.post(url("trials-download")).status_code == 404
    assert {viewing.post(*write).status_code for write in writes} == {403}
    assert {desk.client.post(*write).status_code for write in for_leads} == {403}
    assert {leading.post(*write).status_code for write in for_leads} == {200}
    assert (rule_of(project).k, budget_of(project)) == (3, 12.5)
    assert "Save the rule" in leading.get(url("trials-rule")).text
    leading.post(url("trials-rule"), {"off": "1"})
    assert rule_of(project) is None


def test_trials_of_a_task_that_someone_may_not_see_are_hidden_from_them(desk, tried, reviewer):
    trial = tried(desk, right())
    desk.task.revisions.get().solves.create(solver=reviewer, expires_at=trial.finished_at)
    solver = Desk(reviewer, desk.task).client
    assert "No trials yet" in solver.get(url("trials")).text
    assert solver.get(url("batch", trial.batch_id)).status_code == 404
    assert solver.post(url("trials-download"), headers=HTMX).status_code == 422


def test_a_trial_is_found_only_under_its_own_task(desk, desk_for, tried):
    assert desk_for(task(id="another")).get("task-trial", tried(desk, right()).pk).status_code == 404


def test_a_trial_shows_where_it_parts_from_the_gold(desk, tried):
    trial = tried(desk, sets(impact="medium"))
    page = desk.get("task-trial", trial.pk).text
    assert "It parts from the gold at call 2, “Update incident”. Differs from gold step 2 in Impact." in page
    assert "0 differences" in page
    assert "3,000 tokens in, 300 out · $0.03" in page
    scores = transcript.read(trial).comparison
    assert (scores.tool_choice, scores.arguments, scores.extra_steps) == (Share(2, 2), Share(2, 3), 0)


def test_a_trial_that_stops_short_names_the_step_that_it_missed(desk, tried):
    shown = transcript.read(tried(desk, does(*[("find_incident_by_number", FIND)] * 2)))
    assert shown.parting == "It never made gold step 2, “Update incident”."
    assert (shown.comparison.tool_choice, shown.comparison.extra_steps) == (Share(1, 2), 1)


@pytest.mark.parametrize(("then", "recovery"), [([raises()], Share(1, 1)), ([], Share(0, 1))])
def test_recovery_counts_the_errors_that_it_got_past(desk, tried, then, recovery):
    trial = tried(desk, in_turn(finds(), raises(), *then, says("Done.")), fault="conflict")
    scores = transcript.read(trial).comparison
    assert (scores.recovery, scores.extra_steps) == (recovery, 0)
    assert "Fault put in its way" in desk.get("task-trial", trial.pk).text


def test_a_models_words_stay_text_whatever_it_sends(desk, tried):
    odd = [calls("update_incident", "<b>{"), calls("<i>", {"items": 1}), calls("update_incident", {"impact": [{}]})]
    trial = tried(desk, in_turn(*odd, says("<script>x</script>")))
    page = desk.get("task-trial", trial.pk).text
    assert "&lt;script&gt;x" in page
    assert not re.search("<script>x|<b>|<i>", page)
    assert desk.client.post(url("trials-download")).status_code == 200


def test_the_judges_reasons_and_a_providers_fault_are_shown(desk_for, tried):
    desk = desk_for(judged())
    trial = tried(desk, by_part(agent=right(), judge=lambda request: rules("fail", "It was curt.")))
    page = desk.get("task-trial", trial.pk).text
    assert all(words in page for words in ("It was curt.", f"Judged by {trial.model}", f"version {trial.grader} of"))
    invalid = tried(desk, lambda request: fails(401))
    assert "does not count against the model" in desk.get("task-trial", invalid.pk).text


def test_a_live_transcript_is_sent_only_when_there_is_news(desk, model_server, start, run_jobs):
    trial = start(desk.spec, model_server(right()).add_model()).trials.get()
    seen = re.search(r'\?seen=([^"]+)', desk.get("task-trial", trial.pk).text)[1]
    assert desk.get("task-trial", trial.pk, seen=seen).status_code == 204
    run_jobs()
    done = desk.get("task-trial", trial.pk, seen=seen).text
    assert "As gold step 2" in done
    assert "?seen=" not in done


def test_accepting_an_end_state_makes_the_trial_pass(desk, tried, run_jobs):
    trial = tried(desk, sets(urgency="high"))
    desk.post("task-trial-accept", trial.pk)
    run_jobs()
    assert (trial.outcome, Trial.objects.get().outcome) == ("fail", "pass")


def test_a_run_that_is_idle_or_stale_cannot_be_accepted(desk, tried):
    idle, other = tried(desk, does()), tried(desk, sets(urgency="high"))
    assert "changed nothing" in desk.post("task-trial-accept", idle.pk).text
    desk.type(request="Something else.")
    assert "has changed since" in desk.post("task-trial-accept", other.pk).text
    assert desk.spec.alternatives == []


def test_a_gold_started_from_a_trial_drops_its_slips_and_names_the_model(desk_for, tried, reviewer, run_jobs):
    desk = desk_for(task(gold=[], reply=None))
    slips = [("update_incident", {"incident_id": "INC_999", "impact": "high"}), ("list_users", {})]
    script = does(*slips, ("find_incident_by_number", FIND), ("update_incident", RAISE), reply="It is high now.")
    trial = tried(desk, script, name="drafter", tools="all")
    assert "Start the gold from it" in desk.get("task-trial", trial.pk).text
    desk.post("task-trial-gold", trial.pk)
    assert [step.arguments for step in desk.spec.gold] == [FIND, RAISE]
    assert (desk.spec.to_json()["drafted_by"], desk.spec.reply) == ("drafter", "It is high now.")
    desk.post("task-submit")
    run_jobs()
    assert desk.task.state == "in_review"
    assert "A model drafted this gold:</strong> drafter" in Desk(reviewer, desk.task).text("task-review")
