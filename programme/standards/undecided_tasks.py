"""Holds undecided tasks to a project's new standards, once a lead has seen which tasks that moves."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q

from authoring import selectors
from authoring.drafts import states
from authoring.models import Review, Standards, State, Submission, Task
from authoring.notifications import notify_of_tasks
from core import audit
from core.access import Actor
from core.models import Project, User
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from programme.queues import holdups

# By the state that a task moves to: what a lead is warned of, and what the people concerned are told.
WORDS: dict[str, tuple[str, str]] = {
    State.APPROVED: ("be approved, with no further review", "is approved with the approvals that it had"),
    State.IN_REVIEW: ("go to review without a blind solve", "goes to review without a blind solve"),
    State.AWAITING_SOLVE: ("leave review to wait for a blind solve", "needs a blind solve before review"),
}


@dataclass(frozen=True)
class Move:
    state: str
    count: int
    tasks: list[Task]  # without those that the lead may not see, during a blind solve

    @property
    def warning(self) -> str:
        return f"{counted(self.count, 'task')} would {WORDS[self.state][0]}"


class UnconfirmedMoves(UserError):
    """The new standards would move tasks. `confirmation` covers exactly these moves, and none that come later."""

    def __init__(self, moves: list[Move], confirmation: str) -> None:
        super().__init__(f"With these standards, {', and '.join(move.warning for move in moves)}. Nothing was saved.")
        self.moves, self.confirmation = moves, confirmation


@transaction.atomic
def restate(*, actor: Actor, project: Project, standards: Standards, confirm: str | None) -> None:
    """Apply new standards to the undecided tasks. Call this in the transaction that saves them.

    `confirm` is the confirmation that the lead was shown, or empty at first. With None, as from a program, which cannot
    be asked, the tasks move at once and the lead is told afterwards.
    """
    waiting = project.tasks.filter(state__in=selectors.UNDECIDED)
    states.settle(waiting)  # which locks them, as a decision does
    before = dict(waiting.values_list("pk", "state"))
    _copy_to_submissions(project, standards)
    states.settle(waiting)
    moved = defaultdict(list)
    for task in project.tasks.filter(pk__in=before).defer("content").select_related("author").order_by("pk"):
        if task.state != before[task.pk]:
            moved[task.state].append(task)
    ids = {to: [task.pk for task in own] for to, own in moved.items()}
    confirmation = hashlib.sha256(ascii(ids).encode()).hexdigest()
    if moved and confirm not in (None, confirmation):
        visible = set(selectors.visible_tasks(actor, project, archived=None).values_list("pk", flat=True))
        moves = [Move(to, len(own), [task for task in own if task.pk in visible]) for to, own in moved.items()]
        raise UnconfirmedMoves(moves, confirmation)
    for state, tasks in moved.items():
        _announce(actor, project, state, tasks, was_shown=confirm is not None)
    holdups.report(project, waiting)


def _copy_to_submissions(project: Project, standards: Standards) -> None:
    ids = selectors.submissions().filter(revision__task__project=project, state__in=selectors.UNDECIDED).values("pk")  # type: ignore[misc]
    undecided = Submission.objects.filter(pk__in=list(ids.values_list("pk", flat=True)))
    undecided.update(approvals_needed=standards.approvals_needed, needs_solve=standards.blind_solve)
    # One that an undo or a solve has yet to bring to review would be approved then, unseen. It needs one more approval.
    out_of_sight = ~Q(pk__in=project.tasks.exclude(submission_id=None).values("submission_id")) | selectors.LACKS_SOLVE
    given = undecided.filter(out_of_sight).annotate(given=Count("reviews", filter=Q(reviews__lapsed_because="")))
    for pk, count in given.filter(given__gte=standards.approvals_needed).values_list("pk", "given"):
        Submission.objects.filter(pk=pk).update(approvals_needed=count + 1)


def _announce(actor: Actor, project: Project, state: str, tasks: list[Task], *, was_shown: bool) -> None:
    by_submission = {task.submission_id: task for task in tasks if task.submission_id}
    concerned: dict[User | None, set[Task]] = defaultdict(set)
    for lead in holdups.staff(project, "manage"):
        concerned[lead].update(tasks)
    for task in tasks:
        concerned[task.author].add(task)
        details = {"state": state, "digest": task.digest}
        audit.record(actor=actor, project=project, action="task.moved_by_standards", subject=task.key, **details)
    for submission in Submission.objects.filter(pk__in=by_submission).defer("report").select_related("submitted_by"):
        concerned[submission.submitted_by].add(by_submission[submission.pk])
    for review in Review.objects.filter(submission__in=by_submission).select_related("reviewer"):
        concerned[review.reviewer].add(by_submission[review.submission_id])
    who = actor.name if actor else "The operator"
    notify_of_tasks(
        actor=actor if was_shown else None,
        project=project,
        tasks_of={person: own for person, own in concerned.items() if person},
        text=lambda named: f"{who} changed the standards, so {named} {WORDS[state][1]}.",
    )
