from django.contrib import messages
from django.http import HttpResponse
from django_htmx.http import HttpResponseClientRedirect

from authoring.held_out import services
from authoring.held_out.selectors import standing_of
from authoring.task_page.page import TaskPage, task_action
from core.access import require
from worlds.inputs.fields import typed_text


@task_action
def hold_out(page: TaskPage) -> HttpResponse:
    services.hold_out(actor=page.user, task=page.task)
    messages.success(page.request, "This task is now held out.")
    return HttpResponseClientRedirect(page.url("task-export"))


@task_action
def lift(page: TaskPage) -> HttpResponse:
    require(page.user, page.project, "manage")
    # After a double click or in a second tab, the hold may be another than the one that the page told of.
    hold = standing_of(page.task).hold
    if hold and page.request.POST.get("holder", str(hold.pk)) == str(hold.pk):
        services.lift(actor=page.user, task=page.task, reason=typed_text(page.request.POST, "reason"))
    if page.is_held_out:
        messages.warning(page.request, "This task is still held out, by another hold.")
    else:
        messages.success(page.request, "This task is no longer held out.")
    return HttpResponseClientRedirect(page.url("task-export"))
