"""The view of the section itself, and of the condition lines that its forms share."""

from django.http import HttpResponse

from authoring.task_page.page import TaskPage, task_view, trying_view
from authoring.verifiers import conditions
from authoring.verifiers.context import condition_lines, table_named


@task_view
def section(page: TaskPage) -> HttpResponse:
    context = {
        "report": page.report,
        "findings": [finding for finding in page.report.findings if finding.place.section == "verifiers"],
        "gold_is_at_fault": any(f.severity == "error" and f.place.section == "gold" for f in page.report.findings),
        "editable": page.can_edit,
        "live": True,
    }
    return page.section("verifiers", "authoring/verifiers/section.html", context)


@trying_view
def redraw_conditions(page: TaskPage) -> HttpResponse:
    data = page.request.POST
    table = table_named(page, data.get("table") or page.request.GET.get("table", ""))
    context = condition_lines(page, table, conditions.read_unfinished(table, data))
    if data.get("operation") == "set":
        context["columns"] = conditions.column_options(table, data.getlist("columns"))
    return page.part("authoring/verifiers/parts/condition_lines.html", context)
