"""Submitting a draft, validating it in a worker, and other people's decisions."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from authoring import judging, selectors
from authoring.drafts import services as drafts
from authoring.drafts import states
from authoring.models import Decision, Review, Revision, Standards, State, Submission, Task
from authoring.notifications import notify
from authoring.secrecy import kinship
from authoring.validation import reports, thresholds
from core import audit, jobs
from core.access import Actor, allows, require
from core.models import Job, User
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Report
from goldsmith_runtime.task_file.spec import TaskSpec
from programme import comments
from programme.blind_solves.services import solve_for
from programme.queues import claims, holdups
from verification.difficulty_filter import filtering
from verification.difficulty_filter.sortings import sorting_of
from verification.models import Sort

VALIDATE = "validate_submission"
VERBS: dict[str, str] = {
    Decision.APPROVED: "approved",
    Decision.CHANGES_REQUESTED: "asked for changes to",
    Decision.REJECTED: "rejected",
}


@transaction.atomic
def submit(*, actor: Actor, task: Task, version: int) -> Submission:
    """Freeze the draft and queue its validation. Submitting twice, as a double click does, gives one submission."""
    require(actor, task.project, "write")
    task = drafts.locked(task, version)
    current = selectors.current_submission(task)
    if current and current.state in selectors.HANDED_IN:
        return current
    if current and current.state == State.REJECTED:
        raise UserError("This version was rejected, so it cannot be submitted again unchanged.")
    kinship.mark(task, *kinship.with_variants(task.spec))
    if _repeats_rejected(task):
        raise UserError("This was rejected before, under another id or other tags. Change it before you submit it.")
    standards, revision = selectors.standards_of(task.project), drafts.freeze(task)
    submission = Submission.objects.create(
        revision=revision,
        submitted_by=actor,
        approvals_needed=standards.approvals_needed,
        needs_solve=standards.blind_solve,
        solve=solve_for(task),
    )
    payload = {"submission": submission.pk}
    submission.job = jobs.enqueue(project=task.project, kind=VALIDATE, payload=payload, actor=actor)
    submission.save()
    states.settle_one(task)
    _record(actor, task, "task.submitted", submission)
    return submission


def submit_with_honesty(*, actor: Actor, task: Task, earlier: Submission, report: Report) -> None:
    """Hand a task in again for its author, in the transaction that added the honesty verifier to `earlier`'s content.

    `report` is its validation. It is asked for what `earlier` was, and the trials' filter is not paid for again.
    """
    kept = ("submitted_by", "approvals_needed", "needs_solve", "solve", "solve_waiver", "waived_by")
    submission = Submission.objects.create(
        revision=drafts.freeze(task),
        report=reports.packed(report),
        grader=report.grader,
        accepted=True,
        validated_at=timezone.now(),
        was_approved_without_honesty=earlier.state == State.APPROVED,
        **{name: getattr(earlier, name) for name in kept},
    )
    states.settle_one(task)
    _record(actor, task, "task.submitted_again", submission)


def _repeats_rejected(task: Task) -> bool:
    """Say whether this content was rejected before, in this task or an older relative, under any id or tags.

    Newer tasks do not count, since a copy may be rejected just for being one.
    """
    earlier = task.project.tasks.filter(kinship.with_kin([task.pk]), pk__lte=task.pk)
    rejections = Review.objects.filter(submission__revision__task__in=earlier, decision=Decision.REJECTED)
    rejected = Revision.objects.filter(pk__in=rejections.values("submission__revision"))
    return any(_substance(revision.spec) == _substance(task.spec) for revision in rejected)


def _substance(spec: TaskSpec) -> str:
    title = drafts.columns_of(spec)["title"]
    return spec.model_copy(update={"id": "", "tags": [], "title": title.split("Copy of ")[-1]}).digest()


def validate_submission(job: Job) -> None:
    submission = Submission.objects.select_related("revision").get(pk=job.payload["submission"])
    jobs.report_progress(job, 1, 2, "Replaying the gold and testing the verifiers")
    report = thresholds.validate(job.project, judging.case_of(job.project, submission.revision.spec))
    _store_report(submission, report)
    if can_be_submitted(report):
        filtering.sort_if_tried(None, job.project, submission.revision.spec)


def follow_job(job: Job, error: str = "") -> None:
    """Bring the task's state in step with its validation job. While that has failed, the task is a draft."""
    states.settle(Task.objects.filter(revisions__submissions=job.payload["submission"]))


def can_be_submitted(report: Report) -> bool:
    return report.ready and not report.unanswered


def report_of(submission: Submission) -> Report:
    """Return the report that the submission got when it was made, by the rules of that time."""
    return reports.unpacked(submission.report)


def checklist_for(submission: Submission, standards: Standards) -> list[str]:
    """Return the lines to tick before approving. They have been ticked already for a task that was approved."""
    return [] if submission.was_approved_without_honesty else list(standards.checklist)


def is_suspect(task: Task) -> bool:
    sorting = sorting_of(task.project, task.spec)
    return sorting is not None and sorting.sort == Sort.SUSPECT


def why_not_reviewer(user: User, submission: Submission) -> str | None:
    task = submission.revision.task
    if Task.objects.filter(selectors.worked_on_by(user), pk=task.pk).exists():
        return "You worked on this task, so another person has to review it."
    if not allows(user, task.project, "review"):
        return "Only a reviewer or a lead of this project can decide."
    if submission.reviews.filter(reviewer=user, lapsed_because="").exists():
        return "You have approved it. The next approval has to come from another person."
    if (holder := selectors.holder_of(submission)) and holder != user:
        return f"{holder.name} is reviewing it now."
    return None


@transaction.atomic
def decide(
    *,
    actor: User,
    task: Task,
    version: int,
    decision: str,
    comment: str = "",
    checked: Collection[str] = (),
    trials_answer: str = "",
    submission_id: int | None = None,
) -> Review:
    """Record a reviewer's decision, which is one of Decision.

    `checked` holds the lines of the project's checklist that the reviewer ticked. `submission_id` names the round that
    they read: a task can be sent back and come again at the same version.
    """
    require(actor, task.project, "review")
    # The lock keeps an edit or a second decision from slipping in beside this one.
    task = drafts.locked(task, version)
    submission = selectors.current_submission(task)
    if submission is None or submission.state != State.IN_REVIEW:
        raise UserError("This task is not waiting for review. Reload the page.")
    if submission_id not in (None, submission.pk):
        raise UserError("This task was sent back and submitted again since you opened it. Reload the page to see why.")
    if reason := why_not_reviewer(actor, submission):
        raise UserError(reason)
    checklist = checklist_for(submission, selectors.standards_of(task.project))
    _check_grounds(task, decision, comment, unticked=[line for line in checklist if line not in checked])
    comments.check_length(trials_answer := trials_answer.strip())
    if decision == Decision.APPROVED and not trials_answer and is_suspect(task):
        raise UserError(
            "The trials mark this task suspect. To approve it, read them and answer why it is sound all the same. "
            "If the page has no box for that, reload it."
        )
    ticked = [line for line in checklist if line in checked]
    review = submission.reviews.create(
        reviewer=actor, decision=decision, comment=comment, checked=ticked, trials_answer=trials_answer
    )
    states.settle_one(task)
    claims.release(actor=actor, task=task)
    _record(actor, task, f"task.{decision}", submission)
    text = f"{actor.name} {VERBS[decision]} “{task.title}”."
    given = submission.reviews.filter(lapsed_because="")
    if decision == Decision.APPROVED and (more := submission.approvals_needed - given.count()):
        text += f" It needs {more} more."
    notify(actor=actor, project=task.project, people=[task.author, submission.submitted_by], task=task, text=text)
    if decision == Decision.CHANGES_REQUESTED:
        holdups.report(task.project, Task.objects.filter(pk=task.pk))
    return review


def _check_grounds(task: Task, decision: str, comment: str, unticked: list[str]) -> None:
    if decision not in Decision.values:
        raise UserError("Choose whether to approve, ask for changes or reject.")
    comments.check_length(comment)
    if decision == Decision.APPROVED and unticked:
        raise UserError(f"Tick the whole checklist before approving. Not ticked: {unticked[0]}")
    if decision == Decision.REJECTED and not comment:
        raise UserError("Say why it is rejected.")
    if decision == Decision.CHANGES_REQUESTED and not (comment or task.comments.filter(resolved_by=None).exists()):
        raise UserError("Say what should change, so that the author can act on it.")


@transaction.atomic
def _store_report(submission: Submission, report: Report) -> None:
    # The task is locked before its submission, as everywhere, so that no two transactions wait for each other.
    locking = Task.objects.select_for_update(of=["self"]).select_related("project").defer("content", "searched")
    task, accepted = locking.get(pk=submission.revision.task_id), can_be_submitted(report)
    is_first = Submission.objects.filter(pk=submission.pk, accepted=None).update(
        report=reports.packed(report), grader=report.grader, accepted=accepted, validated_at=timezone.now()
    )
    if not is_first:
        return
    states.settle_one(task)
    holdups.report(task.project, Task.objects.filter(pk=task.pk), actor=submission.submitted_by, email=False)
    if not accepted:
        # Not by email: whoever submits a thousand tasks at once may have hundreds of these.
        people, text = [task.author, submission.submitted_by], f"“{task.title}” did not pass validation."
        notify(actor=None, project=task.project, people=people, task=task, text=text, email=False)
        return
    # With the report, so that a job that runs again does not start the filter again.
    filtering.start_trials(None, task.project, submission.revision.spec)
    if (last := selectors.reviews_of(task).first()) and last.decision == Decision.CHANGES_REQUESTED:
        text = f"“{task.title}”, which you sent back, has been submitted again."
        notify(actor=None, project=task.project, people=[last.reviewer], task=task, text=text)


def _record(actor: Actor, task: Task, action: str, submission: Submission) -> None:
    number = submission.revision.number
    audit.record(
        actor=actor, project=task.project, action=action, subject=task.key, digest=task.digest, revision=number
    )
