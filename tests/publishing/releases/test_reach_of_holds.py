"""Whom a hold covers and whom it leaves alone, once tasks have been freed or published."""

import json

import pytest
from django.urls import reverse

from authoring.appending.services import append_task
from authoring.data.seeds.services import share_as_new_seed
from authoring.data.services import DataDraft
from authoring.drafts import services as drafts
from authoring.held_out.selectors import is_held_out, standing_of
from authoring.held_out.services import hold_out, lift
from authoring.models import Task
from core.jobs.running import run_job
from core.models import AuditEntry, Project
from goldsmith_runtime.errors import UserError
from programme.task_list.bulk_actions import act_on_many
from publishing.exports import jobs as export_jobs
from publishing.exports import trial_dataset as trials
from publishing.imports.importing import import_files
from tests.authoring.editing import draft_of
from tests.programme.programme import WORLD, Visitor, edit, now, written
from tests.publishing.examples import bring, export, given
from tests.publishing.releases.making import approve, distinct, files_of, holding, released, with_description
from tests.publishing.releases.test_held_out import HUSH, OTHER_GOLD, in_zip, public_in

pytestmark = pytest.mark.usefixtures("unread")
TEXT = "The vault code is under the third desk"


def held():
    """A list and a task's own page ask from opposite ends, and must agree."""
    keys = set(Task.objects.filter(is_held_out()).values_list("key", flat=True))
    assert keys == {task.key for task in Task.objects.all() if standing_of(task).hold}
    return keys


@pytest.fixture
def copy_of(author):
    return lambda task, **fields: edit(author, drafts.duplicate_task(actor=author, task=now(task)), **fields)


@pytest.fixture
def hidden(add, lead):
    hold_out(actor=lead, task=(task := add("hidden", request=HUSH)))
    return task


def test_freeing_a_template_leaves_its_copy_held_out_and_holdable(add, copy_of, project, author, lead):
    copy = copy_of(template := add("open"), request=HUSH)
    hold_out(actor=lead, task=copy)
    client = Visitor(lead, project).client
    assert "Freeing this task may give that one away" in client.get(reverse("task-export", args=[template.pk])).text
    assert lift(actor=lead, task=template, reason="Unrelated") and held() == {copy.key}
    entry = AuditEntry.objects.get(action="task.hold_lifted")
    assert (entry.subject, entry.details) == ("open", {"reason": "Unrelated", "held_by": copy.key})
    files_of(released(project))
    assert lift(actor=lead, task=copy, reason="A slip") and held() == set()
    assert hold_out(actor=lead, task=copy) and held() == {copy.key}


@pytest.mark.parametrize("way", ["its own hold", "a copy's hold", "pasting", "appending"])
def test_a_freed_task_is_covered_again(hidden, copy_of, author, lead, way):
    freed = copy_of(hidden, request="Another thing.", gold=OTHER_GOLD)
    lift(actor=lead, task=freed, reason="Unrelated")
    freed = edit(author, freed, request="Another thing, reworded.")
    assert held() == {"hidden"}
    if way == "pasting":
        edit(author, freed, request=HUSH)
    elif way == "appending":
        append_task(draft_of(author, freed), hidden.pk)
    else:
        hold_out(actor=lead, task=freed if way == "its own hold" else copy_of(hidden, request="A third thing."))
    assert freed.key in held()


def test_a_double_click_ends_its_own_hold_and_does_not_free_it_too(hidden, copy_of, project, lead):
    hold_out(actor=lead, task=(copy := copy_of(hidden, request="Reworded.")))
    client = Visitor(lead, project).client
    for _ in range(2):
        client.post(reverse("task-lift-hold", args=[copy.pk]), {"reason": "Retired", "holder": copy.pk})
    assert standing_of(copy).hold.task == hidden


def test_a_rewritten_copy_of_a_published_task_is_held_out_alone(add, copy_of, project, author, reviewer, lead):
    template = approve(reviewer, edit(author, add("open"), request="Reworded before it was published."))
    files_of(first := released(project))
    same, rewritten = copy_of(template), approve(reviewer, copy_of(template, request=HUSH, tags=["secret"]))
    with pytest.raises(UserError, match="has the same request as a task that was published"):
        hold_out(actor=lead, task=same)
    assert public_in(released(project, "2.0", hold_out_tag="secret")) == ["open"]
    assert held() - {same.key} == {rewritten.key} and files_of(first)


@pytest.mark.parametrize("where", ["a copy", "another project"])
def test_taking_a_published_request_does_not_hold_out_its_task(hidden, add, copy_of, project, where):
    published = add("open")
    files_of(first := released(project))
    if where == "a copy":
        bridge = copy_of(hidden)
    else:
        bridge = written(None, Project.objects.create(slug="other", name="Other"), "theirs", request="Our own.")
        hold_out(actor=None, task=bridge)
    edit(None, bridge, request=published.request, gold=OTHER_GOLD)
    assert public_in(released(project, "2.0")) == ["open"]
    assert held() == {"hidden", bridge.key} and files_of(first)


def test_a_published_task_that_is_given_held_out_content_is_covered(hidden, add, project, author):
    published = add("open")
    files_of(first := released(project))
    edit(author, published, request=HUSH)
    assert held() == {"hidden", "open"} and holding(files_of(first), "and hush") == []


@pytest.mark.parametrize("source", ["the holder", "a copy"])
def test_a_draft_with_a_pasted_request_stays(hidden, add, copy_of, project, author, try_on, source):
    request = HUSH if source == "the holder" else copy_of(hidden, request="Reworded, and hush.").request
    for task in (add("open"), edit(author, distinct(author, project, "draft"), request=request)):
        try_on(task, f"model-{task.pk}")
    assert holding(in_zip(trials.download(actor=author, project=project)), "and hush") == []
    assert holding(export(project, "goldsmith").files, "and hush") == []


def test_only_a_lead_holds_out_unchanged_tasks_by_an_import(add, project, author, lead):
    add("open")
    files = dict(export(project, "goldsmith").files)
    files["goldsmith-export.json"] = json.dumps(
        json.loads(files["goldsmith-export.json"]) | {"held_out": ["open"]}
    ).encode()
    for person, keys in ((author, set()), (lead, {"open"})):
        import_files(actor=person, project=project, files=given(files, False))
        assert held() == keys


def test_the_changes_of_a_held_out_copy_are_guarded(hidden, add, copy_of, project):
    copy_of(hidden, request="Reworded.", worlds=with_description(TEXT))
    add("open"), add("telling", worlds=with_description(TEXT))
    assert holding(export(project, "goldsmith").files, TEXT) == []


def test_but_not_those_of_a_free_task_that_was_appended_to_it(hidden, add, copy_of, project, author):
    part, whole = add("part", gold=OTHER_GOLD, worlds=with_description(TEXT)), copy_of(hidden)
    append_task(draft_of(author, whole), part.pk)
    assert holding(export(project, "goldsmith").files, TEXT)


def test_an_earlier_export_whose_seed_is_now_held_out_is_not_handed_over(add, project, author, lead):
    def exported():
        job = export_jobs.start(actor=author, project=project, tasks=project.tasks.all(), layout="chat", drafts=False)
        run_job(job.pk)
        job.refresh_from_db()
        return job

    source = distinct(author, project, "source", worlds=with_description(TEXT, "INC_026"))
    share_as_new_seed(draft=DataDraft(author, source, source.version, "itsm"), name="shared")
    add("open"), add("heir", worlds=[{**WORLD, "seed": "shared"}])
    earlier = exported()
    hold_out(actor=lead, task=source)
    with pytest.raises(UserError, match="held out since it was made"):
        export_jobs.download(earlier)
    assert export_jobs.download(exported()).status_code == 200


def test_what_was_published_is_no_secret(add, project, author, lead):
    source = distinct(author, project, "source", worlds=with_description("Moved to the second floor", "INC_026"))
    share_as_new_seed(draft=DataDraft(author, source, source.version, "itsm"), name="shared")
    add("open", worlds=with_description(TEXT)), add("heir", worlds=[{**WORLD, "seed": "shared"}])
    files_of(released(project))
    for task in (source, distinct(author, project, "draft", worlds=with_description(TEXT))):
        hold_out(actor=lead, task=task)
    assert holding(files_of(released(project, "2.0")), TEXT)


def test_the_command_lists_an_archived_task(hidden, project, lead, command):
    act_on_many(actor=lead, project=project, tasks=[now(hidden)], action="archive")
    assert now(hidden).archived_at and command("hold-out") == (0, "hidden: held out\n")


@pytest.mark.parametrize("edited", ["a copy", "a variant"])
def test_a_request_given_after_the_hold_is_covered_at_once(add, project, author, lead, copy_of, edited):
    source, _ = add("source", request="Tell Noor."), add("same", request="Tell Aisha.")
    hold_out(actor=lead, task=source)
    release = released(project)
    if edited == "a copy":
        copy_of(source, request="Tell Aisha.")
    else:
        edit(author, now(source), parameters={"who": "Noor"}, variants=[{"name": "V", "values": {"who": "Aisha"}}])
    assert "same" in held()
    with pytest.raises(UserError, match="held out: same"):
        files_of(release)


def test_a_rewritten_copy_that_comes_back_as_a_file_stays_covered(hidden, copy_of, project, author):
    copy = copy_of(hidden, request="New words.")
    bring(project, {"t.json": copy.spec.to_json() | {"id": "back"}})
    edit(author, now(copy), request="Newer words.")
    assert "back" in held()


def test_so_does_a_request_that_an_import_gives_to_a_held_out_task(hidden, add, project):
    add("same", request="Tell Aisha.")
    variants = {"parameters": {"who": "Noor"}, "variants": [{"name": "V", "values": {"who": "Aisha"}}]}
    bring(project, {"t.json": now(hidden).spec.to_json() | {"request": "Tell Noor.", **variants}})
    assert held() == {"hidden", "same"}


def test_a_request_that_is_typed_through_a_held_out_one_is_not_caught(hidden, project, author):
    task = distinct(author, project, "typed")
    for request in (hidden.request, f"{hidden.request} And then something else."):
        edit(author, now(task), request=request)
    assert held() == {"hidden"}


def test_another_projects_export_brings_a_hold_up_to_date(hidden, project, author, monkeypatch):
    with monkeypatch.context() as patch:  # as on a site from before holds lasted
        patch.setattr("authoring.secrecy.kinship.follow_edit", lambda task: None)
        edit(author, drafts.duplicate_task(actor=author, task=now(hidden)), request="New words.")
    other = Project.objects.create(slug="other", name="Other")
    written(None, other, id="open", request="Other words."), written(None, other, id="same", request="New words.")
    assert export(other, "goldsmith").kept_back == ["same"]
