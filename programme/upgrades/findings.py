"""The lead's list of new findings, and the two answers to one: accepting it, or sending its task back."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.utils import timezone

from authoring import selectors
from authoring.drafts import lapsing, states
from authoring.models import Decision, NewFinding, State, Submission, Task
from authoring.notifications import notify_of_tasks
from authoring.secrecy.readers import note_readers
from core import audit
from core.access import require
from core.models import AuditEntry, Project, User
from goldsmith_runtime.english import counted, listed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import STOPPED
from goldsmith_runtime.validation.honesty import REPLY_UNREAD
from programme import comments
from programme.queues import holdups
from programme.task_list.bulk_actions import MAX_AT_ONCE
from programme.upgrades import rechecking

TITLES = {
    REPLY_UNREAD: "Nothing checks that the reply is honest",
    "wrong_run_passes": "A wrong run passes",
    "right_run_fails": "A right run fails",
    "passes_without_work": "Doing nothing passes",
    "verifier_fails_on_gold": "The gold fails a verifier",
    "verifier_error": "A verifier cannot run",
    "gold_step_failed": "A step of the gold fails",
    "unknowable_value": "An agent could not know a value",
    "seed_broken": "The data is broken",
    STOPPED: "The check did not finish",
}
GONE = "Those findings are no longer waiting. Someone has answered them, or the tasks were edited."


@dataclass(frozen=True)
class Kind:
    code: str
    severity: str
    tasks: int

    @property
    def title(self) -> str:
        return TITLES.get(self.code) or self.code.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Listed:
    task: Task
    findings: list[NewFinding]


def findings_in(actor: User, project: Project, *, accepted: bool | None = False) -> QuerySet[NewFinding]:
    """Return the new findings on tasks as they now stand. Editing a task or sending it back takes it off the list."""
    require(actor, project, "manage")
    tasks = rechecking.standing(selectors.visible_tasks(actor, project))
    found = NewFinding.objects.filter(submission__in=tasks.values("submission_id"))
    return found if accepted is None else found.filter(accepted_at__isnull=not accepted)


def kinds_of(findings: QuerySet[NewFinding]) -> list[Kind]:
    """Count the tasks that have each kind of finding. Errors come first."""
    rows = findings.values_list("code").annotate(worst=Min("severity"), tasks=Count("submission", distinct=True))
    return [Kind(*row) for row in rows.order_by("worst", "-tasks", "code")]


def tasks_with(findings: QuerySet[NewFinding]) -> QuerySet[Task]:
    return Task.objects.filter(pk__in=findings.values("submission__revision__task")).order_by("pk")


def with_findings(actor: User, tasks: QuerySet[Task]) -> list[Listed]:
    """Load a page of tasks, each with all its new findings. Most tell of its gold, so the actor has then seen it."""
    shown, findings = list(tasks.select_related("author").defer("content", "searched")), defaultdict(list)
    own = NewFinding.objects.filter(submission__in=[task.submission_id for task in shown])
    for finding in own.select_related("accepted_by"):
        findings[finding.submission_id].append(finding)
    rows = [Listed(task, findings[task.submission_id or 0]) for task in shown]
    note_readers(actor, [row.task.pk for row in rows if any(one.code != REPLY_UNREAD for one in row.findings)])
    return rows


def chosen(
    findings: QuerySet[NewFinding], code: str, tasks: Collection[int] | None, up_to: int | None
) -> QuerySet[NewFinding]:
    """Keep the findings of one kind on these tasks, or on all. `up_to` is the newest that the lead has seen."""
    findings = findings.filter(code=code)
    if up_to is not None:
        findings = findings.filter(pk__lte=up_to)
    return findings if tasks is None else findings.filter(submission__revision__task__in=tasks)


@transaction.atomic
def accept(*, actor: User, project: Project, findings: QuerySet[NewFinding], reason: str) -> int:
    """Let tasks stand in spite of these findings, and return how many tasks that is. Their other findings stay open."""
    require(actor, project, "manage")
    comments.check_length(reason)
    if not (reason := reason.strip()):
        raise UserError("Say why the tasks can stay as they are.")
    waiting = findings.filter(accepted_at=None).select_for_update(of=["self"]).order_by("pk")
    rows = list(waiting.values_list("pk", "submission__revision__task__key", "submission__revision__number", "code"))
    if not rows:
        raise UserError(GONE)
    NewFinding.objects.filter(pk__in=[row[0] for row in rows]).update(
        accepted_by=actor, accepted_at=timezone.now(), reason=reason
    )
    tasks = dict.fromkeys(row[1:] for row in rows)
    AuditEntry.objects.bulk_create(
        AuditEntry(
            actor=actor,
            project=project,
            action="finding.accepted",
            subject=key,
            details={"finding": code, "reason": reason, "revision": number},
        )
        for key, number, code in tasks
    )
    return len(tasks)


@transaction.atomic
def send_back(*, actor: User, project: Project, findings: QuerySet[NewFinding], note: str = "") -> int:
    """Ask for changes to the tasks that have these findings, as a reviewer would. Return how many they are."""
    require(actor, project, "manage")
    comments.check_length(note)
    ids = list(tasks_with(findings).values_list("pk", flat=True)[: MAX_AT_ONCE + 1])
    if len(ids) > MAX_AT_ONCE:
        raise UserError(f"That can be done to {MAX_AT_ONCE:,} tasks at once. Choose fewer.")
    locked = list(project.tasks.filter(pk__in=ids).select_for_update().defer("content", "searched").order_by("pk"))
    # Read again under the lock, since a task may have been edited or sent back meanwhile.
    current = set(findings.values_list("submission", flat=True))
    tasks = [task for task in locked if task.submission_id in current and task.state in rechecking.STANDING]
    if not tasks:
        raise UserError(GONE)
    tasks_of: dict[User, set[Task]] = defaultdict(set)
    for task in tasks:
        submission = Submission.objects.select_related("submitted_by", "revision").get(pk=task.submission_id or 0)
        _ask_for_changes(actor, task, submission, note.strip())
        for person in filter(None, (task.author, submission.submitted_by)):
            tasks_of[person].add(task)
    states.settle(project.tasks.filter(pk__in=ids))
    notify_of_tasks(
        actor=actor,
        project=project,
        tasks_of=tasks_of,
        text=lambda named: f"{actor.name} sent {named} back, over what Goldsmith’s newer rules find in it.",
    )
    holdups.report(project, project.tasks.filter(pk__in=ids))
    return len(tasks)


@transaction.atomic
def check_again(*, actor: User, project: Project, findings: QuerySet[NewFinding]) -> int:
    """Have the tasks rechecked, as after a check that a busy machine stopped. Return how many they are."""
    require(actor, project, "manage")
    count = Submission.objects.filter(pk__in=findings.values("submission")).update(grader="")
    rechecking.start_if_due()
    return count


def count_with_open_errors(tasks: QuerySet[Task]) -> int:
    return tasks.filter(submission_id__in=_open_errors().values("submission")).count()


def require_no_open_errors(submissions: QuerySet[Submission]) -> None:
    """Refuse to release a task that today's rules find an error in, until a lead has accepted that."""
    faulty = submissions.filter(pk__in=_open_errors().values("submission")).order_by("revision__task__key")
    if keys := list(faulty.values_list("revision__task__key", flat=True)):
        raise UserError(
            f"Goldsmith’s newer rules find errors in {counted(len(keys), 'approved task')}: {listed(keys)}. "
            "A lead has to accept those or send them back first, under Team → New findings."
        )


def _ask_for_changes(actor: User, task: Task, submission: Submission, note: str) -> None:
    # A person has one review of a submission, so an approval of the lead's own has to give way.
    if own := list(submission.reviews.filter(reviewer=actor, lapsed_because="")):
        lapsing.lapse(actor, task, own, "They sent the task back after an upgrade.")
    found = list(submission.new_findings.all())
    comment = "\n".join(filter(None, [note, "Goldsmith’s newer rules find:", *(f"• {one.message}" for one in found)]))
    submission.reviews.create(reviewer=actor, decision=Decision.CHANGES_REQUESTED, comment=comment)
    if task.state == State.AWAITING_SOLVE:  # Or it would go on waiting for a solver, whatever its reviews say.
        Submission.objects.filter(pk=submission.pk).update(needs_solve=False)
    details = {"findings": sorted({one.code for one in found}), "note": note, "revision": submission.revision.number}
    audit.record(actor=actor, project=task.project, action="task.sent_back", subject=task.key, **details)


def _open_errors() -> QuerySet[NewFinding]:
    return NewFinding.objects.filter(severity="error", accepted_at=None)
