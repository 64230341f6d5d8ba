"""The admin's page of queues, workers and jobs."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_GET, require_POST

from core.access import current_user, require_admin
from core.models import Job
from core.operations import retrying, status

PAGE_SIZE = 20
RUNNING_SHOWN = 8


@require_GET
def jobs(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    running = retrying.jobs_of_site(user, Job.State.RUNNING)
    context = {
        "queues": status.queues(),
        "workers": status.workers(),
        # Validation first: a hundred trials would hide it.
        "running": [retrying.describe(job) for job in running.order_by("-queue", "pk")[:RUNNING_SHOWN]],
        "more_running": max(running.count() - RUNNING_SHOWN, 0),
    }
    listed = Paginator(retrying.jobs_of_site(user, Job.State.FAILED), PAGE_SIZE).get_page(request.GET.get("p"))
    failed = [retrying.describe(job) for job in listed]
    may_retry_all = listed.has_other_pages() or sum(not one.obstacle for one in failed) > 1
    context |= {"listed": listed, "failed": failed, "may_retry_all": may_retry_all}
    return render(request, "core/operations/jobs.html", context)


@require_POST
def retry(request: HttpRequest, job: int) -> HttpResponse:
    user = current_user(request)
    require_admin(user)
    if retrying.retry(actor=user, job=get_object_or_404(Job, pk=job)):
        messages.success(request, f"Job {job} is queued again.")
    else:
        messages.info(request, f"Job {job} has already been retried.")
    return redirect("jobs")


@require_POST
def retry_all(request: HttpRequest) -> HttpResponse:
    if count := retrying.retry_all(actor=current_user(request)):
        messages.success(request, f"{count:,} {pluralize(count, 'job is,jobs are')} queued again.")
    else:
        messages.info(request, "No failed job is left to retry.")
    return redirect("jobs")
