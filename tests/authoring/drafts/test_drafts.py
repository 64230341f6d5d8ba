import json

import pytest

from authoring.drafts import services as drafts
from core.models import AuditEntry
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from tests.authoring.desk import REQUEST, Desk, blank_desk, sound_desk
from tests.authoring.editing import changed
from tests.authoring.importing import import_task


def test_a_new_task_is_pinned_and_starts_with_the_state_and_honesty_verifiers(author, project):
    spec = blank_desk(author, project).spec
    assert [verifier.kind for verifier in spec.verifiers] == ["state", "honesty"]
    assert spec.worlds[0].world_hash and spec.worlds[0].seed_hash and spec.policy_hash
    assert "handover" not in spec.id.lower()


def test_an_edit_from_an_old_page_is_refused_with_what_changed(author, reviewer, project):
    desk = blank_desk(author, project)
    seen = desk.task.version
    Desk(reviewer, desk.task).type(request="Close it instead.")
    response = desk.type(request="Mine", version=seen)
    assert response.status_code == 409
    assert "Ravi Reviewer" in response.text and "Close" in response.text
    assert desk.spec.request == "Close it instead."


def test_two_edits_that_loaded_the_same_version_cannot_both_be_stored(author, project):
    task = blank_desk(author, project).task

    def edit(plan):
        changed(author, task, lambda s: setattr(s, "plan", plan))

    edit("First")
    with pytest.raises(drafts.EditConflict):
        edit("Second")


def test_a_save_sent_again_after_a_lost_answer_is_no_conflict(author, project):
    desk = blank_desk(author, project)
    seen = desk.task.version
    desk.type(plan="Look it up.")
    again = desk.type(plan="Look it up.", version=seen)
    assert again.status_code == 204 and "Task-Version" not in again.headers


def test_typing_shares_one_entry_in_the_history(author, project):
    desk = blank_desk(author, project)
    desk.type(plan="Look")
    desk.type(plan="Look it up")
    desk.type(plan="Look them up")
    latest, before = desk.task.snapshots.all()[:2]
    assert (latest.summary, before.spec.plan) == ("Edited the expert’s plan", "")


@pytest.mark.parametrize("slip", ["", "x", "Another text was pasted over it, and it is longer than the first was."])
def test_undo_brings_back_a_text_that_was_wiped_in_the_same_sitting(author, project, slip):
    desk = blank_desk(author, project)
    desk.type(plan="Find the incident, then check who is on leave.")
    desk.type(plan=slip)
    desk.post("task-undo")
    assert desk.spec.plan == "Find the incident, then check who is on leave."


def test_undo_goes_back_one_edit_at_a_time(author, project):
    desk = sound_desk(author, project)
    lengths = []
    for _ in range(4):
        desk.post("task-undo")
        lengths.append(len(desk.spec.gold))
    assert (lengths, desk.spec.request) == ([2, 1, 0, 0], "")
    assert desk.post("task-undo").text == "There is nothing to undo."


def test_each_undo_names_the_edit_that_it_takes_back(author, project):
    desk = sound_desk(author, project)
    desk.post("task-undo")
    desk.post("task-step", step="s1", action="delete")
    for _ in range(3):
        desk.post("task-undo")
    assert [snapshot.summary for snapshot in desk.task.snapshots.all()[:3]] == [
        "Undid: Recorded the step “Find incident by number”",
        "Undid: Recorded the step “Get user using name”",
        "Undid: Deleted a step",
    ]


def test_history_shows_a_difference_and_restores_a_version(author, project):
    desk = sound_desk(author, project)
    version, digest = desk.task.version, desk.task.digest
    desk.type(request=REQUEST.replace("Noor", "<b>Nora</b>"))
    assert "<del>Noor</del><ins>&lt;b&gt;Nora&lt;/b&gt;</ins>" in desk.text("task-history")
    desk.post("task-restore", version)
    assert desk.task.digest == digest


def test_a_duplicate_has_a_new_id_and_keeps_its_editors(author, reviewer, project):
    desk = sound_desk(author, project)
    copy = drafts.duplicate_task(actor=reviewer, task=desk.task)
    assert copy.key != desk.task.key and copy.spec.gold == desk.spec.gold
    assert set(copy.editors.all()) == {author, reviewer}


def test_importing_again_does_not_undo_later_edits(author, project):
    spec = TaskSpec(id="one", worlds=[TaskWorld(world="itsm", seed="harbourline")], request="Original")
    task, _ = import_task(actor=author, project=project, spec=spec)
    desk = Desk(author, task)
    desk.type(request="Edited")
    assert import_task(actor=author, project=project, spec=spec)[1] == "unchanged"
    assert desk.spec.request == "Edited"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-1], "line 1"),
        (lambda text: text.replace('"request"', '"requets"'), "requets"),
        (lambda text: text.replace('"id": "task_', '"id": "other_'), "keeps its id"),
        (lambda text: "[" * 100_000, "deep"),
    ],
)
def test_bad_json_is_refused_with_its_place_and_changes_nothing(author, project, change, message):
    desk = blank_desk(author, project)
    before = desk.task.digest
    response = desk.post("task-json", content=change(json.dumps(desk.spec.to_json())))
    assert (response.status_code, desk.task.digest) == (422, before)
    assert message in response.text


def test_a_viewer_reads_but_cannot_edit_and_an_outsider_sees_nothing(author, viewer, outsider, project):
    task = sound_desk(author, project).task
    assert "Find incident by number" in Desk(viewer, task).text("task-gold")
    assert Desk(viewer, task).type(request="Mine").status_code == 403
    assert Desk(outsider, task).get("task-gold").status_code == 404


def test_edits_are_audited(author, project):
    task = blank_desk(author, project).task
    entries = AuditEntry.objects.filter(subject=task.key, actor=author)
    assert [entry.action for entry in entries] == ["task.created", "task.edited"]
