"""A decision or a comment is about what its writer saw, and a rejection is not shed by copying."""

import re

import pytest

from authoring import selectors
from authoring.drafts import services as drafts
from authoring.models import Comment
from goldsmith_runtime.errors import UserError
from tests.access.test_api import Api
from tests.authoring.desk import Desk
from tests.authoring.verifiers.bench import bench_for
from tests.programme.programme import CALLS, decide, edit, now, submit, submitted


def test_a_decision_from_before_a_colleague_s_objection_is_refused(author, reviewer, lead, project):
    task = submitted(author, project)
    seen, desk = selectors.current_submission(task).pk, Desk(lead, task)
    assert f'name="submission_id" value="{seen}"' in desk.text("task-review")
    decide(reviewer, task, "changes_requested", "The wrong person.")
    submit(author, task)
    assert "submitted again" in desk.refusal("task-review", decision="approved", submission_id=seen)
    body = {"version": task.version, "decision": "approved", "submission_id": seen}
    assert Api(lead).send(f"POST tasks/{task.pk}/reviews", **body).status_code == 422
    assert now(task).state == "in_review"


def test_a_comment_on_a_step_that_changed_meanwhile_is_refused(author, reviewer, project):
    task = submitted(author, project)
    edit(author, task, gold=[*CALLS[:2], {"name": "list_users", "arguments": {}}])
    desk = Desk(reviewer, task)
    assert "has been changed" in desk.refusal("task-comment", anchor="step/s3", text="Why?", version=task.version)
    body = {"anchor": "step/s3", "text": "Why?", "version": task.version}
    assert Api(reviewer).send(f"POST tasks/{task.pk}/comments", **body).status_code == 422
    assert desk.post("task-comment", anchor="step/s1", text="Why?", version=task.version).status_code == 200
    assert Comment.objects.get().anchor == "step/s1"


@pytest.mark.parametrize(
    "disguise",
    [
        lambda author, task: drafts.duplicate_task(actor=author, task=now(task)),
        lambda author, task: edit(author, task, tags=["again"]),
    ],
    ids=["copied", "tagged"],
)
def test_what_was_rejected_cannot_be_submitted_again_in_disguise(author, reviewer, project, disguise):
    task = submitted(author, project)
    decide(reviewer, task, "rejected", "Against the policy.")
    again = disguise(author, task)
    with pytest.raises(UserError, match="was rejected"):
        submit(author, again)
    assert submit(author, edit(author, again, request=f"{task.request} She agreed.")).state == "in_review"


def test_the_submit_page_says_what_was_proved(author, project):
    page = Desk(author, submitted(author, project)).words("task-submit")
    assert "The verifiers match this gold." in page and "Validated." not in page


def test_the_submit_page_says_how_many_runs_its_ticks_leave_to_the_judge(author, project):
    page = bench_for(author, project).words("task-submit")
    assert re.search(r"covers the runs that rules can decide\. [1-9]\d* more rest on the judge", page)
