from django.contrib import messages
from django.http import HttpResponse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from authoring.holdout import services
from authoring.workbench.fields import typed_text
from authoring.workbench.page import TaskPage, task_view


@require_POST
@task_view
def hold_out(page: TaskPage) -> HttpResponse:
    services.hold_out(actor=page.user, task=page.task)
    messages.success(page.request, "This task is now held out.")
    return HttpResponseClientRedirect(page.url("task-export"))


@require_POST
@task_view
def lift(page: TaskPage) -> HttpResponse:
    services.lift(actor=page.user, task=page.task, reason=typed_text(page.request.POST, "reason"))
    messages.success(page.request, "The hold is lifted.")
    return HttpResponseClientRedirect(page.url("task-export"))
