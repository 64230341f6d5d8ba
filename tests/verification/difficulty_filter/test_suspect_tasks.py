"""An approval of a task that its trials mark suspect counts only with an answer to that."""

import pytest

from authoring.models import Notification
from core.jobs.running import run_job
from core.models import Job
from goldsmith_runtime.errors import UserError
from programme.review.services import VALIDATE
from tests.access.test_api import Api
from tests.authoring.desk import Desk
from tests.programme.programme import decide
from tests.verification.agents import sets
from verification.difficulty_filter import filtering

ANSWER = "The models confuse urgency with impact."


@pytest.fixture(autouse=True)
def under_trial(project, lead, desk, model_server):
    models = [model_server(sets(urgency="high")).add_model("model")]
    filtering.set_rule(actor=lead, project=project, models=models, k=2, hard_below=20, easy_above=80)
    desk.post("task-submit")
    run_job(Job.objects.get(kind=VALIDATE).pk)


def test_approving_it_needs_an_answer_which_is_kept(desk, reviewer, run_jobs):
    run_jobs()
    review = Desk(reviewer, desk.task)
    assert "suspect" in review.refusal("task-review", decision="approved", comment="Looks good.")
    assert Api(reviewer).send(f"POST tasks/{desk.pk}/reviews", version=1, decision="approved").status_code == 422
    assert 'name="trials_answer"' in review.text("task-review")
    review.post("task-review", decision="approved", trials_answer=ANSWER)
    assert desk.task.state == "approved" and ANSWER in desk.words("task-review")


def test_sending_it_back_needs_none(desk, reviewer, run_jobs):
    run_jobs()
    decide(reviewer, desk.task, "changes_requested", "See the trials.")
    assert desk.task.state == "changes_requested"


def test_an_approval_from_before_the_trials_ended_has_to_be_given_again(desk, reviewer, run_jobs):
    decide(reviewer, desk.task)
    assert desk.task.state == "approved"
    run_jobs()
    assert desk.task.state == "in_review"
    assert "no longer counts" in Notification.objects.get(recipient=reviewer).text
    with pytest.raises(UserError, match="suspect"):
        decide(reviewer, desk.task)
    ravi = Api(reviewer)
    assert ravi("POST projects/helpdesk/claims")["id"] == desk.pk
    ravi(f"POST tasks/{desk.pk}/reviews", version=1, decision="approved", trials_answer=ANSWER)
    assert desk.task.state == "approved"
    assert [bool(one["lapsed_because"]) for one in ravi(f"GET tasks/{desk.pk}/reviews")["results"]] == [False, True]


def test_an_answered_approval_outlives_sorting_again(desk, reviewer, run_jobs):
    run_jobs()
    decide(reviewer, desk.task, trials_answer=ANSWER)
    desk.post("task-sort")
    run_jobs()
    assert desk.task.state == "approved"
