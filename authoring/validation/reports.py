"""The validation that a task's page shows. Making one takes longer than any page, so it is kept.

A report is of one content and one version of the grader, and none of another version is ever handed out as current.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from pydantic import TypeAdapter, ValidationError

from authoring import judging
from authoring.models import State, Submission, Task
from authoring.validation import thresholds
from core import shared_cache
from goldsmith_runtime.results import Report
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.version import grader_version

KEPT_SECONDS = 600
STOPPED_KEPT_SECONDS = 120  # The machine may only have been busy.


def at_hand(task: Task) -> Report | None:
    """Return the task's stored or cached report, without the project's thresholds or its variants' findings."""
    if task.state not in (State.DRAFT, State.VALIDATING, State.NEEDS_FIXES) and (report := _accepted(task)):
        return report
    if kept := shared_cache.get(_key(task)):
        with suppress(ValidationError):  # Another version of Goldsmith left it.
            return unpacked(kept)
    return None


def make(task: Task, case: Case, *, unhurried: bool) -> Report:
    """Validate the task and cache the report. `unhurried` is for when nobody is waiting, and can raise Busy."""
    report = judging.validate(case, unhurried=unhurried)
    if not case.missing:
        shared_cache.put(_key(task), packed(report), STOPPED_KEPT_SECONDS if report.was_stopped else KEPT_SECONDS)
    return report


def current(submission: Submission) -> Report | None:
    """Return the submission's whole report by today's rules, if a worker has made one."""
    return _latest_of(Submission.objects.filter(pk=submission.pk))


def packed(report: Report) -> str:
    return _adapter().dump_json(report).decode()


def unpacked(text: str) -> Report:
    return _adapter().validate_json(text)


def _key(task: Task) -> str:
    return f"report:{task.project_id}:{task.digest}:{grader_version()}"


def _accepted(task: Task) -> Report | None:
    """Return the report that a worker stored for this content, if the content was accepted."""
    accepted = Submission.objects.filter(revision__task=task, revision__digest=task.digest, accepted=True)
    if (report := _latest_of(accepted)) is None:
        return None
    own = [one for one in report.findings if one.code != thresholds.CODE and one.place.section != "variants"]
    return replace(report, findings=own)


def _latest_of(submissions: QuerySet[Submission]) -> Report | None:
    texts = submissions.filter(grader=grader_version()).values_list(Coalesce("recheck__report", "report"), flat=True)
    report = unpacked(text) if (text := texts.first()) else None
    return None if report is None or report.was_stopped else report


@cache
def _adapter() -> TypeAdapter[Report]:
    return TypeAdapter(Report)
