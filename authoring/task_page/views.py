"""The parts of the task page that belong to no one section."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from authoring.drafts import archiving
from authoring.drafts import services as drafts
from authoring.task_page import progress
from authoring.task_page.page import TaskPage, task_action, task_view
from core.files.text import Flaw, check, parse_json
from goldsmith_runtime.engine.sandbox.turns import Busy
from goldsmith_runtime.errors import UserError


@task_view
def task(page: TaskPage) -> HttpResponse:
    """Open a submitted task at the section where it stands, and a draft at its request."""
    section = progress.of(page.task, report=None).next_section
    return redirect(page.url(f"task-{section if page.task.state != 'draft' else 'request'}"))


@task_view
def live_progress(page: TaskPage) -> HttpResponse:
    """Render the stages' marks and the section's `live` parts in one request, so that a draft is validated once."""
    section = page.request.GET.get("section", "")
    try:
        parts = page.live_parts(section, wait=True)
    except Busy:
        return trigger_client_event(HttpResponse(status=204), "ask-again")
    context = {"live_parts": parts, "section": section, "wanted": page.request.GET.getlist("live")}
    return page.part("authoring/task_page/parts/live.html", context)


@task_view
def policy(page: TaskPage) -> HttpResponse:
    return page.part("authoring/task_page/parts/policy.html")


@task_action
def duplicate(page: TaskPage) -> HttpResponse:
    copy = drafts.duplicate_task(actor=page.user, task=page.task)
    messages.success(page.request, "This is your copy. The original is unchanged.")
    return HttpResponseClientRedirect(copy.get_absolute_url())


@task_action
def archive(page: TaskPage) -> HttpResponse:
    archiving.set_archived(page.user, page.task, archived="restore" not in page.request.POST)
    return HttpResponseClientRedirect(page.here)


@task_view
def task_file(page: TaskPage) -> HttpResponse:
    if page.request.method != "POST":
        return page.section("json", "authoring/task_page/task_file.html", {"content": page.spec.to_json()})
    with page.draft.conflicts_first():
        typed_at = page.number("content.version", page.version)
        if typed_at < page.version and not page.request.POST.get("overwrite"):
            raise drafts.EditConflict(page.task, typed_at)
        data = parse_json("The task", page.request.POST.get("content", ""))
        try:
            check(data)
        except Flaw as flaw:
            raise UserError(f"{flaw.key}: {flaw.cause}") from None
        spec = drafts.checked(data)
    drafts.replace_task_file(page.draft, spec, "Edited the JSON")
    return page.saved(page.url("task-json"))
