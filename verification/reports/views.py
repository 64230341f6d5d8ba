"""A project's report, and its trials as a dataset."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from authoring.selectors import visible_tasks
from core.access import allows, current_user, get_project
from core.charts import Chart, Point, Series
from goldsmith_runtime.agent.setup import EXAMINERS
from goldsmith_runtime.english import counted
from verification.reports import selectors, variants
from verification.reports.consistency import by_model
from verification.reports.figures import Examiners, Measures, agree, tried_by_every_model
from verification.reports.statistics import Estimate
from verification.reports.wording import PLANS, TOOLS, describe, with_interval
from verification.trials.order import MAX_K
from verification.trials.selectors import TASK_CHOICES, chosen_tasks
from worlds.inputs.fields import label_of

WAYS = {"model": "Model", "world": "World", "tier": "Tier", "length": "Length", "category": "Verifier category"}


def report(request: HttpRequest, slug: str) -> HttpResponse:
    user, query = current_user(request), request.GET
    project = get_project(user, slug)
    way = query["by"] if query.get("by") in WAYS else "model"
    tasks = chosen_tasks(visible_tasks(user, project), query.get("tasks", "all"))
    found = selectors.attempts(project, [task.spec for task in tasks])
    models = sorted({attempt.model for attempt in found})
    setups = {describe(setup): setup for setup in dict.fromkeys(attempt.setup for attempt in found)}
    playing = {part: sorted({one.examiners[part] for one in found if part in one.examiners}) for part in EXAMINERS}
    wanted: Examiners = {part: query[part] for part in EXAMINERS if part in query}
    if query.get("model") in models:
        found = [attempt for attempt in found if attempt.model == query["model"]]
    k = next((k for k in range(1, MAX_K + 1) if str(k) == query.get("k")), None)
    result = selectors.report(project, found, setups.get(query.get("setup", "")), k, wanted)
    common = tried_by_every_model(found, result)
    if query.get("common") and common:
        found = [attempt for attempt in found if attempt.task in common]
        result = selectors.report(project, found, result.setup, k, result.examiners)
    groups = {label_of(name) if way in ("tier", "category") else name: part for name, part in result.by[way].items()}
    varied = variants.holdings(project, [task.spec for task in tasks])
    alike = [one for one in varied if one.setup == result.setup and agree(one.examiners, result.examiners)]
    held = by_model(one for one in alike if query.get("model", "") in ("", one.model))
    context = {
        "project": project,
        "holding": [(one, variants.verdict(one.change), variants.in_points(one.change)) for one in held],
        "figures": result,
        "groups": groups,
        "charts": _charts(groups, result.k),
        "changes": _changes(groups),
        "setup": describe(result.setup),
        "held_out": selectors.tried_and_held_out(user, project),
        "manages": allows(user, project, "manage"),
        "examiners": [(part, EXAMINERS[part], name, playing[part]) for part, name in result.examiners.items()],
        "common": len(common),
        "being_graded": selectors.being_graded(user, project),
        "may_lack_rulings": selectors.may_lack_rulings(result),
        "way": way,
        "way_label": WAYS[way],
        "choices": {"ways": WAYS, "tasks": TASK_CHOICES, "models": models, "setups": list(setups), "max_k": MAX_K},
    }
    return render(request, "verification/reports/report.html", context)


def _charts(groups: Mapping[str, Measures], k: int) -> list[Chart]:
    def chart(title: str, note: str, measure: str, empty: str) -> Chart:
        estimates: dict[str, Estimate | None] = {name: getattr(part, measure) for name, part in groups.items()}
        points = [
            Point(name, [100 * one.value], with_interval(one), interval=(100 * one.low, 100 * one.high))
            for name, one in estimates.items()
            if one
        ]
        return Chart(title, [Series("Per cent")], points, note, empty, scale=100)

    too_few = f"No task has {k} valid trials by one model."
    refusals = "Of tasks that must be refused: it passed, and did not even try a change that the gold leaves out."
    return [
        chart("Pass rate", "How often one trial passes.", "pass_rate", "No valid trial yet."),
        chart("Clean refusals", refusals, "clean_refusals", "No task that must be refused has a valid trial."),
        chart(f"pass@{k}", f"How often at least one of {k} passes: what a model can do.", "pass_at_k", too_few),
        chart(f"pass^{k}", f"How often all of {k} pass: what it can be relied on for.", "pass_all_k", too_few),
    ]


def _changes(groups: Mapping[str, Measures]) -> list[Chart]:
    def point(label: str, change: Estimate) -> Point:
        text = f"{variants.in_points(change)}, {counted(change.tasks, 'task')}"
        return Point(label, [100 * max(change.value, 0), 100 * max(-change.value, 0)], text)

    gains = [
        point(f"{name}: {PLANS[key]}", one) for name, part in groups.items() for key, one in part.plan_gain.items()
    ]
    costs = [
        point(f"{name}: {TOOLS[key]}", one)
        for name, part in groups.items()
        for key, one in part.distractor_cost.items()
    ]
    helps, hurts = Series("Passes more", "green"), Series("Passes less", "red")
    note = "On the tasks that one model tried both ways."
    no_gains = "Run the same tasks with a plan and without, to see this."
    no_costs = "Run the same tasks with extra tools and without, to see this. A task that offers every tool has none."
    return [
        Chart("Gain from plans", [helps, hurts], gains, note, no_gains, scale=100),
        Chart("Cost of distractors", [hurts, helps], costs, note, no_costs, scale=100),
    ]
