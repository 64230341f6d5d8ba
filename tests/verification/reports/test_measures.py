import random
from itertools import product
from math import prod

import pytest

from goldsmith_runtime.agent.setup import Setup
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.state import RowChange
from verification.difficulty_filter.decisions import Result, Rule, decide
from verification.difficulty_filter.end_states import end_state
from verification.reports.figures import Attempt, figures
from verification.reports.statistics import mean_difference, mean_rate, pass_all, pass_at


@pytest.mark.parametrize("k", [1, 2, 5])
def test_the_estimators_are_unbiased(k):
    chance, runs = 0.3, list(product([0, 1], repeat=5))

    def expected(estimator):
        return sum(prod(chance if one else 1 - chance for one in run) * estimator(k, 5, sum(run)) for run in runs)

    assert expected(pass_at) == pytest.approx(1 - (1 - chance) ** k)
    assert expected(pass_all) == pytest.approx(chance**k)


def test_with_one_trial_a_task_the_interval_is_wilsons():
    rate = mean_rate([1] * 8 + [0] * 2)
    assert (rate.low, rate.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)


def test_the_intervals_cover_the_truth_when_a_tasks_trials_go_together():
    lots, rates, changes = random.Random(1), 0, 0

    def tried(chance):
        return sum(lots.random() < chance for _ in range(4)) / 4

    for _ in range(500):
        chances = [lots.betavariate(0.2, 0.3) for _ in range(20)]
        rate = mean_rate([tried(chance) for chance in chances])
        change = mean_difference([tried((1 + chance) / 2) - tried(chance) for chance in chances])
        rates += rate.low <= 0.4 <= rate.high
        changes += change.low <= 0.3 <= change.high
    assert min(rates, changes) >= 475


def attempts(task, passes, model="m", **setup):
    return [Attempt(task, model, passed, Setup(**setup)) for passed in passes]


def test_the_pass_rate_and_pass_at_k_are_of_the_same_tasks_and_by_default_of_all():
    tried = attempts("a", [True] * 3 + [False]) + attempts("b", [False, None])
    overall = figures(tried).overall
    assert (overall.pass_rate.value, overall.pass_rate.tasks, overall.invalid_count) == (0.375, 2, 1)
    assert (overall.pass_at_k, overall.too_few_trials) == (overall.pass_rate, 0)
    overall = figures(tried, k=2).overall
    assert (overall.pass_rate.value, overall.pass_at_k.value, overall.pass_all_k.value) == (0.75, 1, 0.5)
    assert (overall.pass_rate.tasks, overall.pass_at_k.tasks, overall.too_few_trials, overall.valid) == (1, 1, 1, 4)


def test_one_stray_trial_does_not_bring_k_down():
    report = figures([*(one for task in "abcdefghi" for one in attempts(task, [True] * 4)), *attempts("z", [True])])
    assert (report.k, report.overall.too_few_trials) == (4, 1)


def test_trials_with_different_examiners_are_never_pooled():
    def by(judge, simulator, passed):
        return Attempt("a", "m", passed, examiners={"judge": judge, "simulator": simulator})

    tried = [by("j", "s", True), by("j", "s", True), by("j", "t", False), by("k", "t", False), Attempt("b", "m", True)]
    usual, other = figures(tried), figures(tried, wanted={"judge": "k"})
    assert (usual.examiners, usual.overall.valid, usual.other_examiners) == ({"judge": "j", "simulator": "s"}, 3, 2)
    assert (other.examiners, other.overall.pass_rate.value) == ({"judge": "k", "simulator": "t"}, 0.5)
    assert figures([*tried, by("l", "u", True)], wanted={"simulator": "u"}).examiners["judge"] == "l"


def test_plans_and_distractors_are_compared_only_where_one_model_tried_both():
    paired = (
        attempts("a", [True, False]) + attempts("a", [True], plan="expert") + attempts("a", [False], tools="plus_5")
    )
    unpaired = attempts("b", [False], plan="expert") + attempts("a", [False], model="other", plan="expert")
    overall = figures(paired + unpaired + attempts("c", [True])).overall
    assert {plan: (gain.value, gain.tasks) for plan, gain in overall.plan_gain.items()} == {"expert": (0.5, 1)}
    assert {tools: cost.value for tools, cost in overall.distractor_cost.items()} == {"plus_5": 0.5}
    assert overall.pass_rate.value == 0.75


def results(*models):
    """A letter for each trial of each model: P passes, - fails with no end state, and any other is an end state."""
    return [
        Result(0, model, letter == "P", None if letter in "P-" else letter)
        for model, letters in enumerate(models)
        for letter in letters
    ]


@pytest.mark.parametrize(
    ("plain", "with_plan", "sort"),
    [
        (["PPPPP", "PPPPa"], None, "too_easy"),
        (["PPPPP", "PPPaa"], None, "in_range"),
        (["PPaaa", "aaaaa"], None, "in_range"),
        (["Paaaa", "aaaaa"], None, "hard"),
        (["aaaab", "aabcd"], None, "suspect"),
        (["aaabb", "aabcd"], None, "hard"),
        (["aaaaa", "bcd"], None, "hard"),
        (["-----", "-----"], None, "hard"),
        (["abc", "def"], ["abc", "deP"], "hard"),
        (["abc", "def"], ["abc", "def"], "suspect"),
        (["abc", "def"], ["abc", "d"], "unsorted"),
        (["PPPPP", "PP"], None, "unsorted"),
    ],
)
def test_sorts(plain, with_plan, sort):
    rule = Rule({0: "one", 1: "two"}, k=5, hard_below=20, easy_above=80)
    assert decide(rule, results(*plain), with_plan and results(*with_plan)).sort == sort


def test_end_states_are_compared_by_content():
    world = bundled_world("itsm")

    def state(first, second, told_of, wording):
        def new(table, key, **cells):
            row = dict.fromkeys(world.tables[table].columns) | {world.tables[table].key[0]: key} | cells
            return RowChange(table, key, None, row)

        rows = [new("incident", first, impact="high", description=wording), new("incident", second, impact="low")]
        rows.append(new("notification", "NOTIF_028", incident_id=told_of))
        return end_state({"itsm": world}, {"itsm": sorted(rows, key=lambda row: row.key)})

    one = state("INC_043", "INC_044", "INC_043", "It broke.")
    assert one == state("INC_044", "INC_043", "INC_044", "It is broken.")
    assert one != state("INC_044", "INC_043", "INC_043", "It broke.")
