"""Stored trials and sorts, after the grader's version has changed."""

import json
import sqlite3
import tarfile
import time
from contextlib import closing
from decimal import Decimal

import pytest
from django.urls import reverse

from authoring.models import Review, Task
from core.jobs.progress import Progress
from core.models import Job, Project
from goldsmith_runtime.version import grader_version
from publishing.exports.trial_dataset import trajectory_files
from tests.access.test_api import Api
from tests.backup.backups import FIXTURES, restore
from tests.model_server import by_part, judges
from tests.programme.programme import decide
from tests.verification.agents import right, sets
from tests.verification.trials.tasks import judged
from verification import upgrades
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import sorting_of
from verification.model_setup.services import remove_model
from verification.models import Batch, JudgeAnswer, Model, SavedTurn, Sorting, Trial
from verification.reports.selectors import attempts
from verification.trials import services
from verification.trials.selectors import outdated, spent

RELEASED = FIXTURES[1]


def by_older_rules(outcome):
    Trial.objects.update(grader="0-older", outcome=outcome)
    Sorting.objects.update(grader="0-older")


def test_an_older_verdict_shows_nowhere_until_the_trial_is_graded_again(project, desk, tried, lead, run_jobs):
    trial, api = tried(desk, sets(urgency="high")), Api(lead)
    by_older_rules("pass")
    shown = api(f"GET tasks/{desk.pk}/trials/{trial.pk}")
    assert (shown["outcome"], shown["verdicts"], shown["grader"]) == ("", [], "0-older")
    listing = f"/api/v1/projects/{project.slug}/trials/"
    assert [desk.client.get(listing, {"outcome": outcome}).json()["count"] for outcome in ("pass", "")] == [0, 1]
    assert attempts(project, [desk.spec]) == [] and trajectory_files(project, [desk.spec]) == {}
    assert "0 of 1 done: 0 passed" in desk.text("task-trials") and "Models passed" not in desk.text("task-review")
    page = desk.get("task-trial", trial.pk).text
    assert "being graded again" in page and "verdict-pass" not in page and "Matches gold" not in page
    assert "1 trial is being graded" in desk.client.get(reverse("trials-report", args=[project.slug])).text

    upgrades.queue_regrading()
    upgrades.queue_regrading()
    jobs = Job.objects.count()
    run_jobs()
    upgrades.queue_regrading()
    shown = api(f"GET tasks/{desk.pk}/trials/{trial.pk}")
    assert (shown["outcome"], shown["grader"], spent(project)) == ("fail", grader_version(), trial.cost)
    assert (Job.objects.filter(kind=upgrades.REGRADE).count(), Job.objects.count()) == (1, jobs)


def test_regrading_goes_on_where_it_stopped(project, desk, tried, monkeypatch):
    tried(desk, right(), k=3)
    by_older_rules("fail")
    monkeypatch.setattr(upgrades, "AT_A_TIME", 2)
    with pytest.raises(ZeroDivisionError):
        upgrades.regrade(project, progress=Progress(lambda done, *_: done and 1 / 0, every_seconds=-1))
    assert [trial.current_outcome for trial in Trial.objects.all()] == ["pass", "pass", ""]
    upgrades.regrade(project, progress=(progress := Progress()))
    assert (progress.total, Trial.objects.filter(outcome="pass").count()) == (1, 3)


def test_regrading_asks_the_judge_only_within_the_budget(project, desk_for, tried, run_jobs):
    trial = tried(desk := desk_for(judged()), right())
    by_older_rules("pass")
    JudgeAnswer.objects.all().delete()
    SavedTurn.objects.filter(content__contains='"role": "judge"').delete()
    services.set_budget(actor=None, project=project, dollars=trial.cost)
    upgrades.queue_regrading()
    run_jobs()
    assert (Trial.objects.get().outcome, Trial.objects.get().cause) == ("invalid", "budget")
    assert "the rates may be too low" in desk.client.get(reverse("trials-report", args=[project.slug])).text
    services.set_budget(actor=None, project=project, dollars=None)
    services.retry(actor=None, project=project, trials=project.trials.all())
    run_jobs()
    assert Trial.objects.get().outcome == "pass"


def test_regrading_calls_no_judge_that_an_admin_has_removed(desk_for, start, model_server, run_jobs):
    server = model_server(by_part(agent=right()))
    start(desk_for(judged()).spec, model := server.add_model())
    run_jobs()
    by_older_rules("pass")
    JudgeAnswer.objects.all().delete()
    SavedTurn.objects.filter(content__contains='"role": "judge"').delete()
    remove_model(actor=None, model=model)
    upgrades.queue_regrading()
    run_jobs()
    trial = Trial.objects.get()
    assert (trial.outcome, trial.cause, len(server.asked("judge"))) == ("invalid", "judge", 1)
    assert "has been removed" in trial.error


def test_a_task_that_new_rules_make_suspect_keeps_its_approval(project, lead, reviewer, desk, model_server, run_jobs):
    models = [model_server(sets(urgency="high")).add_model()]
    filtering.set_rule(actor=lead, project=project, models=models, k=2, hard_below=20, easy_above=80)
    desk.post("task-submit")
    run_jobs()
    Sorting.objects.update(sort="too_easy", reason="All passed.")
    decide(reviewer, desk.task)
    by_older_rules("pass")
    assert (sorting_of(project, desk.spec).sort, sorting_of(project, desk.spec).reason) == ("running", "")
    upgrades.queue_regrading()
    run_jobs()
    assert (sorting_of(project, desk.spec).sort, desk.task.state) == ("suspect", "approved")


def test_the_released_database_is_graded_again_with_no_agent_called(here, model_server, run_jobs):
    restore((RELEASED / "site.backup").read_bytes())
    Job.objects.filter(finished_at=None).update(state="failed")  # A validation, which would start trials of its own.
    project, server = Project.objects.get(slug="helpdesk"), model_server(by_part(judge=judges()))
    Model.objects.update(base_url=server.url, sealed_key="")

    def standing():
        trials = [(trial.outcome, trial.cause) for trial in Trial.objects.all()]
        return trials, dict(Task.objects.values_list("key", "state")), Review.objects.filter(lapsed_because="").count()

    before, paid, specs = standing(), spent(project), [task.spec for task in project.tasks.all()]
    assert not Batch.objects.filter(judge_prose=False).exists()
    assert [attempt.passed for attempt in attempts(project, specs)] == [None]  # The one whose agent never answered.
    upgrades.queue_regrading()
    run_jobs()
    assert not Trial.objects.filter(outdated()).exists() and len(attempts(project, specs)) == 10
    assert standing() == before
    assert [request.part for request in server.requests] == ["judge"] and spent(project) == paid + Decimal("0.01")
    assert list(Sorting.objects.values_list("sort", "grader")) == [("too_easy", grader_version())]


@pytest.fixture
def released_site(empty_site):
    with tarfile.open(RELEASED / "home.tar.xz") as archive:
        archive.extractall(empty_site.home, filter="data")
    return empty_site


@pytest.mark.slow
def test_resume_grades_the_released_database_again_once(released_site):
    def resumed():
        done = released_site.run("trial", "approved", "--resume", "--project", "helpdesk", "--json", DATABASE_URL="")
        return sorted((line["outcome"], line["grader"]) for line in map(json.loads, done.stdout.splitlines()))

    assert resumed() == [(outcome, grader_version()) for outcome in ("fail", "fail", "pass", "pass")]
    assert resumed() == []


@pytest.mark.slow
def test_a_worker_starts_the_regrading_by_itself(released_site, model_server):
    released_site.environment.update(DATABASE_URL="", REDIS_URL="")
    released_site.run("worlds")  # Any command brings the tables up to date.
    with closing(sqlite3.connect(released_site.home / "goldsmith.sqlite3", isolation_level=None)) as database:
        database.execute("UPDATE verification_model SET base_url = ?, sealed_key = ''", [model_server(judges()).url])
        released_site.spawn("worker", "--queue", "trials")
        query, deadline = (
            "SELECT count(*) FROM verification_trial WHERE outcome = 'pass' AND grader = ?",
            time.time() + 60,
        )
        while database.execute(query, [grader_version()]).fetchone() != (7,):
            assert time.time() < deadline, released_site.log()
            time.sleep(0.2)
