"""Charts of what a project's tasks hold, counted from their labels so that none is parsed."""

import math
from collections import Counter
from dataclasses import replace

from django.db.models import Count, QuerySet
from django.urls import reverse

from authoring.models import Label, Task
from authoring.request.policy import sections_of
from core.charts import Chart, Point, Series
from core.models import Project
from programme.task_list.filter_menus import label_counts
from programme.task_list.filters import Filter
from worlds.inputs.fields import label_of
from worlds.services import find_policy, get_world, world_hash

MOST_COLUMNS = 12


def spread_charts(tasks: QuerySet[Task]) -> list[Chart]:
    return [_spread(tasks, "step_count", "Steps in the gold"), _spread(tasks, "verifier_count", "Verifiers")]


def coverage_charts(project: Project, tasks: QuerySet[Task], chosen: Filter) -> list[Chart]:
    charts = []
    for name in label_counts(tasks, Label.Kind.WORLD):
        if (digest := world_hash(name, project)) is None or chosen.world not in ("", name):
            continue
        world, policy, within = get_world(digest), find_policy(project, name), replace(chosen, world=name)
        its_tasks = Filter(world=name).narrow(tasks)
        address = reverse("tasks", args=[project.slug])

        called = label_counts(its_tasks, Label.Kind.TOOL)
        tools = [
            Point(
                label_of(tool),
                [called.get(tool, 0) + called.get(f"{name}__{tool}", 0)],
                url=f"{address}?{replace(within, tool=tool).query}" if tool in called else "",
            )
            for tool in world.tools
        ]
        charts.append(_coverage(f"Tools of {world.title}", tools, "are called by a gold"))

        cited = dict.fromkeys(sections_of(policy.text) if policy else [], 0) | label_counts(
            its_tasks, Label.Kind.SECTION
        )
        sections = [
            Point(section, [count], url=f"{address}?{replace(within, section=section).query}" if count else "")
            for section, count in cited.items()
        ]
        charts.append(_coverage(f"Policy sections of {world.title}", sections, "are tested by a task"))
    return charts


def _coverage(title: str, points: list[Point], meaning: str) -> Chart:
    note = f"{sum(bool(point.values[0]) for point in points)} of {len(points)} {meaning}. Those that are not come last."
    return Chart(title, [Series("Tasks")], sorted(points, key=lambda point: -point.values[0]), note)


def _spread(tasks: QuerySet[Task], column: str, title: str) -> Chart:
    counts = dict(Task.objects.filter(pk__in=tasks.values("pk")).values_list(column).annotate(count=Count("pk")))
    if not counts:
        return Chart(title, [Series("Tasks")], [])
    width = math.ceil((max(counts) + 1) / MOST_COLUMNS)
    bins: Counter[int] = Counter()
    for size, count in counts.items():
        bins[size // width] += count
    points = [
        Point(str(n) if width == 1 else f"{n * width}–{(n + 1) * width - 1}", [bins[n]]) for n in range(max(bins) + 1)
    ]
    mean = sum(size * count for size, count in counts.items()) / sum(counts.values())
    return Chart(title, [Series("Tasks")], points, f"How many tasks have each number. The mean is {mean:.1f}.")
