import errno
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import psycopg
import pytest
from django.db import connection, transaction
from django.utils import timezone

from core.jobs import enqueue, handler, queueing, report_progress, running, store, workers
from core.jobs.queueing import MAX_LOSSES, reap, requeue, resend_overdue
from core.jobs.running import claim, renew_leases, run_job
from core.models import Job, Worker
from goldsmith_runtime.errors import UserError

pytestmark = pytest.mark.django_db(transaction=True)  # Messages are sent on commit.


@pytest.fixture(autouse=True)
def sent(monkeypatch):
    """The ids that were handed to the broker."""
    ids = []
    monkeypatch.setattr(queueing, "_send", lambda job_id, queue: ids.append(job_id))
    return ids


@pytest.fixture
def queue(project):
    def queue_job(function=lambda job: None, send=False, on_success=None, **payload):
        handler("test", on_success=on_success)(function)
        return enqueue(project=project, kind="test", payload=payload, actor=None, send=send)

    return queue_job


def let_time_run_out():
    Job.objects.update(overdue_at=timezone.now())


def test_a_job_stores_its_progress_and_result(queue, run_jobs):
    def double(job):
        report_progress(job, 1, 2, "Halfway")
        return {"answer": job.payload["number"] * 2}

    job = queue(double, number=21)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.result) == ("done", {"answer": 42})
    assert (job.progress_done, job.progress_total, job.progress_note) == (1, 2, "Halfway")


def test_a_user_error_becomes_the_jobs_message(queue, run_jobs):
    def refuse(job):
        raise UserError("The seed is missing.")

    job = queue(refuse)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error) == ("failed", "The seed is missing.")


def test_a_bug_fails_the_job_and_is_raised_but_not_shown(queue, run_jobs):
    job = queue(lambda job: job.payload["private detail"])
    with pytest.raises(KeyError):
        run_jobs()
    job.refresh_from_db()
    assert job.state == "failed"
    assert "private detail" not in job.error


def test_a_job_fails_even_if_clearing_up_after_it_does(queue):
    job = queue()
    handler("test", on_failure=lambda job, error: 1 / 0)(lambda job: job.payload["missing"])
    with pytest.raises(KeyError):
        run_job(job.id)
    assert Job.objects.get().state == "failed"


def test_a_job_is_sent_only_after_commit(queue, sent):
    with transaction.atomic():
        job = queue(send=True)
        assert sent == []
    assert sent == [job.id]


def test_a_job_delivered_many_times_at_once_runs_once(queue):
    runs = []
    job = queue(lambda job: runs.append(job.attempts))

    def deliver(_):
        run_job(job.id)
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(deliver, range(8)))
    assert runs == [1]


def test_a_job_that_was_never_delivered_is_sent_again_once_overdue(queue, sent):
    job = queue()
    resend_overdue()
    assert sent == []
    let_time_run_out()
    resend_overdue()
    resend_overdue()
    assert sent == [job.id]


def test_of_a_queue_that_is_moving_only_the_jobs_that_were_passed_over_are_sent_again(queue, sent):
    passed_over, taken, behind = queue(), queue(), queue()
    run_job(taken.id)
    let_time_run_out()
    resend_overdue()
    assert sent == [passed_over.id]
    Job.objects.filter(pk=taken.id).update(started_at=timezone.now() - queueing.RESEND_AFTER)
    resend_overdue()
    assert sent == [passed_over.id, behind.id]


def test_a_job_that_keeps_losing_its_worker_fails_in_the_end_and_can_start_afresh(queue, sent):
    job = queue()

    def lose_its_worker():
        assert claim(job.id)
        let_time_run_out()
        reap()
        job.refresh_from_db()
        return job.state

    assert [lose_its_worker() for _ in range(MAX_LOSSES)] == ["queued"] * (MAX_LOSSES - 1) + ["failed"]
    assert len(sent) == MAX_LOSSES - 1
    requeue(job)
    assert len(sent) == MAX_LOSSES
    assert (lose_its_worker(), job.error, job.finished_at) == ("queued", "", None)


@pytest.mark.parametrize(
    ("outage", "note"),
    [
        (psycopg.errors.AdminShutdown(), "The database does not answer"),
        (psycopg.errors.DeadlockDetected(), "The database is busy"),
        (OSError(errno.ENOSPC, "No space left on device"), "The disk is full"),
    ],
)
def test_no_number_of_outages_fails_a_job(queue, outage, note):
    def work(job):
        if job.attempts <= MAX_LOSSES + 1:
            raise outage

    job = queue(work)
    for _ in range(MAX_LOSSES + 1):
        with pytest.raises(type(outage)):
            run_job(job.id)
    job.refresh_from_db()
    assert (job.state, job.progress_note) == ("queued", f"{note}. Waiting to try again")
    run_job(job.id)
    job.refresh_from_db()
    assert (job.state, job.losses) == ("done", 0)


def test_a_result_waits_for_the_database_and_its_sequel_happens_once(queue, monkeypatch):
    monkeypatch.setattr(store, "RETRY_SECONDS", 0)
    runs, outages = [], [psycopg.OperationalError("the connection is lost")] * 2

    def sequel(job):
        enqueue(project=job.project, kind="sequel", payload={}, actor=None)
        if outages:
            raise outages.pop()

    job = queue(lambda job: runs.append(job.attempts), on_success=sequel)
    run_job(job.id)
    job.refresh_from_db()
    assert (job.state, runs, outages, Job.objects.filter(kind="sequel").count()) == ("done", [1], [], 1)


def test_after_an_outage_longer_than_a_lease_other_workers_get_time_to_renew_theirs(queue):
    job = queue()
    claim(job.id)
    long_ago = timezone.now() - 2 * running.LEASE
    Worker.objects.create(name="first back", queues=[], seen_at=long_ago, steady_since=long_ago)
    let_time_run_out()
    workers.beat("first back", [])
    assert Job.objects.get().state == "running"
    Worker.objects.update(steady_since=timezone.now() - workers.SETTLING)
    workers.beat("first back", [])
    assert Job.objects.get().state == "queued"


def test_a_heartbeat_keeps_a_long_job_from_the_reaper(queue, run_jobs):
    def slow(job):
        let_time_run_out()
        renew_leases()
        reap()

    job = queue(slow)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.attempts) == ("done", 1)


def test_a_worker_given_up_for_lost_cannot_write_over_its_successor(queue):
    def overtaken(job):
        let_time_run_out()
        reap()
        claim(job.id)
        report_progress(job, 9, 9, "stale")
        return {"from": "the lost worker"}

    job = queue(overtaken)
    run_job(job.id)
    job.refresh_from_db()
    assert (job.state, job.attempts, job.result, job.progress_note) == ("running", 2, None, "")


def test_the_site_is_healthy_only_while_every_queue_has_a_live_worker(db, client):
    workers.beat("one", ["validation"])
    assert client.get("/healthz").content == b"No worker for: trials."
    workers.beat("two", ["trials"])
    assert client.get("/healthz").status_code == 200
    Worker.objects.filter(name="one").update(seen_at=timezone.now() - timedelta(minutes=1))
    assert client.get("/healthz").status_code == 503


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL lets a worker write during an import.")
def test_a_worker_that_waits_for_an_imports_lock_is_not_called_missing(client):
    def statuses_after(seconds):
        Worker.objects.update(seen_at=timezone.now() - timedelta(seconds=seconds))
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as importer:
            importer.execute("BEGIN IMMEDIATE")
            locked = client.get("/healthz").status_code
        return locked, client.get("/healthz").status_code

    workers.beat("one", ["validation", "trials"])
    assert statuses_after(15) == (200, 503)
    assert statuses_after(60) == (503, 503)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL lets a worker write during an import.")
def test_a_heartbeat_that_waited_for_the_lock_bears_the_time_at_which_it_was_written():
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as importer, ThreadPoolExecutor(1) as thread:
        importer.execute("BEGIN IMMEDIATE")
        beating = thread.submit(lambda: (workers.beat("one", ["validation"]), connection.close()))
        with pytest.raises(TimeoutError):
            beating.result(timeout=0.3)
        released_at = timezone.now()
        importer.rollback()
        beating.result()
    assert Worker.objects.get().seen_at >= released_at
