"""A project's batches."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from authoring.selectors import is_id, visible_tasks
from core.access import allows, current_user, get_project, require
from core.error_pages import error_response
from core.models import Project, User
from core.versions import Values, seen_by, version_of
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from verification.models import Batch, Outcome, Trial
from verification.reports.wording import who_plays
from verification.trial_pages import progress
from verification.trial_pages.forms import StartForm, start_form
from verification.trials import estimates, services
from verification.trials.order import Order
from verification.trials.selectors import budget_of, outdated, spent

BATCHES_A_PAGE = 20
TRIALS_A_PAGE = 100


def trials(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    visible = _visible_trials(user, project)
    busy = progress.any_unfinished(visible)
    listed = Paginator(progress.batches_of(visible), BATCHES_A_PAGE).get_page(request.GET.get("p"))
    context = {"busy": busy, "listed": listed, "tallies": progress.tallies(listed, visible)}
    money = {"budget": budget_of(project), "spent": spent(project)}
    return _show(request, project, "verification/trial_pages/project.html", context | money | {"form": start_form()})


def estimate(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    try:
        order = StartForm(request.GET).order(user, project)
        guess = estimates.estimate(actor=user, project=project, order=order)
    except UserError as error:
        return render(request, "verification/trial_pages/parts/estimate.html", {"refusal": str(error)})
    context = {"project": project, "estimate": guess, "order": order, "seen": version_of(_order_values(order))}
    context["examiners"] = " · ".join(_parts_in(order))
    return render(request, "verification/trial_pages/parts/estimate.html", context)


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    require(user, project, "write")
    order = StartForm(request.POST).order(user, project)
    if seen_by(request) not in ("", version_of(_order_values(order))):
        now = " · ".join([counted(len(order.specs), "task"), *_parts_in(order)])
        message = f"That is now {now}, so nothing was started. Look at the new cost."
        return trigger_client_event(error_response(request, 422, "The batch has changed", message), "outdated")
    services.start(actor=user, project=project, order=order)
    return HttpResponseClientRefresh()


def _order_values(order: Order) -> Values:
    """Return what must not change between the estimate and the start, or it would be paid for unseen."""
    return {"The number of tasks": len(order.specs), "The other models": _parts_in(order)}


def _parts_in(order: Order) -> list[str]:
    return who_plays({part: model.name for part, model in order.examiners.items()})


def batch(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    found, tasks = _batch(user, project, number), visible_tasks(user, project, archived=None)
    shown = _visible_trials(user, project).filter(batch=found).order_by("task_key", "model", "number")
    [tally] = progress.tallies([found], shown)
    if (outcome := request.GET.get("outcome")) in Outcome.values:
        shown = shown.filter(outcome=outcome).exclude(outdated())
    listed = Paginator(shown.select_related("model"), TRIALS_A_PAGE).get_page(request.GET.get("p"))
    rows = progress.rows(tasks.filter(key__in={trial.task_key for trial in listed}), listed)
    context = {"tally": tally, "rows": rows, "listed": listed, "outcome": outcome, "outcomes": Outcome.choices}
    busy = found.finished_at is None or tally.done < tally.size
    other_judge = services.other_judge_for(found) if not busy and allows(user, project, "manage") else None
    more = {"busy": busy, "other_judge": other_judge}
    return _show(request, project, "verification/trial_pages/batch.html", context | more)


@require_POST
def judge_again(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    user = current_user(request)
    count = services.judge_again(actor=user, batch=_batch(user, get_project(user, slug), number))
    messages.success(request, f"Judging {counted(count, 'trial')} again.")
    return HttpResponseClientRefresh()


@require_POST
def cancel(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    user = current_user(request)
    cancelled = services.cancel(actor=user, batch=_batch(user, get_project(user, slug), number))
    messages.success(request, f"Cancelled {counted(cancelled, 'trial')}.")
    return HttpResponseClientRefresh()


@require_POST
def retry(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """Retry the invalid trials of a whole batch, or of one task in it."""
    user = current_user(request)
    project = get_project(user, slug)
    found, tasks = _batch(user, project, number), visible_tasks(user, project)
    if (only := request.POST.get("task")) is not None:
        tasks = tasks.filter(pk=int(only)) if is_id(only) else tasks.none()
    if not (retried := services.retry(actor=user, project=project, trials=progress.worth_retrying(found, tasks))):
        raise UserError("None can be retried now. A trial of a task that has changed since is stale: run a new one.")
    messages.success(request, f"Retrying {counted(retried, 'trial')}.")
    return HttpResponseClientRefresh()


def _show(request: HttpRequest, project: Project, template: str, context: dict[str, object]) -> HttpResponse:
    can_write = allows(current_user(request), project, "write")
    return render(request, template, {"project": project, "can_write": can_write, **context})


def _visible_trials(user: User, project: Project) -> QuerySet[Trial]:
    return project.trials.filter(task_key__in=visible_tasks(user, project, archived=None).values("key"))


def _batch(user: User, project: Project, number: int) -> Batch:
    return get_object_or_404(progress.batches_of(_visible_trials(user, project)), pk=number)
