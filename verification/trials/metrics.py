"""Trials, for Prometheus."""

from collections.abc import Iterator

from django.db.models import Count, Q, Sum
from prometheus_client.core import GaugeMetricFamily, Metric

from verification.models import Outcome, Trial
from verification.trials.selectors import outdated


def trial_metrics() -> Iterator[Metric]:
    states = {"waiting": Q(outcome="", job=None), "running": Q(outcome="", job__isnull=False)}
    states["waiting"] |= outdated()
    states |= {outcome: Q(outcome=outcome) & ~outdated() for outcome in Outcome.values}
    counts = {state: Count("pk", filter=condition) for state, condition in states.items()}
    totals = Trial.objects.aggregate(dollars=Sum("cost", default=0), **counts)
    trials = GaugeMetricFamily("goldsmith_trials", "Trials in each state.", labels=["state"])
    for state in states:
        trials.add_metric([state], totals[state])
    yield trials
    yield GaugeMetricFamily("goldsmith_trials_cost_dollars", "What all trials have cost.", float(totals["dollars"]))
