"""Undo takes back one's own edit, and an edit that was taken back bars nobody from reviewing."""

import pytest

from authoring.drafts import services as drafts
from authoring.models import Notification
from goldsmith_runtime.errors import UserError
from tests.authoring.desk import Desk
from tests.programme.programme import decide, edit, now, submit, submitted, written


def test_undo_does_not_take_back_another_persons_edit(author, reviewer, project):
    task = submit(author, edit(author, written(author, project), plan="Look it up."))
    assert f"The last edit is {author.name}’s" in Desk(reviewer, task).refusal("task-undo")
    decide(reviewer, task)
    assert now(task).state == "approved"


def test_only_the_sections_for_editing_have_the_undo_key(author, reviewer, project):
    desk = Desk(reviewer, submitted(author, project))
    sections = ["data", "request", "gold", "verifiers", "submit", "review", "export", "history", "trials"]
    assert [name for name in sections if 'data-shortcut="ctrl+z"' in desk.text(f"task-{name}")] == sections[:4]


@pytest.mark.parametrize("way", ["undo", "typing", "restore"])
@pytest.mark.parametrize("has_author", [True, False])
def test_a_reviewer_whose_edit_was_taken_back_can_review(author, reviewer, project, way, has_author):
    task = submit(author, written(author if has_author else None, project))
    desk = Desk(reviewer, task)
    desk.type(plan="Oops")
    desk.type(plan="Oops!")
    if way == "undo":
        desk.post("task-undo")
    elif way == "typing":
        desk.type(plan="")
    else:
        Desk(author, task).post("task-restore", task.version)
    decide(reviewer, task)
    assert (now(task).state, now(task).author) == ("approved", task.author)
    assert reviewer in task.readers.all(), "They have seen the gold, so they cannot solve it blind."


def test_a_reviewer_is_barred_again_when_their_edit_comes_back(author, reviewer, project):
    task = written(author, project)
    theirs = edit(reviewer, task, plan="The reviewer’s plan").version
    Desk(reviewer, task).post("task-undo")
    Desk(author, task).post("task-restore", theirs)
    with pytest.raises(UserError, match="You worked on this task"):
        decide(reviewer, submit(author, task))


def test_an_undo_in_a_copy_does_not_free_the_originals_writer(author, reviewer, project):
    copy = drafts.duplicate_task(actor=author, task=written(reviewer, project))
    edit(reviewer, copy, plan="Oops")
    Desk(reviewer, copy).post("task-undo")
    with pytest.raises(UserError, match="You worked on this task"):
        decide(reviewer, submit(author, copy))


def test_restoring_tells_those_whose_edits_it_takes_out(author, lead, project):
    task = edit(author, written(lead, project), plan="Look it up.")
    Desk(lead, task).post("task-restore", 1)
    [notice] = Notification.objects.all()
    assert notice.recipient == author and "restored version 1" in notice.text
