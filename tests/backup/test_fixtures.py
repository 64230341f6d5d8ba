"""What earlier versions stored. When one of these fails, mend the code or add a migration: never the fixture."""

import json
import tarfile
from typing import get_args

import pytest
from django.test import Client
from django.urls import reverse
from pydantic import BaseModel

from authoring import judging
from authoring.drafts import services as drafts
from authoring.models import State, Task
from authoring.selectors import current_submission, get_task
from core.models import Project, User
from goldsmith.backup.file import VERSION
from goldsmith_runtime.engine.seeds import PackedSeed
from goldsmith_runtime.task_file.spec import TaskSpec
from programme.review.services import report_of
from publishing.formats.reading.files import InputFile
from publishing.hub.tokens import token_of
from publishing.imports.importing import import_files
from publishing.models import Release
from tests.authoring.desk import words_of
from tests.backup.backups import FIXTURES, restore, saved, tables_in
from tests.fixtures.facts import facts
from tests.model_server import in_turn, says
from verification.model_keys import endpoint_of
from verification.models import Model, Trial
from worlds import services as worlds
from worlds.models import Seed

# Each site was made from the one before it, so the latest has all that the others have.
each_fixture = pytest.mark.parametrize("folder", FIXTURES[::-1], ids=lambda folder: folder.name)
PROJECT_PAGES = "tasks project-home charts members standards targets audit seeds worlds trials trials-report releases"
TASK_PAGES = "task-data task-request task-gold task-verifiers task-variants task-trials task-review task-history"


def read(path):
    return json.loads(path.read_bytes())


def task_files(folder):
    contents = map(read, sorted((folder / "tasks").glob("*.json")))
    return [task for content in contents for task in (content if isinstance(content, list) else [content])]


def import_tasks(folder, project):
    paths = sorted((folder / "tasks").iterdir())
    files = [InputFile(path.name, path.stat().st_size, path.read_bytes) for path in paths]
    return import_files(actor=None, project=project, files=files)


def assert_whole(folder):
    """The site is as its own version described it, and whoever was signed in still is."""
    recorded, found = read(folder / "facts.json"), facts()
    assert {name: found[name] for name in recorded} == recorded
    for email, session in read(folder / "secrets.json").get("sessions", {}).items():
        assert Client(HTTP_COOKIE=f"goldsmith_session={session}").get("/api/v1/me/").json()["email"] == email


@pytest.fixture
def finish_jobs(run_jobs, model_server):
    """Runs the job that was under way, and any trials that follow from it, against a stand-in."""

    def finish():
        Model.objects.filter(sealed_key="").update(base_url=model_server(in_turn(says("Done."))).url)
        run_jobs()

    return finish


@pytest.fixture
def later_worlds(monkeypatch):
    """As after an upgrade that brings new versions of the bundled worlds, and seeds with other rows."""
    packed_world = worlds._packed_world
    monkeypatch.setattr(worlds, "_packed_world", lambda name: packed_world(name) + b" ")
    monkeypatch.setattr(worlds, "_packed_seed", lambda world, name: PackedSeed(b"{}", {}))


@each_fixture
@pytest.mark.sampled
def test_a_stored_backup_is_whole_and_in_working_order(folder, here, later_worlds, finish_jobs):
    restored = restore((folder / "site.backup").read_bytes())
    secrets, project = read(folder / "secrets.json"), Project.objects.get(slug="helpdesk")
    assert (restored.altered, restored.unreadable) == ({}, [])
    assert_whole(folder)
    assert endpoint_of(Model.objects.get(name="scripted")).key == secrets["model_key"]
    assert token_of(project) == secrets["hub_token"]

    here.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    client = Client()
    assert client.get("/api/v1/me/", headers={"Authorization": f"Bearer {secrets['api_token']}"}).status_code == 200
    client.post(reverse("account_login"), {"login": secrets["email"], "password": secrets["password"]})
    tasks = {task.key: task for task in project.tasks.all()}
    pages = [reverse(name, args=[project.slug]) for name in PROJECT_PAGES.split()]
    pages += [reverse(name, args=[tasks["every-key"].pk]) for name in TASK_PAGES.split()]
    pages += [reverse("task-review", args=[task.pk]) for task in tasks.values()]
    pages += [reverse("task-trial", args=[tasks[one.task_key].pk, one.pk]) for one in Trial.objects.all()]
    pages += [reverse("seed", args=[project.slug, seed.pk]) for seed in Seed.objects.filter(name="winter")]
    pages += [reverse("world", args=[project.slug, world.name]) for world in project.worlds.all()]
    pages += [release.get_absolute_url() for release in Release.objects.all()]
    assert {page: status for page in pages if (status := client.get(page).status_code) != 200} == {}
    for submission in read(folder / "facts.json").get("submissions", []):
        page = words_of(client.get(reverse("task-review", args=[tasks[submission["of"].split(" | ")[0]].pk])).text)
        for email, _, comment, *_ in (review.split(" | ") for review in submission["reviews"]):
            assert User.objects.get(email=email).name in page and " ".join(comment.split()) in page

    assert {line.outcome for line in import_tasks(folder, project).tasks} == {"unchanged"}
    finish_jobs()
    # It was submitted before there was a warning about an unread reply, so its author is asked to answer that.
    validated = get_task(None, tasks["validating"].pk)
    unanswered = report_of(current_submission(validated)).unanswered
    assert (validated.state, [finding.code for finding in unanswered]) == (State.NEEDS_FIXES, ["reply_unread"])
    assert drafts.duplicate_task(actor=None, task=tasks["approved"]).pk > max(task.pk for task in tasks.values())


@each_fixture
@pytest.mark.sampled
def test_a_stored_home_opens_in_place_and_then_moves_here_and_back(folder, here, empty_site, tmp_path, finish_jobs):
    with tarfile.open(folder / "home.tar.xz") as archive:
        archive.extractall(empty_site.home, filter="data")
    replayed = empty_site.run("replay", "--project", "helpdesk", "--json", DATABASE_URL="")
    assert (replayed.returncode, replayed.stderr) == (0, "")
    assert empty_site.run("backup", tmp_path / "moved", DATABASE_URL="").returncode == 0
    restore((tmp_path / "moved").read_bytes())
    assert_whole(folder)

    finish_jobs()  # Or the next restore would change the time of the one that waits.
    (tmp_path / "back").write_bytes(saved())
    assert empty_site.run("restore", tmp_path / "back", "--replace", DATABASE_URL="").returncode == 0
    assert empty_site.run("backup", tmp_path / "again", DATABASE_URL="").returncode == 0
    sent, arrived = (tables_in((tmp_path / name).read_bytes()) for name in ("back", "again"))
    arrived["core_auditentry"].pop()
    assert {name: arrived[name] for name in sent} == sent


@each_fixture
def test_stored_task_files_and_a_world_archive_come_into_a_new_project(folder, project):
    def unpinned(value):
        if isinstance(value, dict):
            return {key: unpinned(inner) for key, inner in value.items() if not key.endswith("_hash")}
        return list(map(unpinned, value)) if isinstance(value, list) else value

    import_tasks(folder, project)
    written = {task["id"]: unpinned(task) for task in task_files(folder)}
    assert {task.key: unpinned(task.spec.to_json()) for task in project.tasks.all()} == written
    on_the_archive = Task.objects.get(key="bike-repair")
    findings = judging.validate(judging.case_of(project, on_the_archive.spec)).findings
    assert [finding.code for finding in findings] == ["reply_unread"]


def test_the_fixtures_have_this_backup_format_and_every_state():
    assert len(FIXTURES) >= VERSION
    states = {task["state"] for folder in FIXTURES for task in read(folder / "facts.json")["tasks"].values()}
    assert states == set(State.values)


def test_the_task_files_use_every_key_of_the_format():
    def offered(kind):
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            for name, field in kind.model_fields.items():
                yield kind.__name__, name
                yield from offered(field.annotation)
        for inner in get_args(kind):
            yield from offered(inner)

    def used(value):
        if isinstance(value, BaseModel):
            for name in value.model_fields_set:
                yield type(value).__name__, name
                yield from used(getattr(value, name))
        elif isinstance(value, dict | list):
            for inner in value.values() if isinstance(value, dict) else value:
                yield from used(inner)

    def by_family(pairs):  # The keys that all verifiers share need only be on one of them.
        shared = ("id", "name", "description", "category", "world")
        return {("Verifier" if kind.endswith("Verifier") and key in shared else kind, key) for kind, key in pairs}

    tasks = [TaskSpec.model_validate(task) for folder in FIXTURES for task in task_files(folder)]
    assert by_family(offered(TaskSpec)) - by_family(used(tasks)) == set()
