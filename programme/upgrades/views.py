"""The lead's pages for new findings and for adding the honesty verifier."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from authoring import selectors
from authoring.selectors import is_id
from core.access import current_user, get_project, require
from core.models import Job, Project, User
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from programme.task_list.filters import Filter, chosen_in
from programme.upgrades import findings, honesty, rechecking
from worlds.inputs.fields import typed_text

TASKS_A_PAGE = 50
LEFT_SHOWN = 20  # for each reason


@require_http_methods(["GET", "POST"])
def new_findings(request: HttpRequest, slug: str) -> HttpResponse:
    user, project = _managed(request, slug)
    if request.method == "POST":
        messages.success(request, _answer(request, user, project))
        return redirect(request.get_full_path())
    is_accepted = "accepted" in request.GET
    found = findings.findings_in(user, project, accepted=is_accepted)
    up_to = found.aggregate(newest=Max("pk"))["newest"]  # First, so that it is never newer than the page.
    kinds = findings.kinds_of(found)
    kind = next((one for one in kinds if one.code == request.GET.get("kind")), kinds[0] if kinds else None)
    tasks = findings.tasks_with(found.filter(code=kind.code if kind else ""))
    listed = Paginator(tasks, TASKS_A_PAGE).get_page(request.GET.get("p"))
    context = {
        "project": project,
        "progress": rechecking.progress_in(project),
        "is_accepted": is_accepted,
        "kinds": kinds,
        "kind": kind,
        "up_to": up_to,
        "listed": listed,
        "rows": findings.with_findings(user, tasks[max(0, listed.start_index() - 1) : listed.end_index()]),
    }
    return render(request, "programme/upgrades/findings.html", context)


@require_GET
def recheck_progress(request: HttpRequest, slug: str) -> HttpResponse:
    project = _managed(request, slug)[1]
    context = {"project": project, "progress": rechecking.progress_in(project), "was_running": True}
    return render(request, "programme/upgrades/rechecking.html", context)


@require_http_methods(["GET", "POST"])
def add_honesty(request: HttpRequest, slug: str) -> HttpResponse:
    """Show what adding the verifier would do to the tasks that the address names, or to all, and start that."""
    user, project = _managed(request, slug)
    tasks = chosen_in(request.GET, selectors.visible_tasks(user, project))
    with_excused = "excused" in request.GET
    if request.method == "POST":
        drafts_only = request.POST.get("which") != "all"
        honesty.start(actor=user, project=project, tasks=tasks, drafts_only=drafts_only, with_excused=with_excused)
        return redirect("honesty-job", slug)
    if (job := honesty.latest_job(project)) and not job.finished_at:
        return redirect("honesty-job", slug)
    context = {
        "project": project,
        "plan": honesty.plan(actor=user, project=project, tasks=tasks, with_excused=with_excused),
        "is_narrowed": "task" in request.GET or bool(Filter.read(request.GET).given),
        "last_job": job,
    }
    return render(request, "programme/upgrades/honesty.html", context)


@require_GET
def honesty_job(request: HttpRequest, slug: str) -> HttpResponse:
    user, project = _managed(request, slug)
    if (job := honesty.latest_job(project)) is None:
        return redirect("add-honesty", slug)
    context = {"project": project, "job": job, "left": _left_by(job, user)}
    return render(request, "programme/upgrades/honesty_job.html", context)


def _managed(request: HttpRequest, slug: str) -> tuple[User, Project]:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "manage")
    return user, project


def _answer(request: HttpRequest, user: User, project: Project) -> str:
    data = request.POST
    ticked = [int(pk) for pk in data.getlist("task") if is_id(pk)]
    if not (ticked or "all" in data) or not is_id(data.get("up_to", "")):
        raise UserError("Tick the tasks first.")
    listed = findings.findings_in(user, project, accepted="accepted" in request.GET)
    found = findings.chosen(listed, typed_text(data, "kind"), None if "all" in data else ticked, int(data["up_to"]))
    match data.get("action"):
        case "accept":
            count = findings.accept(actor=user, project=project, findings=found, reason=typed_text(data, "reason"))
            return f"Accepted that finding on {counted(count, 'task')}."
        case "send_back":
            count = findings.send_back(actor=user, project=project, findings=found, note=typed_text(data, "note"))
            return f"Sent {counted(count, 'task')} back."
        case "check_again":
            count = findings.check_again(actor=user, project=project, findings=found)
            return f"{counted(count, 'task')} will be checked again."
    raise UserError("Choose what to do with the tasks.")


def _left_by(job: Job, user: User) -> list[dict[str, object]]:
    visible = selectors.visible_tasks(user, job.project, archived=None).only("title", "project").order_by("pk")
    return [
        {"reason": reason, "count": len(ids), "tasks": list(visible.filter(pk__in=ids[:LEFT_SHOWN]))}
        for reason, ids in (job.result or {}).get("left", {}).items()
    ]
