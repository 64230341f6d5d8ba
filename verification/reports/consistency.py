"""Whether a model's success on a task holds across the task's variants."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot
from statistics import fmean

from goldsmith_runtime.agent.setup import Setup
from goldsmith_runtime.providers.prompts import Examiner
from verification.reports.figures import Attempt, Examiners
from verification.reports.statistics import Estimate, mean_difference, mean_rate

ORIGINAL = ""

_Series = tuple[str, str, Setup, tuple[tuple[Examiner, str], ...]]  # a task, a model, a setup and its examiners


@dataclass(frozen=True)
class Count:
    """One model's valid trials of one variant. These are independent, so here the unit is the trial."""

    passes: int
    trials: int
    rate: Estimate


@dataclass(frozen=True)
class TaskHolding:
    """One model's results on a task and on each of its variants."""

    task: str
    model: str
    setup: Setup
    examiners: Examiners
    original: Count | None
    variants: dict[str, Count]

    def change(self, variant: str) -> Estimate | None:
        """Estimate a variant's change from the original, with Newcombe's interval for two independent rates."""
        if self.original is None:
            return None
        old, new = self.original.rate, self.variants[variant].rate
        change = new.value - old.value
        below, above = (
            hypot(new.value - new.low, old.high - old.value),
            hypot(new.high - new.value, old.value - old.low),
        )
        return Estimate(change, change - below, change + above, 1)


@dataclass(frozen=True)
class ModelHolding:
    """One model's results over the tasks that it tried both as they are and as a variant. The unit is the task."""

    model: str
    originals: Estimate | None
    variants: Estimate | None
    change: Estimate | None
    solved: int  # tasks whose original it passed at least once
    held: int  # of those, the ones where it also passed every variant that it tried at least once


def by_task(attempts: Iterable[tuple[str, Attempt]]) -> list[TaskHolding]:
    """Group attempts, each given with its variant's name, by task, model and setup. Invalid ones are left out."""
    groups: dict[_Series, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for variant, attempt in attempts:
        if attempt.passed is not None:
            group = attempt.task, attempt.model, attempt.setup, tuple(attempt.examiners.items())
            groups[group][variant].append(attempt.passed)
    found = []
    for (task, model, setup, examiners), outcomes in groups.items():
        counts = {name: Count(sum(own), len(own), rate) for name, own in outcomes.items() if (rate := mean_rate(own))}
        original = counts.pop(ORIGINAL, None)
        if counts:
            found.append(TaskHolding(task, model, setup, dict(examiners), original, counts))
    return found


def by_model(holdings: Iterable[TaskHolding]) -> list[ModelHolding]:
    """Sum up each model's results. They must all be of one setup, with the same examiners."""
    groups: dict[str, list[tuple[Count, list[Count]]]] = defaultdict(list)
    for holding in holdings:
        if holding.original:
            groups[holding.model].append((holding.original, list(holding.variants.values())))
    return [_of_model(model, groups[model]) for model in sorted(groups)]


def _of_model(model: str, tasks: list[tuple[Count, list[Count]]]) -> ModelHolding:
    before = [original.rate.value for original, _ in tasks]
    after = [fmean(count.rate.value for count in variants) for _, variants in tasks]
    change = mean_difference([new - old for old, new in zip(before, after, strict=True)])
    held = [all(count.passes for count in variants) for original, variants in tasks if original.passes]
    return ModelHolding(model, mean_rate(before), mean_rate(after), change, len(held), sum(held))
