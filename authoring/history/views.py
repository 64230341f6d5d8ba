from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from authoring.drafts.differences import differences
from authoring.history import edits
from authoring.task_page.page import TaskPage, task_action, task_view

ENTRIES_A_PAGE = 20


@task_view
def history(page: TaskPage) -> HttpResponse:
    listed = Paginator(page.task.snapshots.select_related("author"), ENTRIES_A_PAGE).get_page(page.number("p", 1))
    snapshots = list(listed)
    older = [*snapshots[1:], page.task.snapshots.filter(version__lt=snapshots[-1].version).first()]
    entries = [
        (snapshot, differences(previous.spec, snapshot.spec) if previous else [])
        for snapshot, previous in zip(snapshots, older, strict=True)
    ]
    return page.section("history", "authoring/history/section.html", {"entries": entries, "listed": listed})


@task_action
def restore(page: TaskPage, version: int) -> HttpResponse:
    snapshot = get_object_or_404(page.task.snapshots, version=version)
    edits.restore(page.draft, snapshot)
    return page.saved(page.url("task-history"))


@task_action
def undo(page: TaskPage) -> HttpResponse:
    task = edits.undo(page.draft)
    messages.success(page.request, f"{task.snapshots.latest('version').summary}.")
    return page.saved(page.here)
