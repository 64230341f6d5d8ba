"""A task that is handed in or approved is edited only once that is confirmed, and its people are told."""

from argparse import Namespace
from urllib.parse import urlencode

import pytest

from authoring.models import Notification
from goldsmith.cli import suggest
from goldsmith_runtime.errors import UserError
from tests.access.test_api import Api
from tests.authoring.desk import Desk, words_of
from tests.authoring.editing import changed
from tests.authoring.importing import import_task
from tests.programme.programme import decide, edit, member, now, submit, submitted, written

EDITS = {
    "typing": lambda desk, **more: desk.post("task-request", changed="plan", plan="Mine", **more),
    "reply": lambda desk, **more: desk.post("task-reply", reply="Done.", **more),
    "step": lambda desk, **more: desk.post("task-step", step="s1", action="delete", **more),
    "verifiers": lambda desk, **more: desk.post("task-suggest", **more),
    "restore": lambda desk, **more: desk.post("task-restore", 1, **more),
    "undo": lambda desk, **more: desk.post("task-undo", **more),
    "data": lambda desk, **more: desk.send(
        "task-data-cell", {"table": "incident"}, key="INC_026", column="short_description", value="Mine", **more
    ),
}


@pytest.fixture
def approved(author, reviewer, project):
    task = submit(author, edit(author, written(author, project), plan="Look it up."))
    decide(reviewer, task)
    Notification.objects.all().delete()
    return now(task)


@pytest.fixture
def colleague(project):
    return member(project, "Carla Colleague", "author")


def told():
    return {one.recipient: one.text for one in Notification.objects.all()}


@pytest.mark.parametrize("way", EDITS)
def test_an_edit_of_an_approved_task_waits_for_a_yes(approved, author, reviewer, way):
    desk = Desk(author, approved)
    asked = EDITS[way](desk, withdraw="")
    assert (asked.status_code, desk.task.state, desk.task.version) == (409, "approved", approved.version)
    assert "Ravi Reviewer approved" in words_of(asked.text) and not told()

    assert EDITS[way](desk, withdraw="yes").status_code in (204, 303)
    assert desk.task.state == "draft" and list(told()) == [reviewer]


def test_the_author_and_the_approver_are_told_once_of_a_colleagues_edit(approved, author, reviewer, colleague):
    desk = Desk(colleague, approved)
    desk.type(plan="A word", withdraw="yes")
    assert desk.type(plan="A word more", withdraw="").status_code == 204
    assert set(told()) == {author, reviewer} and Notification.objects.count() == 2
    assert "Carla Colleague edited “Title of handover”, so it is no longer approved" in told()[author]


def test_going_back_to_another_approved_version_is_not_called_a_withdrawal(approved, author, reviewer):
    desk = Desk(author, approved)
    desk.type(plan="Another plan.", withdraw="yes")
    decide(reviewer, submit(author, desk.task))
    Notification.objects.all().delete()
    desk.post("task-restore", approved.version, withdraw="yes")
    assert desk.task.state == "approved" and "back to another version that is approved" in told()[reviewer]


def test_a_task_in_review_is_asked_about_and_one_sent_back_is_not(author, reviewer, project):
    desk = Desk(author, submitted(author, project))
    assert desk.type(plan="Mine", withdraw="").status_code == 409
    decide(reviewer, desk.task, "changes_requested", "Add a plan.")
    assert desk.type(plan="Mine", withdraw="").status_code == 204


def test_an_approval_given_since_the_task_was_loaded_counts(author, reviewer, colleague, project):
    loaded = written(author, project)
    decide(reviewer, submit(author, loaded))
    with pytest.raises(UserError, match="is approved"):
        changed(colleague, loaded, lambda spec: spec.tags.append("a"))


def test_a_colleagues_import_does_not_replace_an_approved_task(approved, author, reviewer, colleague, project):
    other = approved.spec.model_copy(update={"plan": "Another"})
    assert import_task(actor=colleague, project=project, spec=approved.spec)[1] == "unchanged"
    with pytest.raises(UserError, match="is approved"):
        import_task(actor=colleague, project=project, spec=other)
    assert now(approved).state == "approved"
    assert import_task(actor=None, project=project, spec=other)[1] == "updated"
    assert set(told()) == {author, reviewer}


@pytest.mark.parametrize(
    ("who", "answer", "goes_ahead"),
    [
        ("colleague", {}, False),
        ("colleague", {"withdraw": True}, True),
        ("author", {}, True),
        ("author", {"withdraw": False}, False),
        ("lead", {}, True),
    ],
)
@pytest.mark.parametrize("way", ["body", "query"])
def test_a_program_withdraws_a_colleagues_task_only_by_saying_so(
    request, approved, reviewer, who, answer, goes_ahead, way
):
    api, given = Api(request.getfixturevalue(who)), {"version": approved.version, **answer}
    if way == "body":
        response = api.send(f"PATCH tasks/{approved.pk}", spec={"plan": "Mine"}, **given)
    else:
        response = api.send(f"DELETE tasks/{approved.pk}/steps/s1?{urlencode(given)}")
    expected = (200, "draft", True) if goes_ahead else (422, "approved", False)
    assert (response.status_code, now(approved).state, reviewer in told()) == expected


def test_suggestions_for_the_whole_project_leave_an_approved_task_alone(approved, reviewer, project, capsys):
    options = {"project": project.slug, "apply": True, "json": False}
    assert suggest.run(Namespace(tasks=[], **options)) == 0
    assert now(approved).state == "approved" and "Name it to change it" in capsys.readouterr().err
    suggest.run(Namespace(tasks=[approved.key], **options))
    assert now(approved).state == "draft" and reviewer in told()
