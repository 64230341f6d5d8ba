"""The Export section of a task's page, which also says whether the task is held out or published."""

from django.http import HttpResponse

from authoring.held_out.selectors import standing_of, would_share
from authoring.models import Task
from authoring.secrecy.kinship import covered_by
from authoring.selectors import visible_tasks
from authoring.task_page.page import TaskPage, task_view
from core.access import allows
from publishing.releases.selectors import releases_with_public


@task_view
def section(page: TaskPage) -> HttpResponse:
    standing, manages = standing_of(page.task), allows(page.user, page.project, "manage")
    sources = [found.task_id for found in (standing.hold, standing.publication) if found]
    visible = visible_tasks(page.user, page.project, archived=None)
    context = {
        "standing": standing,
        "linked": list(visible.filter(pk__in=sources).only("project")),
        "kin": [],
        "manages": manages,
    }
    if manages:
        itself = Task.objects.filter(pk=page.task.pk)
        kin = Task.objects.filter(covered_by([page.task.pk]) if standing.hold else would_share(itself))
        kin = Task.objects.filter(pk__in=list(kin.values_list("pk", flat=True)))  # found once, and used twice
        others = visible.filter(pk__in=kin).exclude(pk=page.task.pk)
        context["kin"] = list(others.only("title", "project").order_by("pk"))
        context["public_in"] = list(releases_with_public(kin).filter(project=page.project))
    return page.section("export", "publishing/section.html", context)
