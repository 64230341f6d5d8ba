import errno
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from authoring.data.seeds.services import check_latest
from authoring.data.versions import services as moving
from authoring.notifications import notify
from core.jobs import enqueue, running
from core.models import AuditEntry, Job
from core.operations import retrying
from goldsmith_runtime.errors import UserError
from programme.review import services as review
from publishing.releases import pushing
from publishing.releases import services as releases
from tests.model_server import plays, says
from tests.programme import programme
from tests.publishing.releases.making import approved, released
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import sorting_of
from verification.trials import services as batches
from verification.trials.order import Order
from worlds.services import find_seed

pytestmark = pytest.mark.usefixtures("hub")


def failed(job):
    """As it would be after a fault, with its `on_failure` run."""
    running.fail(running.claim(job.pk), "The <b>worker</b> broke.")
    return Job.objects.get(pk=job.pk)


def submission_job(author, task):
    return review.submit(actor=author, task=programme.now(task), version=programme.now(task).version).job


def run_until(kind):
    while (job := Job.objects.filter(state="queued").order_by("pk").first()).kind != kind:
        running.run_job(job.pk)
    return job


@pytest.fixture
def press_retry(client, admin):
    """Twice, on the page, as a double click does."""
    client.force_login(admin)

    def press(job):
        page = client.get("/jobs").text
        assert f"Retry job {job.pk}" in page and "The &lt;b&gt;worker&lt;/b&gt; broke." in page
        assert "is queued again" in client.post(f"/jobs/{job.pk}/retry", follow=True).text
        assert "already been retried" in client.post(f"/jobs/{job.pk}/retry", follow=True).text
        assert AuditEntry.objects.filter(action="job.retried", actor=admin, subject=job.pk).count() == 1

    return press


@pytest.fixture
def finish(run_jobs):
    def finish():
        run_jobs()
        assert set(Job.objects.values_list("state", "error")) == {("done", "")}

    return finish


def assert_overtaken(admin, job, reason):
    assert reason in retrying.describe(job).obstacle
    with pytest.raises(UserError, match=reason):
        retrying.retry(actor=admin, job=job)
    assert Job.objects.get(pk=job.pk).state == "failed"


def test_every_kind_of_job_says_how_it_is_retried():
    running.find_handlers()
    retrying.kind_of(Job())
    own = {name for name, kind in running._kinds.items() if not kind.run.__module__.startswith("tests.")}
    assert own == set(retrying.KINDS)


def test_a_validation(author, project, press_retry, finish):
    task = programme.written(author, project)
    job = failed(submission_job(author, task))
    assert programme.now(task).state == "draft"
    press_retry(job)
    assert programme.now(task).state == "validating"
    finish()
    assert programme.now(task).state == "in_review"


def test_not_a_validation_of_a_task_that_has_moved_on(author, admin, project):
    task = programme.written(author, project)
    first, second = failed(submission_job(author, task)), failed(submission_job(author, task))
    assert_overtaken(admin, first, "submitted again")
    programme.edit(author, task, title="Another")
    assert_overtaken(admin, second, "edited")


@pytest.fixture
def batch(author, project, model_server):
    spec = programme.written(author, project).spec
    return batches.start(actor=author, project=project, order=Order([spec], [model_server(plays(spec)).add_model()]))


def test_a_trial(batch, press_retry, finish):
    job = failed(batch.trials.get().job)
    assert batch.trials.get().outcome == "invalid"
    press_retry(job)
    batch.refresh_from_db()
    assert batch.finished_at is None
    finish()
    batch.refresh_from_db()
    assert batch.finished_at and batch.trials.get().outcome == "pass"


def test_not_a_trial_that_its_author_has_retried(batch, author, admin, project):
    job = failed(batch.trials.get().job)
    batches.retry(actor=author, project=project, trials=batch.trials.all())
    assert_overtaken(admin, job, "retried")


def test_a_sorting_which_goes_on_to_try_the_plan(author, lead, project, model_server, press_retry, finish):
    task = programme.written(author, project, plan="Find it, then hand it over.")
    server = model_server(lambda asked: plays(task.spec)(asked) if task.spec.plan in asked.text else says("No."))
    filtering.set_rule(actor=lead, project=project, models=[server.add_model()], k=1, hard_below=20, easy_above=80)
    submission_job(author, task)
    job = failed(run_until(filtering.SORT))
    assert sorting_of(project, task.spec).sort == "unsorted"
    press_retry(job)
    finish()
    assert sorting_of(project, task.spec).sort == "hard"


@pytest.mark.usefixtures("unread")
def test_a_build_and_a_push(author, reviewer, project, hub, press_retry, finish):
    approved(author, reviewer, project, "open")
    release = releases.create_release(actor=None, project=project, version="1.0", licence="cc-by-4.0")
    press_retry(failed(release.job))
    finish()
    release.refresh_from_db()
    assert release.state == "ready"
    press_retry(failed(pushing.push(actor=None, release=release, dataset="acme/tasks").job))
    finish()
    assert "1.0" in hub.repos["acme/tasks"].tags


@pytest.mark.usefixtures("unread")
def test_not_a_build_or_a_push_that_another_has_followed(author, reviewer, admin, project):
    approved(author, reviewer, project, "open")
    release = releases.create_release(actor=None, project=project, version="0.1", licence="cc-by-4.0")
    first, second = failed(release.job), failed(releases.build_again(actor=None, release=release))
    assert_overtaken(admin, first, "built again")
    releases.delete_release(actor=None, release=release)
    assert_overtaken(admin, second, "deleted")

    older = failed(pushing.push(actor=None, release=released(project), dataset="acme/tasks").job)
    pushing.push(actor=None, release=released(project, "2.0"), dataset="Acme/tasks")
    assert_overtaken(admin, older, "later push")


def test_an_email(author, lead, project, settings, mailoutbox, press_retry, finish):
    settings.SENDS_EMAIL = True
    notify(actor=lead, project=project, people=[author], text="Hello.")
    press_retry(failed(Job.objects.get()))
    finish()
    assert [email.to for email in mailoutbox] == [[author.email]]


def test_the_checks_of_a_seed_and_a_world(author, project, press_retry, finish):
    programme.written(author, project)
    press_retry(failed(check_latest(actor=author, seed=find_seed(project, "itsm", "harbourline").seed)))
    press_retry(failed(moving.check_world(actor=author, project=project, world="itsm")))
    finish()
    assert not Job.objects.filter(result=None).exists()


def test_the_api_lists_failed_jobs_and_retries_all_that_can_be(author, admin, project, client):
    task = programme.written(author, project)
    first, second = failed(submission_job(author, task)), failed(submission_job(author, task))
    client.force_login(admin)
    listed = client.get("/api/v1/jobs/").json()["results"]
    assert [(job["id"], job["subject"], bool(job["obstacle"])) for job in listed] == [
        (second.pk, task.title, False),
        (first.pk, task.title, True),
    ]
    assert [client.post("/api/v1/jobs/retry/").json()["count"] for _ in range(2)] == [1, 0]
    assert client.post(f"/api/v1/jobs/{first.pk}/retry/").status_code == 422
    validation, _ = client.get("/api/v1/queues/").json()["results"]
    assert (validation["waiting"], validation["failed_today"], validation["workers"]) == (1, 1, 0)


@pytest.mark.django_db(transaction=True)
def test_admins_who_press_at_once_queue_the_job_once(admin, project, monkeypatch):
    sent = []
    monkeypatch.setattr("goldsmith.celery.send", lambda job_id, queue: sent.append(job_id))
    job = failed(enqueue(project=project, kind="any", payload={}, actor=None, send=False))

    def press(_):
        try:
            return retrying.retry(actor=admin, job=job)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(press, range(4))) == 1
    assert (sent, AuditEntry.objects.filter(action="job.retried").count()) == ([job.pk], 1)


def test_a_job_that_an_outage_has_put_off_is_explained_and_is_not_a_failure(client, admin, project, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(moving, "try_moves", fill_the_disk)
    with pytest.raises(OSError):
        running.run_job(moving.check_world(actor=admin, project=project, world="itsm").pk)
    client.force_login(admin)
    page = client.get("/jobs").text
    assert "The disk is full" in page and "No job has failed" in page
