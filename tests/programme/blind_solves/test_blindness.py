"""A solver cannot reach the gold by another way, and whoever has seen it is not offered the task."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from authoring.appending.services import append_task
from authoring.drafts import services as drafts
from authoring.models import Mark, Solve
from authoring.notifications import notifications_of, notify
from core.models import Membership, Project
from programme.blind_solves.services import waiting_for
from programme.comments import add_comment
from publishing.releases.services import create_release
from tests.access.test_api import PROJECT, Api
from tests.authoring.data.helpers import DataDesk
from tests.authoring.desk import REQUEST, Desk
from tests.authoring.editing import draft_of
from tests.model_server import plays
from tests.programme.programme import CALLS, Visitor, decide, edit, member, now, require, submit, submitted, written
from tests.programme.solver import Solver
from verification.trials.order import Order
from verification.trials.services import start

REWORDED = "Could you give incident INC-000026 to Noor Haddad?"
OTHER = {
    "request": "Please hand incident INC-000027 to Noor Haddad.",
    "gold": [
        {"name": "find_incident_by_number", "arguments": {"number": "INC-000027"}},
        CALLS[1],
        {"name": "update_incident", "arguments": {"incident_id": "INC_027", "assigned_to": "USER_003"}},
    ],
}


@pytest.fixture
def sam(project):
    return member(project, "Sam Solver", "lead")


def copied(author, task):
    return drafts.duplicate_task(actor=author, task=now(task))


def reworded_copy(author, task):
    return edit(author, copied(author, task), request=REWORDED)


def copy_of_a_copy(author, task):
    return edit(author, copied(author, reworded_copy(author, task)), request=f"{REWORDED} Thanks.")


def appended(author, task):
    whole = written(author, task.project, "whole", **OTHER)
    return append_task(draft_of(author, whole), task.pk)


def imported(author, task):
    return written(author, task.project, "another-id", request=f" {REQUEST.upper()}")


def imported_and_reworded(author, task):
    return edit(author, imported(author, task), request=REWORDED)


def pasted(author, task):
    blank = drafts.create_task(actor=author, project=task.project, title="Pasted", world="itsm", seed="harbourline")
    return edit(author, blank, **task.spec.to_json() | {"id": blank.key, "title": "Pasted"})


WAYS = [copied, reworded_copy, copy_of_a_copy, appended, imported, imported_and_reworded, pasted]


def offered(person, project):
    return [submission.revision.task for submission in waiting_for(person, project)]


@pytest.mark.parametrize("made_first", [False, True])
@pytest.mark.parametrize("way", WAYS)
def test_a_task_with_the_same_gold_is_hidden_from_the_solver(author, sam, project, way, made_first):
    require(project, blind_solve=True)
    task, unrelated = submitted(author, project), written(author, project, "unrelated", **OTHER)
    other = way(author, task) if made_first else None
    solver = Solver(sam, project)
    other = other or way(author, task)
    notify(actor=None, project=project, people=[sam], task=other, text="It gives the answer away.")
    assert Desk(sam, other).get("task-gold").status_code == 404
    assert Api(sam).send(f"GET tasks/{other.pk}/history").status_code == 404
    assert solver.listed() == [unrelated.key]
    assert other.key not in [line["entry"]["subject"] for line in Api(sam)(f"GET {PROJECT}/audit")["results"]]
    assert not notifications_of(sam).filter(task=other)
    solver.follow(CALLS)
    assert Desk(sam, other).get("task-gold").status_code == 200


def test_the_original_is_hidden_from_the_solver_of_its_copy(author, sam, project):
    require(project, blind_solve=True)
    original = written(author, project)
    sibling = copied(author, original)
    submit(author, reworded_copy(author, original))
    Solver(sam, project)
    assert [Desk(sam, task).get("task-gold").status_code for task in (original, sibling)] == [404, 404]


def test_a_variant_that_came_back_as_a_task_is_hidden_too(author, sam, project):
    require(project, blind_solve=True)
    variants = [{"name": "Next", "values": {"number": "INC-000027"}}]
    gold = [*CALLS[:2], CALLS[2] | {"sources": {"incident_id": {"step": "s1", "path": ["incident_id"]}}}]
    task = submitted(author, project, gold=gold, parameters={"number": "INC-000026"}, variants=variants)
    Solver(sam, project)
    twin = written(author, project, "variant", **OTHER | {"request": task.request.replace("000026", "000027")})
    assert Desk(sam, twin).get("task-gold").status_code == 404


def test_the_same_task_in_another_project_is_hidden_too(author, sam, project):
    require(project, blind_solve=True)
    elsewhere = Project.objects.create(slug="other", name="Other")
    Membership.objects.create(project=elsewhere, user=sam, role="viewer")
    twin = written(None, elsewhere)
    submitted(author, project)
    Solver(sam, project)
    assert Desk(sam, twin).get("task-gold").status_code == 404


@pytest.mark.parametrize("way", [copied, reworded_copy, copy_of_a_copy, imported, imported_and_reworded, pasted])
def test_the_reviewer_of_a_task_is_not_offered_its_like(author, reviewer, sam, project, way):
    task = submitted(author, project)
    decide(reviewer, task)
    require(project, blind_solve=True)
    other = submit(author, way(author, task))
    assert (offered(reviewer, project), offered(sam, project)) == ([], [other])


@pytest.mark.parametrize("way", WAYS)
def test_the_reader_of_its_like_is_not_offered_the_task(author, reviewer, sam, project, way):
    require(project, blind_solve=True)
    task = submitted(author, project)
    Desk(reviewer, way(author, task)).get("task-gold")
    assert (offered(reviewer, project), offered(sam, project)) == ([], [task])


def test_the_parts_of_a_joined_task_stay_unrelated(author, sam, project):
    require(project, blind_solve=True)
    first, second = submitted(author, project), written(author, project, "second", **OTHER)
    whole = copied(author, second)
    append_task(draft_of(author, whole), first.pk)
    Desk(sam, second).get("task-gold")
    assert offered(sam, project) == [first]


def test_the_solver_of_a_task_is_not_offered_its_copy(author, sam, project):
    require(project, blind_solve=True)
    task = submitted(author, project)
    Solver(sam, project).follow(CALLS)
    submit(author, copied(author, task))
    assert offered(sam, project) == []


def test_a_reader_from_before_solves_were_required_is_not_offered_it(author, sam, project):
    task = written(author, project)
    Desk(sam, task).get("task-gold")
    require(project, blind_solve=True)
    assert submit(author, task).state == "awaiting_solve" and offered(sam, project) == []


def test_whoever_read_in_the_audit_log_what_a_comment_is_on_is_not_offered_the_task(author, sam, project):
    require(project, blind_solve=True)
    task = submit(author, written(author, project))
    add_comment(actor=author, task=task, anchor="step/s1", text="Why?")
    assert offered(sam, project) == [task]
    Visitor(sam, project).get("audit", action="comment.added")
    assert offered(sam, project) == []


@pytest.mark.parametrize(
    "look",
    [
        lambda sam, project: Visitor(sam, project).post("export-download", layout="goldsmith", drafts="on"),
        lambda sam, project: Api(sam).send(f"POST {PROJECT}/exports", layout="goldsmith", drafts=True),
        lambda sam, project: Visitor(sam, project).get("audit"),
        lambda sam, project: b"".join(Visitor(sam, project).get("audit", download="1").streaming_content),
        lambda sam, project: Api(sam)(f"GET {PROJECT}/audit"),
    ],
    ids=["export", "export-api", "audit", "audit-csv", "audit-api"],
)
def test_whoever_saw_the_gold_outside_its_pages_is_not_offered_it(author, sam, project, look, run_jobs):
    require(project, blind_solve=True)
    task = written(author, project, gold=CALLS[:2])
    Desk(author, task).record(CALLS[2]["name"], CALLS[2]["arguments"])
    submit(author, task)
    Visitor(sam, project).get("export-losses", layout="goldsmith", drafts="on")
    assert offered(sam, project) == [task]
    look(sam, project)
    run_jobs()
    assert offered(sam, project) == []


def test_whoever_was_told_how_a_new_seed_would_break_it_is_not_offered_it(author, sam, project, run_jobs):
    require(project, blind_solve=True)
    task, desk = submitted(author, project), DataDesk(sam, written(sam, project, "other", **OTHER))
    desk.set("users", "USER_003", "last_name", "Weiss")
    assert offered(sam, project) == [task]
    desk.send("task-seed-check")
    run_jobs()
    assert offered(sam, project) == []


def test_whoever_downloaded_its_trials_is_not_offered_it(author, sam, project, model_server, run_jobs):
    require(project, blind_solve=True)
    task, untried = submitted(author, project), submitted(author, project, "untried", **OTHER)
    start(actor=author, project=project, order=Order([task.spec], [model_server(plays(task.spec)).add_model()]))
    run_jobs()
    assert Api(sam).send(f"POST {PROJECT}/trials/export").status_code == 200
    assert offered(sam, project) == [untried]


def test_a_release_neither_gives_the_gold_away_nor_silently_lacks_a_task(
    author, reviewer, lead, sam, project, run_jobs, unread
):
    task = submitted(author, project)
    decide(reviewer, task)
    decide(reviewer, submitted(author, project, "unrelated", **OTHER))
    release = create_release(actor=lead, project=project, version="1", licence="mit")
    run_jobs()
    require(project, blind_solve=True)
    submit(author, reworded_copy(author, task))
    assert Visitor(lead, project).post("release-download", release.pk).status_code == 200
    assert offered(lead, project) == []
    solver = Solver(sam, project)
    assert solver.post("release-download", release.pk).status_code == 404
    refusal = Api(sam).send(f"POST {PROJECT}/releases", version="2", licence="mit")
    assert refusal.status_code == 422 and "blind solve" in refusal.text


def test_someone_who_gave_a_solve_up_is_not_offered_its_copy(author, sam, project):
    require(project, blind_solve=True)
    task, solver = submitted(author, project), Solver(sam, project)
    solver.client.post(reverse("solve-give-up", args=[solver.pk]))
    submit(author, copied(author, task))
    assert not Solve.objects.exists() and offered(sam, project) == []


def upgrade(step):
    migration = import_module("authoring.migrations.0006_marks_of_stored_tasks")
    getattr(migration, step)(apps, SimpleNamespace(connection=connection))


@pytest.mark.parametrize("way", [copied, reworded_copy, copy_of_a_copy, appended, imported])
def test_tasks_from_before_the_upgrade_are_related_too(author, reviewer, sam, project, way):
    require(project, blind_solve=True)
    task = submitted(author, project)
    Desk(reviewer, way(author, task)).get("task-gold")
    Mark.objects.all().delete()
    upgrade("mark_tasks")
    assert (offered(reviewer, project), offered(sam, project)) == ([], [task])


def test_the_upgrade_ends_a_solve_that_its_solver_could_neither_finish_nor_give_up(author, lead, sam, project):
    require(project, blind_solve=True)
    task, _ = submitted(author, project), submitted(author, project, "other", **OTHER)
    Solver(sam, project), Solver(lead, project)
    Membership.objects.filter(user=sam).update(role="viewer")
    upgrade("end_stranded_solves")
    assert Solve.objects.get().solver == lead and task.readers.contains(sam)
