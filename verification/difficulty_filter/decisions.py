"""Sorting a task by its trials."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

Sort = Literal["too_easy", "suspect", "hard", "in_range", "unsorted"]


@dataclass(frozen=True)
class Rule:
    models: Mapping[int, str]  # names, by id
    k: int
    hard_below: int  # per cent
    easy_above: int
    examiners: Mapping[str, int] = field(default_factory=dict)  # the ids of the judge and the simulated user

    @property
    def enough(self) -> int:
        """The valid trials that each model needs: more than half of k."""
        return self.k // 2 + 1


@dataclass(frozen=True)
class Result:
    """One valid trial."""

    trial: int
    model: int
    passed: bool
    other_state: str | None = None  # the hash of where it chose to end, if that is not where the gold does


@dataclass(frozen=True)
class Decision:
    sort: Sort
    reason: str
    evidence: list[int] = field(default_factory=list)  # the trials that make a task suspect
    wants_plan: bool = False  # trials with the expert's plan would settle it


def decide(rule: Rule, results: Sequence[Result], with_plan: Sequence[Result] | None) -> Decision:
    """Sort a task by its trials' results. `with_plan` is None for a task that has no expert's plan."""
    if shortfall := _shortfall(rule, results):
        return Decision("unsorted", f"Too few valid trials to sort it: {shortfall}")
    passes = [[result.passed for result in results if result.model == model] for model in rule.models]
    percent = 100 * sum(Fraction(sum(own), len(own)) for own in passes) / len(passes)
    if not percent:
        return _when_nothing_passes(rule, results, with_plan)
    return _by_rate(rule, percent, f"{sum(map(sum, passes))} of {len(results)} valid trials passed.")


def _by_rate(rule: Rule, percent: Fraction | float, found: str) -> Decision:
    rate = f"{found} Its pass rate of {float(percent):.3g}%"
    if percent > rule.easy_above:
        return Decision("too_easy", f"{rate} is above the {rule.easy_above}% that the project allows.")
    if percent < rule.hard_below:
        return Decision("hard", f"{rate} is below {rule.hard_below}%.")
    return Decision("in_range", f"{rate} is within {rule.hard_below}% to {rule.easy_above}%.")


def _when_nothing_passes(rule: Rule, results: Sequence[Result], with_plan: Sequence[Result] | None) -> Decision:
    none = f"None of {len(results)} valid trials passed"
    if agreeing := _agreeing(rule, results):
        return Decision(
            "suspect", f"{none}, and {len(agreeing)} agree on one end state that is not the gold's.", agreeing
        )
    if with_plan is None:
        return _by_rate(rule, 0, f"{none}. The task has no expert's plan, so nothing shows that a model can pass it.")
    if passed := sum(result.passed for result in with_plan):
        return _by_rate(rule, 0, f"{none}, but {passed} of {len(with_plan)} did with the expert's plan.")
    if shortfall := _shortfall(rule, with_plan):
        reason = f"{none}. Too few valid trials with the expert's plan to tell hard from broken: {shortfall}"
        return Decision("unsorted", reason, wants_plan=True)
    evidence = [result.trial for result in with_plan]
    return Decision("suspect", f"{none}, nor did any of {len(with_plan)} with the expert's plan.", evidence)


def _agreeing(rule: Rule, results: Sequence[Result]) -> list[int]:
    """Return the trials that share one wrong end state, if they are enough to cast doubt on the gold.

    They must be more than half of all, at least two, and by two models where the rule has several.
    """
    by_state = defaultdict(list)
    for result in results:
        if result.other_state:
            by_state[result.other_state].append(result)
    most = max(by_state.values(), key=len, default=[])
    has_models = len({result.model for result in most}) >= min(2, len(rule.models))
    return [result.trial for result in most] if has_models and len(most) > max(1, len(results) / 2) else []


def _shortfall(rule: Rule, results: Sequence[Result]) -> str:
    counts = [(name, sum(result.model == model for result in results)) for model, name in rule.models.items()]
    short = [f"{name} has {count}" for name, count in counts if count < rule.enough]
    return f"{', '.join(short)}, and each model needs {rule.enough}." if short else ""
