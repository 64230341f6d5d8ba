from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from core.jobs import enqueue
from core.models import Job, Worker
from core.operations import tally

TOKEN = "a-long-token-for-prometheus"


@pytest.fixture
def scrape(db, client, settings):
    settings.METRICS_TOKEN = TOKEN

    def scrape():
        # Prometheus asks by whatever address it has found.
        response = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}", "Host": "web:8000"})
        samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
        return {(one.name, *(value for _, value in sorted(one.labels.items()))): one.value for one in samples}

    return scrape


@pytest.mark.parametrize(("expected", "given"), [("", ""), ("", TOKEN), (TOKEN, ""), (TOKEN, TOKEN[:-1]), (TOKEN, "é")])
def test_metrics_are_refused_without_the_token(db, client, settings, expected, given):
    settings.METRICS_TOKEN = expected
    assert client.get("/metrics", headers={"Authorization": f"Bearer {given}"}).status_code == 401


def test_other_pages_still_answer_only_to_the_sites_own_names(db, client):
    assert client.get("/session", headers={"Host": "web:8000"}).status_code == 400


def test_counts_add_up_across_saves_into_a_histogram(scrape):
    for seconds in (0.01, 0.2, 0.2, 90):
        tally.add("/slow", "GET", 200, seconds)
        tally.save()
    tally.add("/slow", "POST", 422, 0.04)
    found, name = scrape(), "goldsmith_request_duration_seconds"
    assert found["goldsmith_requests_total", "GET", "/slow", "200"] == 4
    assert [found[f"{name}_bucket", bound, "/slow"] for bound in ("0.01", "0.1", "0.25", "60.0", "+Inf")] == [
        1,
        2,
        4,
        4,
        5,
    ]
    assert (found[f"{name}_count", "/slow"], found[f"{name}_sum", "/slow"]) == (5, pytest.approx(90.45))


def test_counts_outlast_a_database_that_is_away(scrape):
    def away(execute, sql, *more):
        if "requestcount" in sql:
            raise OperationalError("The connection is lost.")
        return execute(sql, *more)

    tally.add("/kept", "GET", 200, 0.1)
    with connection.execute_wrapper(away):
        tally.save()
    assert scrape()["goldsmith_requests_total", "GET", "/kept", "200"] == 1


def test_made_up_addresses_and_methods_make_no_new_series(scrape, client):
    client.generic("FIRST", "/first")
    before = scrape()
    client.generic("SECOND", "/second")
    after, key = scrape(), ("goldsmith_requests_total", "other", "other", "404")
    assert before.keys() == after.keys() and after[key] == before[key] + 1


def test_jobs_their_wait_and_live_workers_are_counted_by_queue(scrape, project):
    old, _, failed = (enqueue(project=project, kind="any", payload={}, actor=None) for _ in range(3))
    Job.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(hours=1))
    Job.objects.filter(pk=failed.pk).update(state="failed", finished_at=timezone.now() - timedelta(days=3))
    Worker.objects.create(name="a@here", queues=["trials"], seen_at=timezone.now() + timedelta(hours=1))
    Worker.objects.create(name="b@here", queues=["validation"], seen_at=timezone.now() - timedelta(minutes=1))
    found = scrape()
    assert [found["goldsmith_jobs", "validation", state] for state in ("queued", "running", "failed")] == [2, 0, 1]
    assert 3600 <= found["goldsmith_oldest_waiting_job_seconds", "validation"] < 7200
    assert found["goldsmith_oldest_waiting_job_seconds", "trials"] == 0
    assert (found["goldsmith_workers", "validation"], found["goldsmith_workers", "trials"]) == (0, 1)
