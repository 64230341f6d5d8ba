from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from authoring import selectors
from authoring.data.changes import seed_changes
from authoring.drafts.differences import differences
from authoring.models import Decision, State, Submission
from authoring.task_page.lookups import row_titles
from authoring.task_page.page import TaskPage, task_action, task_view
from authoring.task_page.steps import show_steps
from authoring.task_page.threads import Threads
from authoring.validation import reports, thresholds
from core.access import allows, current_user, get_project
from goldsmith_runtime.english import counted
from goldsmith_runtime.results import Report
from programme import comments
from programme.blind_solves import services as solving
from programme.blind_solves.grading import graded_solve
from programme.queues import claims, holdups
from programme.review import approving_again, services
from programme.review.checklist import checklist
from programme.review.claimed import claims_of
from worlds.inputs.fields import typed_text

DECIDED: dict[str, str] = {
    Decision.APPROVED: "You approved “{}”.",
    Decision.CHANGES_REQUESTED: "You sent “{}” back to its author.",
    Decision.REJECTED: "You rejected “{}”.",
}


@task_view
def submit(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        services.submit(actor=page.user, task=page.task, version=page.version)
        return page.saved(page.url("task-submit"))
    submission = selectors.current_submission(page.task)
    context: dict[str, object] = {"submission": submission}
    if page.task.state != State.VALIDATING:
        report = _report(page, submission)
        context |= {"report": report, "checks": checklist(report), "can_submit": services.can_be_submitted(report)}
        context["claimed"] = claims_of(page.spec, report)
    return trigger_client_event(page.section("submit", "programme/review/submit.html", context), "task-changed")


@task_view
def review(page: TaskPage) -> HttpResponse:
    if page.request.method == "POST":
        return _waive_solve(page) if "waiver" in page.request.POST else _decide(page)
    submission = selectors.current_submission(page.task)
    reviews = list(selectors.reviews_of(page.task))
    earlier = [one for one in reviews if submission is None or one.submission_id != submission.pk]
    # Only someone who has read the task before is spared the rest of it.
    own = next((one for one in earlier if one.reviewer == page.user), None)
    since = own or next(iter(earlier), None)
    context: dict[str, object] = {
        "reviews": reviews,
        "since": since,
        "has_read": own is not None and page.task.state == State.IN_REVIEW,
        "differences": differences(since.submission.revision.spec, page.spec) if since else [],
    }
    if submission and submission.accepted:
        context |= _submitted(page, submission)
        if submission.was_approved_without_honesty and page.task.state == State.IN_REVIEW:
            context["has_read"] = True
        counting = [one for one in reviews if one not in earlier and not one.lapsed_because]
        context["approvals"] = sum(one.decision == Decision.APPROVED for one in counting)
    return trigger_client_event(page.section("review", "programme/review/review.html", context), "task-changed")


@require_POST
def next_task(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    project = get_project(user, slug)
    if task := claims.claim_next(actor=user, project=project):
        return redirect("task-review", task.pk)
    messages.info(request, "No task is waiting for your review.")
    return redirect("project-home", slug)


@require_POST
def approve_again(request: HttpRequest, slug: str) -> HttpResponse:
    user = current_user(request)
    if count := approving_again.approve_all(actor=user, project=get_project(user, slug)):
        messages.success(request, f"You approved {counted(count, 'task')} again.")
    else:
        messages.info(request, "None could be approved unread. A task that its trials mark suspect needs a review.")
    return redirect("project-home", slug)


@task_action
def skip(page: TaskPage) -> HttpResponse:
    claims.release(actor=page.user, task=page.task)
    if not claims.is_another_waiting(page.user, page.task):
        messages.info(page.request, "You put it back. No other task is waiting for your review.")
        return HttpResponseClientRedirect(reverse("project-home", args=[page.project.slug]))
    return _on_to_the_next(page)


@task_action
def renew(page: TaskPage) -> HttpResponse:
    claims.renew(actor=page.user, task=page.task)
    return HttpResponse(status=204)


@task_action
def comment(page: TaskPage) -> HttpResponse:
    data = page.request.POST
    text, anchor = typed_text(data, "text"), data.get("anchor", "").replace("\0", "")
    comments.add_comment(actor=page.user, task=page.task, anchor=anchor, text=text, version=page.number("version", 0))
    return _thread(page, anchor)


@task_action
def resolve(page: TaskPage, comment_id: int) -> HttpResponse:
    found = get_object_or_404(page.task.comments, pk=comment_id)
    comments.resolve(actor=page.user, comment=found, resolved="reopen" not in page.request.POST)
    return _thread(page, found.anchor)


def _decide(page: TaskPage) -> HttpResponse:
    data = page.request.POST
    decided = services.decide(
        actor=page.user,
        task=page.task,
        version=page.version,
        decision=data.get("decision", ""),
        comment=typed_text(data, "comment"),
        checked=[line for name in data if name.startswith("checked.") for line in data.getlist(name)],
        trials_answer=typed_text(data, "trials_answer"),
        submission_id=page.number("submission_id", 0) or None,
    )
    messages.success(page.request, DECIDED[decided.decision].format(page.task.title))
    return _on_to_the_next(page)


def _waive_solve(page: TaskPage) -> HttpResponse:
    solving.waive(actor=page.user, task=page.task, version=page.version, reason=typed_text(page.request.POST, "waiver"))
    return page.saved(page.url("task-review"))


def _on_to_the_next(page: TaskPage) -> HttpResponse:
    following = claims.claim_next(actor=page.user, project=page.project) or page.task
    return HttpResponseClientRedirect(reverse("task-review", args=[following.pk]))


def _report(page: TaskPage, submission: Submission | None) -> Report:
    """Return the task's report by today's rules: the one that a worker stored, or else a new one."""
    if submission is None or not submission.accepted:
        return page.whole_report
    if report := reports.current(submission):
        return report
    report = page.whole_report
    # A threshold that was raised later does not reach a task that has passed.
    return replace(report, findings=[one for one in report.findings if one.code != thresholds.CODE])


def _submitted(page: TaskPage, submission: Submission) -> dict[str, object]:
    report = _report(page, submission)
    new = [finding for finding in report.findings if not finding.reason]
    accepted = submission.new_findings.exclude(accepted_at=None).select_related("accepted_by") if new else []
    return {
        "submission": submission,
        "report": report,
        "new_findings": new,
        "accepted": {(finding.key, finding.severity): finding for finding in accepted},
        "claimed": claims_of(page.spec, report),
        "to_tick": services.checklist_for(submission, page.standards),
        "steps": show_steps(page.worlds, page.replay, page.spec.gold),
        "seed_changes": [seed_changes(page.case, world) for world in page.case.starts],
        "users": _acting_users(page),
        "graded": submission.solve and graded_solve(submission.solve, page.case, page.worlds, with_gold=True),
        "cannot_decide": services.why_not_reviewer(page.user, submission),
        "is_suspect": services.is_suspect(page.task),
        "is_held_up": holdups.is_held_up(page.task),
        "may_manage": allows(page.user, page.project, "manage"),
        "is_held": selectors.holder_of(submission) == page.user,
    }


def _thread(page: TaskPage, anchor: str) -> HttpResponse:
    return page.part("programme/review/thread.html", {"thread": Threads(page.task).on(anchor), "can_add": True})


def _acting_users(page: TaskPage) -> list[str]:
    names = []
    for use in page.spec.worlds:
        table, key = page.worlds[use.world].user_table, use.user or ""
        names.append(row_titles(page.case, use.world, {table: [key]})[table].get(key, key))
    return names
