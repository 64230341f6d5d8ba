"""Archived tasks, and projects whose authors see only their own."""

import pytest
from django.core.exceptions import PermissionDenied

from authoring import selectors
from authoring.data.seeds.services import check_latest
from authoring.drafts.archiving import set_archived
from goldsmith_runtime.errors import UserError
from programme.queues import claims
from publishing.imports.importing import import_files
from tests.authoring.desk import Desk
from tests.programme.programme import Visitor, decide, edit, member, now, require, submitted, written
from tests.publishing.examples import given
from worlds.services import find_seed


@pytest.fixture
def bea(project):
    return member(project, "Bea Author", "author")


def pages_naming(title, person, own_task, project):
    pages, seed = Visitor(person, project), find_seed(project, "itsm", "harbourline").seed
    texts = {
        "list": pages.get("tasks").text,
        "similar": Desk(person, own_task).text("task-progress", live="similar"),
        "seed": pages.get("seed", seed.pk).text,
    }
    return [name for name, text in texts.items() if title in text]


def test_a_lead_can_hide_authors_tasks_from_each_other(author, bea, reviewer, viewer, project):
    mine, hers = written(author, project, "mine"), written(bea, project, "hers")
    assert pages_naming(hers.title, author, mine, project) == ["list", "similar", "seed"]
    require(project, authors_see_all=False)
    pages = Visitor(author, project)
    assert pages_naming(hers.title, author, mine, project) == []
    assert Desk(author, hers).get("task-gold").status_code == pages.get("export", task=hers.pk).status_code == 404
    assert pages.post("bulk", action="submit", task=[mine.pk, hers.pk]).status_code == 404
    assert pages.get("export").context["drafts"] == pages.get("charts").context["funnel"].points[0].values[0] == 1
    assert Visitor(reviewer, project).listed() == Visitor(viewer, project).listed() == ["hers", "mine"]


def test_a_hidden_task_cannot_be_replaced_by_an_import_nor_named_by_another_s_seed_check(author, bea, lead, project):
    require(project, authors_see_all=False)
    hers = written(bea, project, "hers")
    files = given({"hers.json": hers.spec.to_json() | {"request": "Mine now"}})
    with pytest.raises(UserError, match="id is taken"):
        import_files(actor=author, project=project, files=files)
    assert now(hers).digest == hers.digest
    job = check_latest(actor=lead, seed=find_seed(project, "itsm", "harbourline").seed)
    statuses = [Visitor(one, project).get("seed-check-progress", job.pk).status_code for one in (lead, author)]
    assert statuses == [200, 404]


def test_an_assigned_task_becomes_visible_to_its_new_author(author, bea, lead, project):
    require(project, authors_see_all=False)
    task = written(bea, project)
    assert Visitor(bea, project).post("bulk", action="assign", task=task.pk, person=author.pk).status_code == 403
    Visitor(lead, project).post("bulk", action="assign", task=task.pk, person=author.pk)
    assert task.title in Visitor(author, project).get("project-home").text


def test_an_archived_task_leaves_lists_queues_exports_and_commands(author, reviewer, project):
    kept, task = written(author, project, "kept"), submitted(author, project)
    Desk(author, task).post("task-archive")
    pages = Visitor(author, project)
    assert (pages.listed(), pages.listed(state="archived")) == (["kept"], ["handover"])
    assert pages_naming(task.title, author, kept, project) == []
    assert claims.claim_next(actor=reviewer, project=project) is None
    assert pages.get("export").context["drafts"] == 1
    assert selectors.tasks_named(project, []) == [kept]
    with pytest.raises(UserError, match="is archived"):
        selectors.tasks_named(project, ["handover"])


def test_an_archived_task_cannot_change_and_comes_back_as_it_was(author, reviewer, project):
    task = submitted(author, project)
    set_archived(author, task, archived=True)
    for change in (
        lambda: edit(author, task, plan="Changed"),
        lambda: decide(reviewer, task),
        lambda: written(author, project, request="Imported over it"),
    ):
        with pytest.raises(UserError, match="archived"):
            change()
    assert "Restore it" in Desk(author, task).text("task-review")
    Desk(author, task).post("task-archive", restore="1")
    assert (now(task).state, now(task).archived_at, now(task).digest) == ("in_review", None, task.digest)


def test_only_its_author_or_a_lead_archives_a_task(author, bea, reviewer, lead, project):
    task = written(author, project)
    for person in (bea, reviewer):
        with pytest.raises(PermissionDenied):
            set_archived(person, task, archived=True)
    set_archived(lead, task, archived=True)
    assert now(task).archived_at
