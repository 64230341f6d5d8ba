from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_GET, require_POST

from authoring import selectors
from authoring.drafts import services as drafts
from authoring.models import Label, State, Task
from authoring.samples import FIRST
from authoring.secrecy.kinship import holders_of
from core.access import allows, current_user, get_project, require
from core.models import Project
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from programme.queues import claims
from programme.queues.writers import writers
from programme.task_list import bulk_actions, filters, selection
from programme.task_list.filter_menus import filter_context
from programme.task_list.filters import ARCHIVED, Filter
from worlds.inputs.fields import typed_text
from worlds.services import outlines_of, seeds_of

TASKS_A_PAGE = 50
OWN_PAGES = ("export", "add-honesty")  # These actions go on to the page of that name.
DONE = {
    "submit": "Submitted",
    "tag": "Tagged",
    "assign": "Assigned",
    "archive": "Archived",
    "restore": "Restored",
    "hold_out": "Held out",
    "lift_hold": "Lifted the hold on",
}


@require_GET
def tasks(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    chosen, visible = Filter.read(request.GET), selectors.visible_tasks(user, project)
    counts, archived = _counts(chosen.narrow(selectors.visible_tasks(user, project, archived=None)))
    # Far down the list, the database passes over thousands of rows, which is quicker with nothing but their ids.
    paginator = Paginator(
        chosen.tasks(user, project).order_by("-updated_at", "pk").values_list("pk", flat=True), TASKS_A_PAGE
    )
    # Known already, which saves searching once more.
    paginator.count = {**counts, "": sum(counts.values()), ARCHIVED: archived}.get(chosen.state, 0)
    listed: Page[Any] = paginator.get_page(request.GET.get("p"))
    listed.object_list = _with_tags(list(listed.object_list))
    context = {
        "listed": listed,
        "states": [(one, counts.get(one, 0)) for one in State if one in counts or one == chosen.state],
        "total": sum(counts.values()),
        "archived": archived,
        "saved": project.saved_filters.filter(owner=user),
        "can_write": allows(user, project, "write"),
        "writers": writers(project) if allows(user, project, "manage") else None,
        "is_new_here": not chosen.given and not visible.filter(author=user).exists(),
        "to_review": claims.count_waiting(user, project),
    }
    return render(request, "programme/task_list/tasks.html", context | filter_context(user, project, chosen))


@require_POST
def saved_filters(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    chosen = Filter.read(request.POST)
    if "remove" in request.POST:
        filters.remove_filter(actor=user, project=project, name=typed_text(request.POST, "remove"))
    else:
        filters.save_filter(actor=user, project=project, name=typed_text(request.POST, "name"), chosen=chosen)
    return _to_list(project, chosen)


@require_POST
def bulk(request: HttpRequest, slug: str) -> HttpResponse:
    """Act on the ticked tasks, or with `all` on every task that the list's filter matches."""
    user = current_user(request)
    project = get_project(user, slug)
    data, chosen = request.POST, Filter.read(request.POST)
    action = data.get("action", "")
    require(user, project, "view" if action == "export" else "write")
    if action in OWN_PAGES and "all" in data:
        return redirect(f"{reverse(action, args=[slug])}?{chosen.query}")
    ticked = selection.read(user, project, data)
    if action in OWN_PAGES:
        outcome = bulk_actions.Outcome(done=[task for task in ticked.tasks if not task.archived_at])
        outcome.refused = [(task, "This task is archived.") for task in ticked.tasks if task.archived_at]
    else:
        outcome = bulk_actions.act_on_many(
            actor=user,
            project=project,
            tasks=ticked.tasks,
            action=action,
            tag=typed_text(data, "new_tag"),
            person_id=data.get("person", ""),
            reason=typed_text(data, "reason"),
            authors_seen=ticked.authors_seen,
        )
    if outcome.refused or ticked.out_of_sight:
        messages.error(request, selection.why_left(outcome, ticked.out_of_sight))
    if outcome.done and action in OWN_PAGES:
        query = urlencode({"task": [task.pk for task in outcome.done]}, doseq=True)
        return redirect(f"{reverse(action, args=[slug])}?{query}")
    if outcome.done:
        messages.success(request, f"{DONE[action]} {counted(len(outcome.done), 'task')}.")
    return _to_list(project, chosen)


def new_task(request: HttpRequest, slug: str) -> HttpResponse:
    """Create a task. An assignment's link says which world, tier and tag it is for."""
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "write")
    wanted = Filter.read(request.GET)
    latest = selectors.visible_tasks(user, project).order_by("pk").last()
    usual = latest.spec.worlds[0].world if latest else FIRST
    starts = {
        f"{name}/{version.seed.name}": (outline, version)
        for name, outline in sorted(outlines_of(project).items(), key=lambda entry: entry[0] != usual)
        if wanted.world in ("", name)
        for version in seeds_of(project, name)
    }
    if request.method != "POST":
        seed = latest and f"{usual}/{latest.spec.worlds[0].seed}"
        context = {"project": project, "starts": starts, "wanted": wanted}
        context["usual"] = seed if seed in starts else next(iter(starts), None)
        return render(request, "programme/task_list/new_task.html", context)
    if request.POST.get("start") not in starts:
        raise UserError("Choose the data that the task starts from.")
    world, version = starts[request.POST["start"]]
    task = drafts.create_task(
        actor=user,
        project=project,
        title=typed_text(request.POST, "title"),
        world=world.name,
        seed=version.seed.name,
        tier=wanted.tier or None,
        tags=[wanted.tag] if wanted.tag else [],
    )
    return redirect("task-data", task.pk)


def _with_tags(ids: list[int]) -> list[Task]:
    """Load the tasks in this order, each with its `tags`, its `author_name` and only what else the list shows."""
    shown = Task.objects.only("key", "title", "request", "state", "updated_at", "author").annotate(
        author_name=F("author__name")
    )
    tasks: dict[int, Any] = shown.in_bulk(ids)
    tags = defaultdict(list)
    labels = Label.objects.filter(task__in=ids, kind=Label.Kind.TAG).order_by("value")
    for pk, tag in labels.values_list("task", "value"):
        tags[pk].append(tag)
    held_out = holders_of(ids)
    for pk, task in tasks.items():
        task.tags, task.held_out = tags[pk], pk in held_out
    return [tasks[pk] for pk in ids]


def _counts(tasks: QuerySet[Task]) -> tuple[dict[str, int], int]:
    """Count the tasks in each state, and the archived ones."""
    rows = tasks.values_list("state").annotate(every=Count("pk"), archived=Count("archived_at")).order_by()
    return {state: every - archived for state, every, archived in rows if every > archived}, sum(row[2] for row in rows)


def _to_list(project: Project, chosen: Filter) -> HttpResponse:
    return redirect(f"{reverse('tasks', args=[project.slug])}?{chosen.query}".removesuffix("?"))
