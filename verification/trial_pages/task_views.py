"""One task's trials, and one trial."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from authoring.task_page.page import TaskPage, task_action, task_view
from goldsmith_runtime.errors import UserError
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import rule_of
from verification.judge import testing
from verification.models import Trial
from verification.reports.selectors import examiners_of
from verification.reports.wording import describe
from verification.trial_pages import progress, transcript
from verification.trial_pages.forms import start_form
from verification.trials import adopting_runs

BATCHES_A_PAGE = 10


@task_view
def trials(page: TaskPage) -> HttpResponse:
    own = page.project.trials.filter(task_key=page.task.key)
    listed = Paginator(progress.batches_of(own), BATCHES_A_PAGE).get_page(page.request.GET.get("p"))
    # Asked first, or a trial that ends meanwhile would stay on the page as running.
    context = {"busy": progress.is_busy(page.project, own), "listed": listed, "can_write": page.can_edit}
    tallies = {tally.batch.pk: tally for tally in progress.tallies(listed, own)}
    for row in progress.rows([page.task], own.filter(batch__in=tallies).select_related("model")):
        tallies[row.trial.batch_id].rows.append(row)
    context |= {"tallies": tallies.values()}
    if page.request.headers.get("HX-Target") == "live":
        return page.part("verification/trial_pages/parts/task_live.html", context)
    context |= {"form": start_form(), "judge_test": testing.standing_of(page.project, page.spec)}
    return page.section("trials", "verification/trial_pages/task.html", context)


@task_view
def judge_test(page: TaskPage) -> HttpResponse:
    return _judge_test(page)


def _judge_test(page: TaskPage) -> HttpResponse:
    context = {"judge_test": testing.standing_of(page.project, page.spec)}
    return page.part("verification/trial_pages/parts/judge_test.html", context)


@task_action
def test_judge(page: TaskPage) -> HttpResponse:
    testing.start(actor=page.user, task=page.task)
    return _judge_test(page)


@task_view
def trial(page: TaskPage, number: int) -> HttpResponse:
    found = _trial(page, number)
    news = f"{found.state}-{found.saved_turns.count()}"
    if page.request.GET.get("seen") == news:
        return HttpResponse(status=204)
    [row] = progress.rows([page.task], [found])
    setup = describe(found.batch.setup, examiners_of(found, found.spec, str))
    context = {"trial": found, "stale": row.stale, "news": news, "setup": setup, "variant": row.variant}
    try:
        context["reading"] = transcript.read(found)
    except UserError as error:
        context["unplayable"] = str(error)
    if page.request.headers.get("HX-Target") == "live":
        return page.part("verification/trial_pages/parts/trial_live.html", context)
    return page.section("trials", "verification/trial_pages/trial.html", context)


@task_action
def accept(page: TaskPage, number: int) -> HttpResponse:
    adopting_runs.accept(page.draft, _trial(page, number))
    messages.success(page.request, "Accepted. The task’s trials are being graded again.")
    return HttpResponseClientRedirect(page.url("task-trial", number))


@task_action
def start_gold(page: TaskPage, number: int) -> HttpResponse:
    adopting_runs.start_gold(page.draft, _trial(page, number))
    messages.success(page.request, "This is now the gold. Check every step against the policy.")
    return HttpResponseClientRedirect(page.url("task-gold"))


@task_action
def sort(page: TaskPage) -> HttpResponse:
    if rule_of(page.project) is None:
        raise UserError("This project’s filter is off. A lead can turn it on, under Trials.")
    filtering.begin(actor=page.user, project=page.project, spec=page.spec)
    return HttpResponseClientRefresh()


def _trial(page: TaskPage, number: int) -> Trial:
    return get_object_or_404(page.project.trials.select_related("model", "batch"), task_key=page.task.key, pk=number)
