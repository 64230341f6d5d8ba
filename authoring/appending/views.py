"""The page on which a task is appended. It opens from the More menu."""

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_GET
from django_htmx.http import HttpResponseClientRedirect

from authoring.appending.services import append_task
from authoring.selectors import matching, visible_tasks
from authoring.task_page.page import TaskPage, task_form, task_view
from goldsmith_runtime.errors import UserError
from worlds.inputs.fields import typed_text
from worlds.inputs.row_search import OPTIONS_SHOWN


@task_form
def append(page: TaskPage) -> HttpResponse:
    if page.request.method != "POST":
        return page.section("gold", "authoring/appending/append.html", {"following": None})
    if not (other := page.number("other", 0)):
        raise UserError("Choose the task to append.")
    append_task(page.draft, other)
    messages.success(page.request, "Appended. Now reword the request and the reply, so that each reads as one.")
    return HttpResponseClientRedirect(page.url("task-gold"))


@require_GET
@task_view
def other_tasks(page: TaskPage) -> HttpResponse:
    others = visible_tasks(page.user, page.project).exclude(pk=page.task.pk)
    found = matching(others, typed_text(page.request.GET, "q")[:200])
    listed = found.values_list("pk", "title", "step_count")[:OPTIONS_SHOWN]
    options = [{"value": str(pk), "text": title, "hint": f"Steps: {steps}"} for pk, title, steps in listed]
    return JsonResponse({"options": options})
