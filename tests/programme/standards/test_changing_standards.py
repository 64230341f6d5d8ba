"""A change of standards moves no task until a lead has seen which, and the people concerned are told."""

import re

import pytest

from authoring.models import Notification
from authoring.selectors import standards_of
from core.models import AuditEntry
from tests.access.test_api import PROJECT, Api
from tests.programme.programme import CALLS, Visitor, decide, edit, member, now, require, submitted
from tests.programme.solver import Solver


@pytest.fixture
def half_approved(author, reviewer, lead, project):
    require(project, approvals_needed=2)
    task = submitted(author, project)
    decide(reviewer, task)
    Notification.objects.all().delete()
    return task


def save(lead, project, page=None, **fields):
    pages = Visitor(lead, project)
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page or pages.get("standards").text)
    return pages.post("standards", **dict(hidden) | {"approvals_needed": 1, "authors_see_all": "on"} | fields).text


def confirmation(page):
    return re.search(r'name="confirm" value="(\w+)"', page)[1]


def test_lowering_the_approvals_shows_what_it_would_approve_and_then_tells(
    half_approved, author, reviewer, lead, project
):
    page = save(lead, project, guidelines="Typed meanwhile")
    assert "1 task would be approved" in page and half_approved.title in page and "Typed meanwhile" in page
    assert (now(half_approved).state, standards_of(project).approvals_needed) == ("in_review", 2)
    save(lead, project, page, confirm=confirmation(page))
    assert now(half_approved).state == "approved"
    assert {one.recipient for one in Notification.objects.filter(text__contains="is approved")} == {author, reviewer}
    assert AuditEntry.objects.get(action="task.moved_by_standards").details["state"] == "approved"


def test_a_confirmation_covers_only_the_tasks_that_were_shown(half_approved, author, reviewer, lead, project):
    page = save(lead, project)
    decide(reviewer, submitted(author, project, "later"))
    assert "2 tasks would be approved" in save(lead, project, page, confirm=confirmation(page))
    assert now(half_approved).state == "in_review"


def test_a_change_through_the_api_tells_the_lead_too(half_approved, author, reviewer, lead):
    Api(lead)(f"PATCH {PROJECT}/standards", approvals_needed=1)
    told = Notification.objects.filter(text__contains="is approved", task=half_approved)
    assert now(half_approved).state == "approved" and {one.recipient for one in told} == {author, reviewer, lead}


@pytest.mark.parametrize(("required", "state"), [(True, "in_review"), (False, "awaiting_solve")])
def test_turning_blind_solves_off_or_on_asks_and_tells(author, lead, project, required, state):
    require(project, blind_solve=required)
    task, fields = submitted(author, project), {} if required else {"blind_solve": "on"}
    page = save(lead, project, **fields)
    assert now(task).state == task.state
    save(lead, project, page, confirm=confirmation(page), **fields)
    assert now(task).state == state and "changed the standards" in Notification.objects.get(recipient=author).text


def test_a_change_that_moves_nothing_is_saved_at_once(half_approved, lead, project):
    assert "The standards are saved" in save(lead, project, approvals_needed=3)


def test_an_earlier_version_is_not_approved_out_of_sight(half_approved, author, lead, project):
    edit(author, half_approved, plan="Find both.")
    save(lead, project)
    assert standards_of(project).approvals_needed == 1
    assert edit(author, half_approved, plan="").state == "in_review"


def test_a_solve_does_not_end_in_an_approval_that_nobody_gave(half_approved, project):
    require(project, blind_solve=True)
    require(project, approvals_needed=1)
    Solver(member(project, "Sam Solver", "author"), project).follow(CALLS)
    assert now(half_approved).state == "in_review"
