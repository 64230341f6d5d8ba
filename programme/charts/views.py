from dataclasses import replace

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from authoring import selectors
from authoring.models import Task
from core.access import current_user, get_project
from core.templating import rendered
from programme.charts.coverage import coverage_charts, spread_charts
from programme.charts.flow import flow_charts
from programme.task_list.cached_counts import recently
from programme.task_list.filter_menus import filter_context
from programme.task_list.filters import Filter


@require_GET
def charts(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    chosen = replace(Filter.read(request.GET), state="")

    def draw(found: QuerySet[Task]) -> str:
        if not found.exists():
            return ""
        flow = dict(zip(("funnel", "throughput", "time", "rework"), flow_charts(found), strict=True))
        spreads, coverage = spread_charts(found), coverage_charts(project, found, chosen)
        return rendered("programme/charts/drawn_charts.html", **flow, spreads=spreads, coverage=coverage)

    context = {
        "only_own": selectors.sees_only_own(user, project),
        "charts": recently(user, project, f"charts {chosen.query}", chosen.tasks(user, project), draw),
    }
    return render(request, "programme/charts/charts.html", context | filter_context(user, project, chosen))
