"""A full disk, and a database that is away, as pages, the API, commands and jobs meet them."""

import errno
import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psycopg
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError, connection
from django.test import Client
from waitress.buffers import TempfileBasedBuffer

from authoring.models import Submission, Task
from core import blobs
from core.accounts.tokens import make_token
from core.jobs import queueing
from core.jobs.running import run_job
from core.outages import outage_of
from goldsmith.cli import main
from goldsmith.serving.request_bodies import Channel
from programme.review.services import submit
from tests.authoring.desk import Desk
from tests.programme.programme import now, written
from tests.wsgi_server import running

LONG = "word " * 40_000
IMPORTS = "/api/v1/projects/helpdesk/imports/"


@pytest.fixture
def task(transactional_db, author, project, monkeypatch):
    monkeypatch.setattr(queueing, "_send", lambda job_id, queue: None)
    return written(author, project)


@pytest.fixture
def api(author):
    token = make_token(actor=author, name="test")
    return Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})


@contextmanager
def full_database():
    """SQLite may grow no further. PostgreSQL raises its own error at the last write of every change."""
    if connection.vendor == "sqlite":
        fill, empty = ["VACUUM", "PRAGMA max_page_count = 1"], "PRAGMA max_page_count = 1000000000"
    else:
        function = "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'"
        fill = [function, "CREATE TRIGGER no_room BEFORE INSERT ON core_auditentry EXECUTE FUNCTION no_room()"]
        empty = "DROP FUNCTION no_room CASCADE"
    with connection.cursor() as cursor:
        for statement in fill:
            cursor.execute(statement)
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute(empty)


def no_room(*arguments, **keywords):
    raise OSError(errno.ENOSPC, "No space left on device")


def copies(task):
    return json.dumps([task.spec.to_json() | {"id": f"copy-{n}", "plan": LONG * n} for n in range(3)]).encode()


def test_a_save_is_refused_whole_and_goes_through_once_there_is_room(task, author):
    desk = Desk(author, task)
    desk.client.raise_request_exception = False
    desk.text("task-request")  # The first visit stores the bundled seeds.
    with full_database():
        refusal = desk.post("task-request", changed="plan", plan=LONG)
        assert (refusal.status_code, "The disk is full" in refusal.text) == (507, True)
        assert (desk.get("task-request").status_code, desk.task.version) == (200, task.version)
    assert desk.post("task-request", changed="plan", plan=LONG).status_code < 400
    assert desk.spec.plan.strip() == LONG.strip()


def test_an_import_by_the_api_or_a_command_brings_nothing(task, api, tmp_path, capsys):
    (file := tmp_path / "tasks.json").write_bytes(copies(task))
    with full_database():
        refusal = api.post(IMPORTS, {"files": SimpleUploadedFile("tasks.json", copies(task))})
        status = main(["import", "--project", "helpdesk", str(file)])
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (507, "disk_full")
    said = capsys.readouterr().err
    assert (status, said.splitlines()[-1].startswith("goldsmith import: The disk is full")) == (2, True)
    assert Task.objects.count() == 1


def test_an_upload_that_django_cannot_keep_is_refused(task, api, settings, monkeypatch):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    monkeypatch.setattr(TemporaryUploadedFile, "write", no_room)
    assert api.post(IMPORTS, {"files": SimpleUploadedFile("tasks.json", copies(task))}).status_code == 507


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Needs /dev/full.")
def test_a_request_that_the_web_server_cannot_keep_is_still_answered(task, api, monkeypatch):
    monkeypatch.setattr(TempfileBasedBuffer, "newfile", lambda self: Path("/dev/full").open("w+b"))  # noqa: SIM115
    site = get_wsgi_application()

    def application(environ, start_response):
        with closing(connection):
            return site(environ, start_response)

    headers = {"Authorization": api.defaults["HTTP_AUTHORIZATION"], "Content-Type": "application/json"}
    with (
        running(application, threads=1) as server,
        closing(HTTPConnection("127.0.0.1", server.effective_port, timeout=60)) as http,
    ):
        server.channel_class = Channel
        statuses = []
        for plan in (LONG * 10, "Short."):
            change = {"version": task.version, "spec": {"plan": plan}}
            http.request("PATCH", f"/api/v1/tasks/{task.pk}/", json.dumps(change), headers)
            statuses.append((answer := http.getresponse()).status)
            answer.read()
    assert (statuses, now(task).spec.plan) == ([507, 200], "Short.")


def test_a_job_waits_for_room_in_the_cache_and_says_so(task, author, monkeypatch):
    digest = task.spec.worlds[0].seed_hash
    content = blobs.get(digest)
    job = submit(actor=author, task=task, version=task.version).job
    blobs.path(digest).unlink()
    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", no_room)
        assert blobs.get(digest) == content
        with pytest.raises(OSError, match="No space"):
            run_job(job.pk)
    assert "The disk is full. Waiting to try again" in Desk(author, task).text("task-submit")
    run_job(job.pk)
    assert Submission.objects.get().accepted


def test_while_the_database_is_away_every_answer_says_to_try_again(task, author, api):
    desk = Desk(author, task)
    desk.client.raise_request_exception = False

    def away(*arguments):
        raise OperationalError from psycopg.errors.AdminShutdown()

    with connection.execute_wrapper(away):
        answers = [desk.get("task-request"), desk.client.post("/", headers={"HX-Request": "1"}), api.get(IMPORTS)]
    assert [(answer.status_code, answer["Retry-After"]) for answer in answers] == [(503, "5")] * 3
    assert all("The database does not answer" in answer.text for answer in answers)


def test_an_error_that_hides_a_lost_connection_is_told_from_a_bug(task, api, monkeypatch):
    monkeypatch.setattr(Task, "spec", property(lambda task: 1 / 0))
    assert api.get(f"/api/v1/tasks/{task.pk}/").status_code == 500
    monkeypatch.setattr(connection, "errors_occurred", True)
    monkeypatch.setattr(connection, "is_usable", lambda: False)
    assert api.get(f"/api/v1/tasks/{task.pk}/").status_code == 503


@pytest.mark.parametrize(
    "error", [KeyError(), FileNotFoundError(), psycopg.errors.UniqueViolation(), psycopg.errors.ProgramLimitExceeded()]
)
def test_a_bug_is_not_taken_for_an_outage(error):
    assert outage_of(error) is None
