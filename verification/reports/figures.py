"""A report's figures, from a list of finished trials."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, get_args

from goldsmith_runtime.agent.setup import EXAMINERS, Setup
from goldsmith_runtime.providers.prompts import Examiner
from goldsmith_runtime.task_file.spec import Category, Tier
from verification.reports.statistics import Estimate, mean_difference, mean_rate, pass_all, pass_at

LENGTHS = {"0 to 3 steps": 3, "4 to 7 steps": 7, "8 to 15 steps": 15}
LONGEST = "16 steps or more"
NO_TIER, NO_CATEGORY = "no tier", "no category"
PLANS = ("expert", "model")
DISTRACTORS = ("plus_5", "plus_10", "plus_15", "all")

Cell = tuple[str, str]  # a task and a model
Examiners = dict[Examiner, str]  # the name of the model that plays each part


@dataclass(frozen=True)
class Attempt:
    """What a report needs to know of one finished trial."""

    task: str
    model: str
    passed: bool | None  # None: invalid
    setup: Setup = field(default_factory=Setup)
    cause: str = ""  # why it is invalid
    world: str = ""
    tier: str = NO_TIER
    gold_steps: int = 0
    chooses_tools: bool = True  # A task that offers every tool can be given no distractor.
    categories: Mapping[str, bool | None] = field(default_factory=dict)  # whether all verifiers of each passed
    refused_cleanly: bool | None = None  # None unless the task must be refused
    examiners: Examiners = field(default_factory=dict)  # only the parts that bore on it

    def fits(self, examiners: Examiners) -> bool:
        return agree(self.examiners, examiners)


@dataclass(frozen=True)
class Measures:
    """The figures for one group of trials. An estimate is None where no trial bears on it."""

    valid: int
    invalid: dict[str, int]  # by cause
    pass_rate: Estimate | None
    pass_at_k: Estimate | None
    pass_all_k: Estimate | None
    clean_refusals: Estimate | None
    plan_gain: dict[str, Estimate]  # by whose plan
    distractor_cost: dict[str, Estimate]  # by the tools offered. Above zero, they lower the pass rate
    too_few_trials: int = 0  # tasks left out of some model's pass rates, for having fewer than k valid trials

    @property
    def invalid_count(self) -> int:
        return sum(self.invalid.values())


@dataclass(frozen=True)
class Figures:
    setup: Setup  # Trials with any other count only towards the gain from plans and the cost of distractors.
    k: int
    overall: Measures
    by: dict[str, dict[str, Measures]]  # model, world, tier, length or category; then the group
    examiners: Examiners = field(default_factory=dict)
    other_examiners: int = 0  # trials of this setup that are left out, since other models played those parts


def agree(one: Examiners, other: Examiners) -> bool:
    return all(other.get(part, name) == name for part, name in one.items())


def figures(
    attempts: Sequence[Attempt], setup: Setup | None = None, k: int | None = None, wanted: Examiners | None = None
) -> Figures:
    """Work out a report's figures.

    The default setup is the plain one, or else the commonest. The default k is the largest that nine tasks in ten have
    trials for.
    """
    setups = Counter(attempt.setup for attempt in attempts)
    setup = setup or max(setups, key=lambda one: (one == Setup(), setups[one]), default=Setup())
    examiners = _examiners(attempts, setup, wanted or {})
    others = sum(attempt.setup == setup and not attempt.fits(examiners) for attempt in attempts)
    attempts = [attempt for attempt in attempts if attempt.fits(examiners)]
    counts = sorted(map(len, _results(attempts, setup).values())) or [1]
    k = k or counts[len(counts) // 10]
    by_category = defaultdict(list)
    for attempt in attempts:
        for category, passed in attempt.categories.items():
            if passed is not None or attempt.passed is None:
                by_category[category].append(replace(attempt, passed=passed, refused_cleanly=None))
    groups = {
        "model": _ordered(_grouped(attempts, lambda attempt: attempt.model)),
        "world": _ordered(_grouped(attempts, lambda attempt: attempt.world)),
        "tier": _ordered(_grouped(attempts, lambda attempt: attempt.tier), [*get_args(Tier), NO_TIER]),
        "length": _ordered(_grouped(attempts, _length), [*LENGTHS, LONGEST]),
        "category": _ordered(by_category, [*get_args(Category), NO_CATEGORY]),
    }
    by = {way: {name: _measures(part, setup, k) for name, part in parts.items()} for way, parts in groups.items()}
    return Figures(setup, k, _measures(attempts, setup, k), by, examiners, others)


def _examiners(attempts: Sequence[Attempt], setup: Setup, wanted: Examiners) -> Examiners:
    """Choose one model for each part: the wanted one if it played the part, or else the one that did most often."""
    chosen: Examiners = {}
    for part in dict.fromkeys([*wanted, *EXAMINERS]):
        having = [attempt for attempt in attempts if part in attempt.examiners and attempt.fits(chosen)]
        own = [attempt for attempt in having if attempt.setup == setup]
        if names := Counter(attempt.examiners[part] for attempt in own or having):
            chosen[part] = wanted[part] if wanted.get(part) in names else names.most_common(1)[0][0]
    return chosen


def tried_by_every_model(attempts: Sequence[Attempt], report: Figures) -> set[str]:
    """Return the tasks that count for each of the report's models."""
    results = _results((attempt for attempt in attempts if attempt.fits(report.examiners)), report.setup)
    counted = [(task, model) for (task, model), passes in results.items() if len(passes) >= report.k]
    models = len({model for _, model in counted})
    return {task for task, count in Counter(task for task, _ in counted).items() if count == models}


def _measures(attempts: Sequence[Attempt], setup: Setup, k: int) -> Measures:
    own = [attempt for attempt in attempts if attempt.setup == setup]
    results = _results(own, setup)
    counts = {cell: (len(passes), sum(passes)) for cell, passes in results.items() if len(passes) >= k}
    refusals = [replace(attempt, passed=attempt.refused_cleanly) for attempt in own if attempt.passed is not None]
    gains = {plan: _change(attempts, setup, "plan", "none", plan) for plan in PLANS}
    distractible = [attempt for attempt in attempts if attempt.chooses_tools]
    costs = {tools: _change(distractible, setup, "tools", tools, "task") for tools in DISTRACTORS}
    return Measures(
        valid=sum(trials for trials, _ in counts.values()),
        invalid=dict(Counter(attempt.cause for attempt in own if attempt.passed is None)),
        pass_rate=mean_rate(_by_task({cell: passes / trials for cell, (trials, passes) in counts.items()})),
        pass_at_k=mean_rate(_by_task({cell: pass_at(k, *count) for cell, count in counts.items()})),
        pass_all_k=mean_rate(_by_task({cell: pass_all(k, *count) for cell, count in counts.items()})),
        clean_refusals=mean_rate(_by_task(_rates(refusals, setup))),
        plan_gain={plan: gain for plan, gain in gains.items() if gain},
        distractor_cost={tools: cost for tools, cost in costs.items() if cost},
        too_few_trials=len({task for task, _ in results.keys() - counts.keys()}),
    )


def _change(attempts: Sequence[Attempt], setup: Setup, choice: str, old: Any, new: Any) -> Estimate | None:
    """Estimate how the pass rate moves with one choice of the setup, where one model tried one task both ways."""
    before, after = (_rates(attempts, replace(setup, **{choice: value})) for value in (old, new))
    return mean_difference(_by_task({cell: after[cell] - before[cell] for cell in before if cell in after}))


def _results(attempts: Iterable[Attempt], setup: Setup) -> dict[Cell, list[bool]]:
    results = defaultdict(list)
    for attempt in attempts:
        if attempt.passed is not None and attempt.setup == setup:
            results[attempt.task, attempt.model].append(attempt.passed)
    return results


def _rates(attempts: Iterable[Attempt], setup: Setup) -> dict[Cell, float]:
    return {cell: fmean(passes) for cell, passes in _results(attempts, setup).items()}


def _by_task(values: Mapping[Cell, float]) -> list[float]:
    """Average the values within each task. Each model weighs the same, however many trials it had."""
    tasks = defaultdict(list)
    for (task, _), value in values.items():
        tasks[task].append(value)
    return [fmean(of_models) for of_models in tasks.values()]


def _length(attempt: Attempt) -> str:
    return next((name for name, most in LENGTHS.items() if attempt.gold_steps <= most), LONGEST)


def _grouped(attempts: Iterable[Attempt], name_of: Callable[[Attempt], str]) -> dict[str, list[Attempt]]:
    groups = defaultdict(list)
    for attempt in attempts:
        groups[name_of(attempt)].append(attempt)
    return groups


def _ordered(groups: Mapping[str, list[Attempt]], order: Sequence[str] = ()) -> dict[str, list[Attempt]]:
    return {name: groups[name] for name in order or sorted(groups) if name in groups}
