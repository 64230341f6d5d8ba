"""A push to a Hub that has stopped answering."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from core.jobs.running import run_job
from core.models import AuditEntry
from core.operations.retrying import retry
from goldsmith_runtime.errors import UserError
from publishing.hub import client, sending
from publishing.imports.importing import import_dataset
from publishing.models import Push
from publishing.releases import pushing
from tests.programme.programme import Visitor
from tests.publishing.releases.making import NAME, files_of, on_hub, pushed


@pytest.fixture
def stall(hub):
    """Has the Hub keep a request waiting until the test ends. Returns an event that is set when one does."""
    reached, ended = threading.Event(), threading.Event()

    def stall(route, then=reached.set):
        def wait():
            del hub.before[route]
            then()
            ended.wait()

        hub.before[route] = wait
        return reached

    yield stall
    ended.set()


def test_a_push_has_a_time_limit_and_goes_on_afterwards(release, hub, stall, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(sending, "monotonic", lambda: now[0])
    stall("tag", then=lambda: now.insert(0, sending.SECONDS))
    assert "stopped after 60 minutes" in pushed(release).error
    assert pushed(release).error == "" and len(hub.repos[NAME].commits) == 2


def test_a_request_that_gets_no_answer_is_given_up(project, hub, stall, monkeypatch):
    monkeypatch.setattr(client, "SILENT_SECONDS", 1.0)
    hub.add(NAME)
    stall("info")
    with pytest.raises(UserError, match="did not answer in time"):
        import_dataset(actor=None, project=project, dataset=NAME)


@pytest.mark.django_db(transaction=True)
def test_a_lead_cancels_a_push_in_the_middle_of_a_file(release, project, lead, admin, hub, stall):
    def work():
        run_job(job.pk)
        connection.close()

    reached, page = stall("upload"), Visitor(lead, project)
    job = pushing.push(actor=lead, release=release, dataset=NAME, send=False).job
    with ThreadPoolExecutor() as pool:
        worker = pool.submit(work)
        assert reached.wait(60) and "Cancel the push" in page.get("release", release.pk).text
        assert "was cancelled" in page.post("release-push-cancel", release.pk, job=job.pk).text
        worker.result(60)
    assert "already ended" in page.post("release-push-cancel", release.pk, job=job.pk).text
    assert on_hub(hub) == {} and AuditEntry.objects.filter(action__startswith="release.push").count() == 1
    with pytest.raises(UserError, match="cancelled"):
        retry(actor=admin, job=job)
    assert pushed(release, send=False).error == "" and on_hub(hub) == files_of(release)


def test_a_push_that_waits_for_a_worker_is_cancelled_by_the_command(release, hub, command):
    job = pushing.push(actor=None, release=release, dataset=NAME).job
    assert "being pushed" in command("release", "delete", "1.0")[1]
    assert command("release", "cancel", "1.0")[0] == 0
    run_job(job.pk)
    assert hub.requests == [] and command("release", "cancel", "1.0")[0] == 2


def test_ctrl_c_cancels_the_push_so_that_no_worker_takes_it_up(release, hub, stall, command, monkeypatch):
    def interrupted():
        if reached.is_set():
            raise KeyboardInterrupt
        return 0

    reached = stall("upload")
    monkeypatch.setattr(sending, "monotonic", interrupted)
    assert command("release", "push", "1.0", "--dataset", NAME)[0] == 130
    assert Push.objects.get().job.state == "failed" and on_hub(hub) == {}
