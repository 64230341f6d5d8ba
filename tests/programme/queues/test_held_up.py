"""No task waits unseen for a solve or an approval that nobody can give."""

import pytest

from authoring.drafts.archiving import set_archived
from authoring.models import Notification, Solve
from core.accounts.services import set_active
from core.projects import remove_member, set_role
from programme.blind_solves.services import start_next
from programme.queues import claims
from tests.access.test_api import PROJECT, Api
from tests.authoring.desk import Desk
from tests.programme.programme import CALLS, Visitor, decide, edit, member, now, require, submit, submitted, written
from tests.programme.solver import Solver

LOSSES = {
    "viewer": lambda project, user: set_role(actor=None, project=project, user=user, role="viewer"),
    "removed": lambda project, user: remove_member(actor=None, project=project, user=user),
    "deactivated": lambda project, user: set_active(actor=None, user=user, active=False),
}


@pytest.fixture
def sam(project):
    return member(project, "Sam Solver", "author")


def told(person):
    return " ".join(Notification.objects.filter(recipient=person).values_list("text", flat=True))


@pytest.mark.parametrize("loss", LOSSES)
def test_a_solver_who_loses_the_right_gives_the_task_back(author, sam, lead, project, loss):
    require(project, blind_solve=True)
    task = submitted(author, project)
    Solver(sam, project)
    LOSSES[loss](project, sam)
    assert start_next(actor=lead, project=project).revision.task == task


def test_a_solver_who_was_made_a_viewer_can_read_the_task_and_is_never_given_it_again(author, sam, project):
    require(project, blind_solve=True)
    task = submitted(author, project)
    Solver(sam, project)
    LOSSES["viewer"](project, sam)
    assert "blind solve open" not in Visitor(sam, project).get("project-home").text
    assert Visitor(sam, project).listed() == [task.key] and "blind solve was ended" in told(sam)
    set_role(actor=None, project=project, user=sam, role="author")
    assert start_next(actor=sam, project=project) is None


def test_a_solver_who_keeps_the_right_keeps_the_solve(author, sam, project):
    require(project, blind_solve=True)
    submitted(author, project)
    Solver(sam, project)
    set_role(actor=None, project=project, user=sam, role="reviewer")
    assert Solve.objects.filter(solver=sam).exists()


@pytest.mark.parametrize("loss", LOSSES)
def test_a_reviewer_who_loses_the_right_gives_the_task_back(author, reviewer, lead, project, loss):
    task = submitted(author, project)
    claims.claim_next(actor=reviewer, project=project)
    LOSSES[loss](project, reviewer)
    assert claims.claim_next(actor=lead, project=project) == task


def test_a_reviewer_who_is_assigned_the_task_gives_it_back(author, reviewer, lead, project):
    task = submitted(author, project)
    claims.claim_next(actor=reviewer, project=project)
    Visitor(lead, project).post("bulk", action="assign", task=task.pk, person=reviewer.pk)
    assert claims.claim_next(actor=lead, project=project) == task


def test_a_lead_hears_of_a_solve_that_nobody_can_do_and_can_send_the_task_on(author, lead, project):
    require(project, blind_solve=True)
    task = written(author, project)
    desk = Desk(lead, task)
    desk.get("task-gold")
    submit(author, task)
    assert "Nobody can solve “Title of handover” blind" in told(lead)
    assert "Held up" in Visitor(lead, project).get("project-home").text
    assert "Nobody in this project can solve it" in Desk(author, task).words("task-review")
    assert Desk(author, task).post("task-review", waiver="Nobody is left.").status_code == 403
    assert desk.post("task-review", waiver=" ").status_code == 422
    assert desk.post("task-review", waiver="Nobody is left.").status_code == 303
    assert now(task).state == "in_review" and "without a blind solve" in told(author)
    assert "Nobody is left." in desk.words("task-review")
    assert "Held up" not in Visitor(lead, project).get("project-home").text
    require(project, approvals_needed=2)
    assert now(task).state == "in_review"


def test_the_api_lists_what_is_held_up_and_waives_a_solve(author, lead, project):
    require(project, blind_solve=True)
    task, lena = submitted(author, project), Api(lead)
    assert lena(f"GET {PROJECT}/held-up")["count"] == 0
    lena(f"GET tasks/{task.pk}")
    assert [one["id"] for one in lena(f"GET {PROJECT}/held-up")["results"]] == [task.pk]
    assert lena.send(f"POST tasks/{task.pk}/blind-solve/waiver", version=7, reason="Nobody.").status_code == 409
    waived = lena(f"POST tasks/{task.pk}/blind-solve/waiver", version=1, reason="Nobody.")
    assert (waived["state"], waived["solve_waiver"]) == ("in_review", "Nobody.")
    assert submit(author, edit(author, task, request=f"{task.request} Thanks.")).state == "awaiting_solve"


@pytest.mark.parametrize("how", [*LOSSES, "reads", "gives up"])
def test_a_lead_hears_once_when_the_last_possible_solver_drops_out(author, sam, lead, project, how):
    require(project, blind_solve=True)
    task = submitted(author, project)
    Desk(lead, task).get("task-gold")
    solver = None if how == "reads" else Solver(sam, project)
    assert not told(lead) and "Held up" not in Visitor(lead, project).get("project-home").text
    if how == "reads":
        Desk(sam, task).get("task-gold")
    elif how == "gives up":
        solver.do("solve-give-up")
    else:
        LOSSES[how](project, sam)
    member(project, "Vera Viewer", "viewer")
    set_role(actor=None, project=project, user=author, role="reviewer")
    assert told(lead).count("Nobody can solve") == 1


def test_a_new_member_ends_the_wait(author, lead, project):
    require(project, blind_solve=True)
    task = submitted(author, project)
    Desk(lead, task).get("task-gold")
    newcomer = member(project, "Nia New", "author")
    assert "Held up" not in Visitor(lead, project).get("project-home").text
    Solver(newcomer, project).follow(CALLS)
    assert now(task).state == "in_review"


def test_a_lead_hears_of_approvals_that_nobody_can_give(author, reviewer, lead, project):
    require(project, approvals_needed=2)
    task = submitted(author, project)
    decide(lead, task)
    assert not told(lead)
    LOSSES["viewer"](project, reviewer)
    assert "Too few people can review “Title of handover”" in told(lead)
    assert "Held up" in Visitor(lead, project).get("project-home").text
    assert "nobody who is left can give" in Desk(author, task).words("task-review")


def test_a_lead_hears_at_once_that_a_task_needs_more_approvals_than_there_are_reviewers(author, lead, project):
    require(project, approvals_needed=2)
    submitted(author, project)
    assert "Too few people can review" in told(lead)


@pytest.mark.parametrize("left_first", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_lead_hears_of_a_task_that_is_back_with_an_author_who_left(author, sam, lead, project, loss, left_first):
    task, pages = submitted(author, project), Visitor(lead, project)
    events = [lambda: decide(lead, task, "changes_requested", "Name her."), lambda: LOSSES[loss](project, author)]
    for event in reversed(events) if left_first else events:
        assert not told(lead)
        event()
    assert "Assign it to someone else" in told(lead) and "Held up" in pages.get("project-home").text
    pages.post("bulk", action="assign", task=task.pk, person=sam.pk)
    assert "Held up" not in pages.get("project-home").text


def test_a_lead_hears_of_a_restored_task_that_nobody_can_solve(author, lead, project):
    require(project, blind_solve=True)
    task = submitted(author, project)
    set_archived(author, task, archived=True)
    Desk(lead, task).get("task-gold")
    assert not told(lead)
    set_archived(author, task, archived=False)
    assert "Nobody can solve" in told(lead)
