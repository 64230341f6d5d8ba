from datetime import timedelta

import pytest
from django.utils import timezone

from authoring.models import Claim, Comment
from goldsmith_runtime.errors import UserError
from programme.queues import claims
from tests.authoring.desk import Desk
from tests.programme.programme import WORLD, Visitor, decide, edit, now, require, submit, submitted


def test_reviewers_are_given_different_tasks_and_keep_their_own(author, reviewer, lead, admin, project):
    first, second = submitted(author, project, "a"), submitted(author, project, "b")
    given = [claims.claim_next(actor=person, project=project) for person in (reviewer, lead, admin, reviewer)]
    assert given == [first, second, None, first]
    with pytest.raises(UserError, match="Ravi Reviewer is reviewing it now"):
        decide(lead, first)


def test_a_lease_that_ran_out_frees_the_task_and_cannot_be_renewed(author, reviewer, lead, project):
    task = submitted(author, project)
    claims.claim_next(actor=reviewer, project=project)
    Claim.objects.update(expires_at=timezone.now() + timedelta(seconds=30))
    Desk(reviewer, task).post("task-renew")
    assert Claim.objects.get().expires_at > timezone.now() + timedelta(minutes=29)
    Claim.objects.update(expires_at=timezone.now())
    assert claims.claim_next(actor=lead, project=project) == task
    Desk(reviewer, task).post("task-renew")
    assert Claim.objects.filter(expires_at__gt=timezone.now()).get().reviewer == lead


def test_a_skipped_task_goes_to_the_back_and_a_decision_leads_on_to_the_next(author, reviewer, project):
    a, b, c = (submitted(author, project, key) for key in "abc")
    assert Visitor(reviewer, project).post("review-next").context["task"] == a
    assert Desk(reviewer, a).post("task-skip")["HX-Redirect"] == f"/tasks/{b.pk}/review/"
    assert Desk(reviewer, b).post("task-review", decision="approved")["HX-Redirect"] == f"/tasks/{c.pk}/review/"
    assert Desk(reviewer, c).post("task-review", decision="approved")["HX-Redirect"] == f"/tasks/{a.pk}/review/"


def test_nobody_is_given_a_task_that_they_worked_on(author, reviewer, lead, admin, project):
    task = submitted(author, project)
    edit(reviewer, task, plan="A small touch")
    submit(lead, task)
    assert [claims.claim_next(actor=one, project=project) for one in (reviewer, lead, admin)] == [None, None, task]


def test_several_approvals_come_from_different_people_and_are_of_one_revision(author, reviewer, lead, project):
    require(project, approvals_needed=2)
    task = submitted(author, project)
    decide(reviewer, task)
    assert now(task).state == "in_review" and claims.claim_next(actor=reviewer, project=project) is None
    with pytest.raises(UserError, match="another person"):
        decide(reviewer, task)
    submit(author, edit(author, task, plan="Changed"))
    decide(lead, task)
    assert now(task).state == "in_review"
    decide(reviewer, task)
    assert now(task).state == "approved"


def test_one_objection_outweighs_an_approval(author, reviewer, lead, project):
    require(project, approvals_needed=2)
    task = submitted(author, project)
    decide(reviewer, task)
    decide(lead, task, "changes_requested", "Wrong person.")
    assert now(task).state == "changes_requested"


def test_new_standards_reach_undecided_tasks_only(author, reviewer, project):
    done, waiting = submitted(author, project, "a"), submitted(author, project, "b")
    decide(reviewer, done)
    require(project, approvals_needed=2)
    decide(reviewer, waiting)
    assert (now(done).state, now(waiting).state) == ("approved", "in_review")
    require(project, approvals_needed=1, blind_solve=True)
    assert (now(done).state, now(waiting).state) == ("approved", "awaiting_solve")


def test_approving_needs_the_whole_checklist(author, reviewer, project):
    require(project, checklist=["It follows the policy", "The request is natural"])
    desk = Desk(reviewer, submitted(author, project))
    ticked = {"checked.1": "It follows the policy"}
    assert "Not ticked: The request is natural" in desk.post("task-review", decision="approved", **ticked).text
    desk.post("task-review", decision="approved", **ticked, **{"checked.2": "The request is natural"})
    assert desk.task.state == "approved"


def test_a_rejection_needs_a_reason_and_bars_the_same_version(author, reviewer, project):
    task = submitted(author, project)
    with pytest.raises(UserError, match="Say why"):
        decide(reviewer, task, "rejected")
    with pytest.raises(UserError, match="Choose whether"):
        decide(reviewer, task, "draft")
    decide(reviewer, task, "rejected", "We have ten like it.")
    with pytest.raises(UserError, match="cannot be submitted again"):
        submit(author, task)
    assert now(task).state == "rejected" and "We have ten like it." in Desk(author, task).text("task-gold")


@pytest.mark.parametrize(
    ("anchor", "route"),
    [("step/s2", "task-gold"), ("verifier/v1", "task-verifiers"), ("row/itsm/incident/INC_038", "task-data")],
)
def test_the_author_meets_a_comment_where_they_edit_and_resolves_it(author, reviewer, project, anchor, route):
    world = WORLD | {"changes": {"incident": {"INC_038": {"set": {"short_description": "Changed"}}}}}
    task = submitted(author, project, worlds=[world])
    theirs, mine = Desk(reviewer, task), Desk(author, task)
    assert f'value="{anchor}"' in theirs.text("task-review")
    theirs.post("task-comment", anchor=anchor, text="<b>Why</b> this?")
    decide(reviewer, task, "changes_requested")
    edit(author, task, plan="Begun on it")
    comment = Comment.objects.get()
    page = mine.text(route)
    assert "&lt;b&gt;Why&lt;/b&gt; this?" in page and f'id="resolve-{comment.pk}"' in page
    assert "resolved by Ada Author" in mine.post("task-resolve", comment.pk).text
    assert "this?" not in mine.text("task-request")


def test_a_comment_outlives_its_step_and_none_can_be_made_on_what_is_not_there(author, reviewer, viewer, project):
    task = submitted(author, project)
    Desk(reviewer, task).post("task-comment", anchor="step/s1", text="Needless.")
    assert Desk(viewer, task).post("task-comment", anchor="step/s1", text="Agreed.").status_code == 403
    Desk(author, task).post("task-step", step="s1", action="delete")
    assert "Step 1, Find incident by number, which is no longer in the task" in Desk(author, task).text("task-gold")
    assert Desk(reviewer, task).post("task-comment", anchor="step/s1", text="Good.").status_code == 422


def test_a_second_round_folds_the_rest_away_for_whoever_read_the_first(author, reviewer, lead, project):
    submitted(author, project, "older")
    task = submitted(author, project)
    decide(reviewer, task, "changes_requested", "Add a plan.")
    submit(author, edit(author, task, plan="Find both."))
    again, fresh = Desk(reviewer, task).text("task-review"), Desk(lead, task).text("task-review")
    assert "<ins>Find both.</ins>" in again and 'id="whole-task"' in again
    assert "<ins>Find both.</ins>" in fresh and 'id="whole-task"' not in fresh
    assert claims.claim_next(actor=reviewer, project=project) == task


def test_a_reviewer_can_open_every_difference_since_the_last_round(author, reviewer, project):
    task = submitted(author, project)
    decide(reviewer, task, "changes_requested", "Add some noise.")
    rows = {f"INC_0{number}": {"set": {"worknotes": f"Note {number}."}} for number in range(30, 85)}
    edit(author, task, worlds=[now(task).spec.to_json()["worlds"][0] | {"changes": {"incident": rows}}])
    page = Desk(reviewer, task).words("task-review")
    assert "Show 5 more differences" in page and all(f"Note {number}." in page for number in range(30, 85))
