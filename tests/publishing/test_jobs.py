"""Large imports and exports. Here “large” is anything at all."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from authoring.models import Task
from core.accounts.tokens import make_token
from core.jobs import enqueue
from core.jobs.turns import Turns
from core.models import Job, Project
from goldsmith_runtime.engine import sandbox
from programme.blind_solves import services as solving
from publishing.exports import jobs as export_jobs
from publishing.imports import jobs as import_jobs
from publishing.job_files import services as job_files
from publishing.job_files.models import Piece
from tests.authoring.following_values.test_variants import FIND_INCIDENT, HAND_OVER, varied
from tests.programme import programme
from tests.publishing.examples import as_bytes, bring, export, goldsmith_task, said, seed
from tests.publishing.test_pages import EXPORT, downloaded, upload

API = "/api/v1/projects/helpdesk/"
FILES = {"t.json": [goldsmith_task(id="a"), goldsmith_task(id="b", gold=[])], "orchard.json": seed()}
CHOICES = {"layout": "goldsmith", "drafts": True}


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(import_jobs, "LARGE", 0)
    monkeypatch.setattr(export_jobs, "LARGE", 0)


@pytest.fixture
def api(admin):
    return Client(headers={"Authorization": f"Bearer {make_token(actor=admin, name='Script')}"})


def sent(files):
    return {"files": [SimpleUploadedFile(name, as_bytes(content)) for name, content in files.items()]}


def test_the_import_page_shows_progress_and_then_the_result(client, project, author, large, run_jobs):
    client.force_login(author)
    page = upload(client, FILES).url
    assert ("Waiting for a worker" in client.get(page).text, project.tasks.count()) == (True, 0)
    assert f'href="{page}"' in client.get("/p/helpdesk/import/").text
    run_jobs()
    assert client.get(page, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert all(words in client.get(page).text for words in ("2 tasks: 2 new", "with no gold run"))
    assert Piece.objects.count() == 1  # The upload has gone, and the report is left.


def test_a_broken_large_import_is_explained_and_stores_nothing(client, project, author, large, run_jobs):
    client.force_login(author)
    page = upload(client, FILES | {"z.json": "[{]"}).url
    run_jobs()
    assert "z.json, line 1, column 3" in client.get(page).text
    assert not (Task.objects.exists() or project.seeds.exists())


def test_the_api_gives_the_same_answers_through_a_job(api, project, monkeypatch):
    Project.objects.create(slug="other", name=project.name)

    def answers(address):
        arrived = api.post(f"{address}imports/", sent(FILES)).json()
        for line in arrived["tasks"]:
            assert Task.objects.get(pk=line["task"].pop("id")).project.slug in address
        preview = api.post(f"{address}exports/preview/", CHOICES | {"layout": "chat"}, "application/json").json()
        refused = api.post(f"{address}imports/", sent({"z.json": "[{]"}))
        archive = api.post(f"{address}exports/", CHOICES, "application/json").getvalue()
        return arrived, preview, refused.status_code, refused.json(), archive

    at_once = answers(API)
    monkeypatch.setattr(import_jobs, "LARGE", 0)
    monkeypatch.setattr(export_jobs, "LARGE", 0)
    assert answers("/api/v1/projects/other/") == at_once
    assert Job.objects.count() == 4


def test_a_script_can_start_them_without_waiting(api, project, run_jobs):
    job = api.post(f"{API}imports/jobs/", sent(FILES)).json()["id"]
    assert "not finished" in api.get(f"{API}imports/jobs/{job}/").json()["error"]["message"]
    run_jobs()
    assert [line["outcome"] for line in api.get(f"{API}imports/jobs/{job}/").json()["tasks"]] == ["created"] * 2
    job = api.post(f"{API}exports/jobs/", CHOICES, "application/json").json()["id"]
    run_jobs()
    archive = zipfile.ZipFile(io.BytesIO(api.get(f"{API}exports/jobs/{job}/").getvalue()))
    assert len(json.loads(archive.read("unreviewed-tasks.json"))) == 2


def test_a_large_export_lists_its_losses_and_is_kept_for_a_day(client, project, viewer, large, run_jobs):
    bring(project, FILES)
    client.force_login(viewer)
    choices = {"layout": "chat", "drafts": "on"}
    assert "take a while" in client.get(EXPORT + "losses/", choices).text
    page = client.post(EXPORT + "download/", choices).url
    run_jobs()
    assert "Left out" in client.get(page).text
    assert "sources.jsonl" in downloaded(client.post(page)).namelist()
    Piece.objects.update(kept_until=timezone.now() - timedelta(hours=2))
    assert "kept for a day" in client.post(page).text
    job_files.discard_expired()
    assert not Piece.objects.exists()


@pytest.fixture
def to_solve(project, author):
    programme.require(project, blind_solve=True)
    return programme.submitted(author, project, "to-solve")


def test_whoever_downloads_a_task_cannot_solve_it_blind(client, project, to_solve, reviewer):
    client.force_login(reviewer)
    assert solving.waiting_for(reviewer, project).exists()
    client.post(EXPORT + "download/", CHOICES)
    assert not solving.waiting_for(reviewer, project).exists()


def test_an_export_made_earlier_is_withheld_during_a_blind_solve(client, project, to_solve, reviewer, large, run_jobs):
    client.force_login(reviewer)
    page = client.post(EXPORT + "download/", CHOICES).url
    run_jobs()
    solving.start_next(actor=reviewer, project=project)
    assert "solving blind" in client.post(page).text
    assert "solving blind" in client.get(page).text


def test_long_jobs_leave_threads_for_the_short(project, author, reviewer, lead):
    for person in (author, reviewer):
        enqueue(project=project, kind=export_jobs.EXPORT, payload={}, actor=person)
    short = enqueue(project=project, kind="short", payload={}, actor=lead)
    turns, began = Turns("validation", threads=3), []

    def run(job, person):
        began.append(job)
        Job.objects.filter(pk=job).update(state="running")
        if len(began) == 1:  # Another thread wakes while this one is at work.
            turns.serve(short.pk, run)

    turns.serve(short.pk, run)
    assert began == [short.pk - 2, short.pk, short.pk - 1]


def test_a_task_that_runs_out_of_time_is_named_and_the_others_are_written(project, monkeypatch):
    bring(project, {"t.json": [goldsmith_task(id=key) for key in "ab"], "orchard.json": seed()})

    def send(request, case):
        if case.task.id == "a":
            raise sandbox.SandboxError("It took too long.")
        return request.here(case)

    monkeypatch.setattr(sandbox, "send", send)
    bundle = export(project, "chat")
    assert (bundle.statuses, "too long" in said(bundle, "a")) == ({"a": "left_out", "b": "unreviewed"}, True)


def test_the_user_can_name_the_encoding(api, project):
    text = json.dumps(goldsmith_task(request="Dvořák"), ensure_ascii=False).encode("cp1250")
    answer = api.post(f"{API}imports/?encoding=cp1250", sent({"t.json": text})).json()
    assert (project.tasks.get().request, "Dvořák" in answer["file_notes"][0]["note"]) == ("Dvořák", True)


def test_a_stopped_variant_is_left_out(project):
    bring(project, {"t.json": varied(FIND_INCIDENT, HAND_OVER, swaps={"Noor Haddad": "Nobody Known"}).to_json()})
    bundle = export(project, "chat")
    [variant] = bundle.parents
    assert (bundle.statuses[variant], "is stopped" in said(bundle, variant), bundle.total) == ("left_out", True, 1)
    assert export(project, "goldsmith").left_out == 0
