"""Validates accepted tasks again when the grader has changed. Their states and approvals stay as they are.

What is left to do follows from each submission's `grader`, so the work can stop anywhere. It is done by a chain of
short jobs, one at a time for the whole site, so that it never holds up an author's validation or a worker's exit.
"""

import logging
import time
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from authoring import judging
from authoring.models import NewFinding, Recheck, State, Submission, Task
from authoring.notifications import notify
from authoring.validation import reports
from authoring.validation.variants import with_variant_findings
from core import jobs
from core.models import Job, Project
from goldsmith_runtime.engine.sandbox.turns import Busy
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Report
from goldsmith_runtime.version import grader_version
from programme.queues import holdups

logger = logging.getLogger(__name__)

RECHECK = "recheck_tasks"
STANDING = (State.AWAITING_SOLVE, State.IN_REVIEW, State.APPROVED)
SECONDS_A_JOB = 8
MOST_A_JOB = 200
LOOK_EVERY_SECONDS = 60  # An undo, or restoring an archived task, can bring an old approval back at any time.
REST_AFTER_FAILURE = timedelta(hours=1)


@dataclass(frozen=True)
class Progress:
    total: int
    left: int

    @property
    def done(self) -> int:
        return self.total - self.left


def standing(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Keep the tasks that rest on a validation: those that are approved, or on their way there."""
    return tasks.filter(state__in=STANDING, archived_at=None)


def progress_in(project: Project) -> Progress:
    tasks = standing(project.tasks.all())
    return Progress(tasks.count(), _due(tasks).count())


def outdated(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    return submissions.exclude(grader=grader_version())


@transaction.atomic
def start_if_due() -> None:
    """Queue a job for a project that has tasks to recheck, unless one is under way. Two at once would do no harm."""
    rechecks = Job.objects.filter(kind=RECHECK)
    if rechecks.filter(state__in=(Job.State.QUEUED, Job.State.RUNNING)).exists():
        return
    failed = rechecks.filter(state=Job.State.FAILED, finished_at__gt=timezone.now() - REST_AFTER_FAILURE)
    for project in Project.objects.exclude(pk__in=failed.values("project")).order_by("pk"):
        if _due(standing(project.tasks.all())).exists():
            jobs.enqueue(project=project, kind=RECHECK, payload={}, actor=None)
            return


def recheck_some(job: Job) -> None:
    """Recheck tasks for a few seconds. Those in review come first, since people are deciding on them."""
    ends = time.monotonic() + SECONDS_A_JOB
    due = _due(standing(job.project.tasks.all())).order_by("-state", "pk")
    for pk in filter(None, due.values_list("submission_id", flat=True)[:MOST_A_JOB]):
        try:
            recheck(job.project, pk, unhurried=True)
        except Busy:
            time.sleep(1)
        if time.monotonic() > ends:
            return


def carry_on(job: Job) -> None:
    announce_if_done(job.project)
    start_if_due()


def recheck(project: Project, submission_id: int, *, unhurried: bool) -> None:
    """Validate a submission by today's rules. The project's thresholds are left out, since no upgrade changes them."""
    submission = (
        outdated(Submission.objects.filter(pk=submission_id)).select_related("revision").defer("report").first()
    )
    if submission is None:
        return
    spec = submission.revision.spec
    try:
        report = judging.validate(judging.case_of(project, spec), unhurried=unhurried)
        report = with_variant_findings(project, spec, report)
    except RuntimeError:  # A fault in the sandbox on one task must not keep all later ones from being checked.
        logger.exception("The task %s could not be rechecked.", spec.id)
        report = Report([judging.stopped(UserError("It hit a fault of its own. The worker's log has the details."))])
    _store(submission, report)


@transaction.atomic
def announce_if_done(project: Project) -> None:
    """Tell the leads of all that was found, in one notice, once the project has no task left to recheck."""
    tasks = standing(project.tasks.all())
    found = NewFinding.objects.filter(submission__in=tasks.values("submission_id"), accepted_at=None)
    if _due(tasks).exists() or not found.filter(is_announced=False).update(is_announced=True):
        return
    count, errors = (some.values("submission").distinct().count() for some in (found, found.filter(severity="error")))
    text = (
        f"Goldsmith’s rules have changed, and find something new in {counted(count, 'task')} that had passed "
        f"validation, with errors in {errors or 'none'}. Every approval stands. See New findings on your home page."
    )
    notify(actor=None, project=project, people=holdups.staff(project, "manage"), text=text)


def _due(tasks: QuerySet[Task]) -> QuerySet[Task]:
    return tasks.filter(submission_id__in=outdated(Submission.objects.all()).values("pk"))


@transaction.atomic
def _store(submission: Submission, report: Report) -> None:
    """Store the report and its new findings. One that a lead has accepted stays accepted for as long as it is found."""
    if not outdated(Submission.objects.filter(pk=submission.pk)).update(grader=grader_version()):
        return
    Recheck.objects.update_or_create(submission=submission, defaults={"report": reports.packed(report)})
    # Validation accepts a task only if each finding has a reason, so any that has none is new.
    found = {(one.key.replace("\0", ""), one.severity): one for one in report.findings if not one.reason}
    earlier = {(one.key, one.severity): one for one in submission.new_findings.all()}
    submission.new_findings.filter(pk__in=[earlier[gone].pk for gone in earlier.keys() - found.keys()]).delete()
    for (key, severity), finding in found.items():
        row = earlier.get((key, severity)) or NewFinding(submission=submission, key=key, severity=severity)
        row.code, row.message = finding.code, finding.message.replace("\0", "")
        row.save()
