"""An import is stored in short transactions, and yet is seen whole or not at all."""

import gc
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from authoring.drafts import services as drafts
from authoring.history import edits as history
from authoring.models import Notification, Task
from authoring.samples import sample_files
from core.accounts.tokens import make_token
from core.files import scratch
from core.files.limits import MAX_TOTAL_VALUES, BrokenFile
from core.jobs.progress import Progress
from core.models import AuditEntry, Project
from goldsmith_runtime.engine.json_text import count_values
from goldsmith_runtime.errors import UserError
from publishing.formats.detection import MAX_TASKS
from publishing.formats.reading.files import files_at
from publishing.imports import holding_area, staging
from publishing.imports.importing import import_files
from tests.authoring.editing import draft_of
from tests.authoring.importing import import_task
from tests.publishing.examples import bring, edit, export, given, goldsmith_task, seed
from tests.publishing.releases.making import approve


def many(count=5, **fields):
    return {"t.json": [goldsmith_task(id=f"t{number}", **fields) for number in range(count)], "orchard.json": seed()}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(staging, "TASKS_AT_ONCE", 2)


def bring_while(project, files, meanwhile, actor=None):
    """Calls `meanwhile` once, when the first tasks have been written."""
    calls = [meanwhile]

    def report(done, total, note):
        if total and done and calls:
            calls.pop()()

    return import_files(actor=actor, project=project, files=given(files), progress=Progress(report, every_seconds=-1))


def test_nothing_is_seen_and_no_lock_is_held_until_the_end(transactional_db, project, admin, client):
    client.force_login(admin)

    def look():
        assert not connection.in_atomic_block
        held = Task.objects.all()
        assert (len(held), project.tasks.count(), project.seeds.count(), project.audit_entries.count()) == (2, 0, 0, 0)
        assert list(Project.objects.all()) == [project]
        assert client.get(reverse("task-data", args=[held[0].pk])).status_code == 404

    assert len(bring_while(project, many(), look).tasks) == project.tasks.count() == Task.objects.count() == 5
    assert Project.with_holdings.count() == 1


def test_an_import_that_is_stopped_leaves_nothing(project):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bring_while(project, many(), stop)
    assert (Task.objects.count(), project.seeds.count(), Project.with_holdings.count()) == (0, 0, 1)


def test_what_a_killed_import_left_is_cleared_away_and_it_cannot_go_on(project):
    def sweep():
        holding_area.discard_abandoned()
        assert Task.objects.count() == 2
        Project.with_holdings.update(created_at=timezone.now() - holding_area.ABANDONED_AFTER - timedelta(seconds=1))
        holding_area.discard_abandoned()
        assert (Task.objects.count(), Project.with_holdings.get()) == (0, project)

    with pytest.raises(UserError, match="given up"):
        bring_while(project, many(), sweep)
    assert not Task.objects.exists()


def test_two_imports_at_once_give_one_copy(project):
    result = bring_while(project, many(), lambda: bring(project, many()))
    assert {line.outcome for line in result.tasks} == {"unchanged"}
    assert {line.id for line in result.tasks} == set(Task.objects.values_list("pk", flat=True))
    assert AuditEntry.objects.filter(action="task.created").count() == 5


def test_an_edit_made_meanwhile_stays_in_the_history(project):
    bring(project, many())
    bring_while(project, many(title="New"), lambda: edit(project, "t0", lambda spec: setattr(spec, "title", "Typed")))
    task = project.tasks.get(key="t0")
    assert [entry.spec.title for entry in task.snapshots.all()[:2]] == ["New", "Typed"]
    assert history.undo(draft_of(None, task)).title == "Typed"


def test_an_edit_made_meanwhile_to_a_waiting_draft_is_kept(project):
    bring(project, {"t.json": many()["t.json"]})
    files = {"orchard.json": seed()}
    result = bring_while(project, files, lambda: edit(project, "t0", lambda spec: setattr(spec, "title", "Typed")))
    task = project.tasks.get(key="t0")
    assert (task.title, bool(task.spec.worlds[0].seed_hash), len(result.no_longer_waiting)) == ("Typed", True, 5)


def test_replaced_tasks_are_freed_without_the_collector_which_a_worker_seldom_runs(project, author):
    def in_memory():
        return sum(type(one) is Task for one in gc.get_objects())

    import_files(actor=author, project=project, files=given(many()))
    gc.collect()
    gc.disable()
    try:
        before = in_memory()
        import_files(actor=author, project=project, files=given(many(title="New")))
        assert in_memory() == before
    finally:
        gc.enable()


def stored(task):
    """All that is kept about a task, but for ids and times."""

    def rows(related, *own):
        left_out = {"id", "task_id", "project_id", "created_at", "updated_at", "saved_at", "undo_to_id", *own}
        return sorted(str({name: row[name] for name in row.keys() - left_out}) for row in related.values())

    return {
        "task": rows(Task.objects.filter(pk=task.pk)),
        "undo": list(task.snapshots.values_list("version", "undo_to__version")),
        "audit": list(task.project.audit_entries.filter(subject=task.key).values_list("actor", "action", "details")),
        **{name: rows(getattr(task, name)) for name in ("snapshots", "revisions", "labels", "marks", "editors")},
    }


def test_it_stores_what_importing_one_task_stores(project, admin):
    other = Project.objects.create(slug="other", name="Other")
    for place in (project, other):
        bring(place, {"orchard.json": seed()})
    for actor, fields in (
        (None, {}),
        (admin, {"tags": ["a"], "request": "Another.", "gold": []}),
        (admin, {"tags": ["b"]}),
        (None, {"tags": ["b"], "title": "B"}),
    ):
        import_files(actor=actor, project=project, files=given({"t.json": goldsmith_task(**fields)}))
        import_task(actor=actor, project=other, spec=drafts.checked(goldsmith_task(**fields)))
        assert stored(project.tasks.get()) == stored(other.tasks.get())


def test_only_its_author_or_a_lead_replaces_an_approved_task(project, author, reviewer, lead):
    import_files(actor=lead, project=project, files=given(many()))
    approve(reviewer, project.tasks.get(key="t4"))
    with pytest.raises(UserError, match="is approved"):
        import_files(actor=author, project=project, files=given(many(title="New")))
    assert not project.tasks.filter(title="New").exists()
    result = import_files(actor=lead, project=project, files=given(many(title="New")))
    assert "is a draft again" in result.tasks[4].notes[-1]
    assert (
        project.tasks.get(key="t4").state,
        Notification.objects.filter(text__contains="no longer approved").count(),
    ) == ("draft", 1)


def test_replacing_more_approved_tasks_takes_no_more_queries_and_one_notice(project, reviewer, lead, monkeypatch):
    monkeypatch.setattr(staging, "TASKS_AT_ONCE", 100)
    import_files(actor=lead, project=project, files=given(many(24)))
    queries = []
    for count in (12, 24):
        for task in project.tasks.filter(state="draft"):
            approve(reviewer, task)
        with CaptureQueriesContext(connection) as made:
            import_files(actor=lead, project=project, files=given(many(count, title=f"Of {count}")))
        queries.append(sum("authoring_submission" in str(query["sql"]) for query in made))
    assert queries[0] == queries[1]
    assert [(notice.recipient, notice.text.split(" of ", 1)[1]) for notice in Notification.objects.order_by("pk")] == [
        (reviewer, f"each of {count} tasks, so it is no longer approved or handed in.") for count in (12, 24)
    ]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL lets others write during an import.")
def test_the_api_is_read_while_an_import_holds_the_lock(transactional_db, project, author, client):
    headers = {"Authorization": f"Bearer {make_token(actor=author, name='Reading')}"}
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as importer:
        importer.execute("BEGIN IMMEDIATE")
        assert client.get(f"/api/v1/projects/{project.slug}/tasks/", headers=headers).status_code == 200
    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (30_000,)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1250"])
@pytest.mark.parametrize("piece", [997, 1024])
def test_a_file_read_in_pieces_gives_the_same_tasks_and_places(project, tmp_path, monkeypatch, encoding, piece):
    monkeypatch.setattr(scratch, "PIECE", piece)
    request = 'Pan Dvořák žádá o nové číslo, "prosím". ' * 60
    tasks = [goldsmith_task(id=f"t{number}", request=request if number > 3 else "Hello") for number in range(7)]
    text = json.dumps(tasks, indent=1, ensure_ascii=False)
    (file := tmp_path / "t.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    result = import_files(actor=None, project=project, files=files_at([file]))
    assert [line.task.spec.request for line in result.tasks] == [task["request"] for task in tasks]
    file.write_bytes(f"{text[:-2]}, oops]".encode(encoding))
    with pytest.raises(BrokenFile, match=f"line {text.count(chr(10))}, column 5: this is not valid JSON"):
        import_files(actor=None, project=project, files=files_at([file]))


def test_an_export_comes_back_although_its_list_is_larger_than_a_file_may_be(project, monkeypatch):
    bring(project, many(20))
    files = export(project, "goldsmith").files
    monkeypatch.setattr("publishing.formats.reading.files.MAX_FILE_BYTES", len(files["unreviewed-tasks.json"]) - 1)
    monkeypatch.setattr("publishing.formats.reading.json_records.MAX_FILE_VALUES", 300)
    assert len(bring(project, files, named=False).tasks) == 20
    with pytest.raises(BrokenFile, match="larger than"):
        bring(project, {"unreviewed-tasks.json": files["unreviewed-tasks.json"]})


def test_the_most_tasks_of_any_sample_are_within_the_limit_on_values():
    for sample in sample_files("itsm"):
        assert count_values(sample.read_text(), MAX_TOTAL_VALUES) * MAX_TASKS <= MAX_TOTAL_VALUES


def test_one_huge_value_in_an_exported_list_is_refused_before_it_is_parsed(project, monkeypatch):
    bring(project, many())
    files = {**export(project, "goldsmith").files, "unreviewed-tasks.json": [{"tags": [[]] * 100_000}]}
    monkeypatch.setattr("publishing.formats.reading.json_records.MAX_VALUES_IN_HAND", 50_000)
    with pytest.raises(BrokenFile, match="this value holds too many values"):
        bring(project, files, named=False)


@pytest.mark.crash
def test_a_command_that_is_killed_midway_imports_nothing_and_can_be_run_again(new_site, tmp_path):
    for name, content in many(300).items():
        (tmp_path / name).write_text(json.dumps(content))
    script = """
import os, signal, sys
from goldsmith.cli import main
def kill_once_some_are_written(frame, event, _):
    if event == "return" and frame.f_code.co_qualname == "HoldingArea.save":
        os.kill(os.getpid(), signal.SIGKILL)
sys.setprofile(kill_once_some_are_written)
main(["import", sys.argv[1]])
"""
    assert subprocess.run([sys.executable, "-c", script, tmp_path], env=new_site.environment).returncode == -9
    assert "has no tasks" in new_site.run("export", tmp_path / "out", "--format", "goldsmith", "--drafts").stderr
    said = new_site.run("import", tmp_path).stdout
    assert "version 1): new" in said and "300 tasks: 300 new" in said
