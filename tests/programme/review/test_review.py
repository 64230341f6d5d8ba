import pytest

from authoring import judging
from authoring.models import Submission
from tests.authoring.desk import Desk, blank_desk, sound_desk
from tests.programme.programme import CALLS, written


@pytest.fixture
def submitted(author, project, run_jobs):
    desk = sound_desk(author, project)
    desk.post("task-submit")
    run_jobs()
    return desk


def test_a_worker_validates_a_submission_once(author, project, run_jobs):
    desk = sound_desk(author, project)
    desk.post("task-submit")
    desk.post("task-submit")
    assert "Waiting for a worker" in desk.text("task-submit")
    run_jobs()
    assert (desk.task.state, Submission.objects.count()) == ("in_review", 1)


def test_a_task_with_errors_does_not_reach_a_reviewer(author, reviewer, project, run_jobs):
    desk = blank_desk(author, project)
    desk.record("get_user", {"user_id": "USER_999"})
    desk.post("task-submit")
    run_jobs()
    assert desk.task.state == "needs_fixes"
    assert Desk(reviewer, desk.task).post("task-review", decision="approved").status_code == 422


def test_a_warning_needs_a_reason_which_the_reviewer_sees(author, reviewer, project, run_jobs):
    desk = Desk(author, written(author, project, gold=[CALLS[0], CALLS[2]]))
    desk.post("task-submit")
    run_jobs()
    assert desk.task.state == "needs_fixes"
    [warning] = judging.validate(judging.case_of(project, desk.spec)).findings
    desk.post("task-reason", finding=warning.key, reason="Everyone knows her id.")
    desk.type(title="An unrelated edit")
    desk.post("task-submit")
    run_jobs()
    assert "Everyone knows her id." in Desk(reviewer, desk.task).text("task-review")


def test_an_edit_makes_an_approval_stale_and_undoing_it_restores_the_approval(submitted, reviewer):
    Desk(reviewer, submitted.task).post("task-review", decision="approved")
    assert submitted.task.state == "approved"
    submitted.type(plan="Changed")
    assert submitted.task.state == "draft"
    assert "no longer counts" in submitted.text("task-review")
    submitted.post("task-undo")
    assert submitted.task.state == "approved"


def test_nobody_approves_work_that_they_edited_or_submitted(author, reviewer, admin, project, run_jobs):
    desk = sound_desk(author, project)
    Desk(admin, desk.task).type(plan="A small touch")
    Desk(reviewer, desk.task).post("task-submit")
    run_jobs()
    for person, status in ((admin, 422), (reviewer, 422), (author, 403)):
        assert Desk(person, desk.task).post("task-review", decision="approved").status_code == status
    assert desk.task.state == "in_review"


def test_a_reviewer_cannot_approve_what_was_edited_while_they_read(submitted, reviewer, run_jobs):
    seen = submitted.task.version
    submitted.type(plan="Changed")
    submitted.post("task-submit")
    run_jobs()
    assert Desk(reviewer, submitted.task).post("task-review", decision="approved", version=seen).status_code == 409


def test_asking_for_changes_needs_a_comment_and_the_next_round_shows_what_changed(submitted, reviewer, run_jobs):
    theirs = Desk(reviewer, submitted.task)
    assert theirs.post("task-review", decision="changes_requested").status_code == 422
    theirs.post("task-review", decision="changes_requested", comment="Add a plan.")
    assert submitted.task.state == "changes_requested"
    submitted.type(plan="Find both, then assign.")
    submitted.post("task-submit")
    run_jobs()
    page = theirs.text("task-review")
    assert "Add a plan." in page and "<ins>Find both, then assign.</ins>" in page


def test_trials_are_suggested_to_the_author_and_take_no_room_from_a_reviewer(submitted, reviewer):
    assert "Open the trials" in submitted.text("task-submit")
    assert "Open the trials" not in Desk(reviewer, submitted.task).text("task-review")
