"""The Export section of a task's page."""

from django.http import HttpResponse

from authoring.holdout.selectors import kin_of, releases_with_public, standing_of
from authoring.selectors import visible_tasks
from authoring.workbench.page import TaskPage, task_view
from core.access import allows


@task_view
def section(page: TaskPage) -> HttpResponse:
    kin, manages = kin_of(page.task), allows(page.user, page.project, "manage")
    visible = visible_tasks(page.user, page.project, archived=None)
    context = {
        "standing": standing_of(page.task),
        "kin": list(visible.filter(pk__in=kin).exclude(pk=page.task.pk).only("title").order_by("pk")),
        "public_in": list(releases_with_public(kin).filter(project=page.project)) if manages else [],
        "manages": manages,
    }
    return page.section("export", "transfer/section.html", context)
