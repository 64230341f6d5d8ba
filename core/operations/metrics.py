"""Prometheus metrics. All are read from the database, so every web process gives the same answer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from django.db.models import Count
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from core.jobs import QUEUES
from core.models import Job
from core.operations import status, tally
from core.operations.models import RequestCount

Source = Callable[[], Iterable[Metric]]


@dataclass
class _Site(Collector):
    sources: list[Source]

    def collect(self) -> Iterator[Metric]:
        for source in self.sources:
            yield from source()


def exposition(more: list[Source]) -> bytes:
    tally.save()
    return generate_latest(_Site([_requests, _jobs, _queues, *more]))


def _requests() -> Iterator[Metric]:
    counts: Counter[tuple[str, str, str]] = Counter()
    by_route: defaultdict[str, list[RequestCount]] = defaultdict(list)
    for row in RequestCount.objects.order_by("route", "method", "status"):
        counts[row.route, row.method, str(row.status)] += row.count
        by_route[row.route].append(row)

    requests = CounterMetricFamily("goldsmith_requests", "Requests answered.", labels=["route", "method", "status"])
    for labels, count in counts.items():
        requests.add_metric(labels, count)
    yield requests

    latency = HistogramMetricFamily("goldsmith_request_duration_seconds", "Time taken to answer.", labels=["route"])
    for route, rows in by_route.items():
        buckets = [(str(ms / 1000), sum(r.count for r in rows if 0 < r.within_ms <= ms)) for ms in tally.BUCKETS_MS]
        buckets.append(("+Inf", sum(row.count for row in rows)))
        latency.add_metric([route], buckets, sum(row.seconds for row in rows))
    yield latency


def _jobs() -> Iterator[Metric]:
    counts = {row[:2]: row[2] for row in Job.objects.values_list("queue", "state").annotate(Count("pk"))}
    jobs = GaugeMetricFamily("goldsmith_jobs", "Jobs in each state.", labels=["queue", "state"])
    for labels in product(QUEUES, Job.State.values):
        jobs.add_metric(labels, counts.get(labels, 0))
    yield jobs


def _queues() -> Iterator[Metric]:
    workers = GaugeMetricFamily("goldsmith_workers", "Workers that are alive.", labels=["queue"])
    oldest = GaugeMetricFamily("goldsmith_oldest_waiting_job_seconds", "Its age, or 0 if none waits.", labels=["queue"])
    for queue in status.queues():
        workers.add_metric([queue.name], queue.workers)
        waited = (timezone.now() - queue.waiting_since).total_seconds() if queue.waiting_since else 0
        oldest.add_metric([queue.name], waited)
    yield workers
    yield oldest
