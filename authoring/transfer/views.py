"""The Export section of a task's page."""

from django.http import HttpResponse

from authoring.workbench.page import TaskPage, task_view


@task_view
def section(page: TaskPage) -> HttpResponse:
    return page.section("export", "transfer/section.html")
