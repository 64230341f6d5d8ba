"""An edit withdraws a task that is handed in or approved, so it has to be confirmed, and people are told."""

from collections import defaultdict
from itertools import chain

from django.db.models import QuerySet
from django.utils import timezone

from authoring import selectors
from authoring.models import Claim, Decision, Review, State, Submission, Task
from authoring.notifications import notify, notify_of_tasks
from core.access import Actor, allows
from core.models import Project, User
from goldsmith_runtime.errors import UserError


class Unconfirmed(UserError):
    """The edit was not made. The caller can ask, and try again with `Draft.may_withdraw` set."""

    def __init__(self, task: Task, approvers: list[User]) -> None:
        super().__init__(
            f"“{task.title}” is {_standing(task)}, and changing it would make it a draft. "
            "Leave that to its author or a lead, or confirm the edit on the task’s page, or in the API with “withdraw”."
        )
        self.task = task
        self.approvers = approvers


def withdraw(actor: Actor, task: Task, summary: str, *, becomes: str, confirmed: bool | None) -> None:
    """Refuse the edit or announce it. Call this with the task's row locked, before the edit is written."""
    if task.state not in selectors.HANDED_IN:
        return
    people = _people_to_tell(actor, task.project, Task.objects.filter(pk=task.pk), confirmed)
    who = actor.name if actor else "A command"
    if becomes == task.state:
        text = f"{who} took “{task.title}” back to another version that is {_standing(task)}."
    else:
        text = f"{who} edited “{task.title}”, so it is no longer {_standing(task)}. The edit: {summary}."
    notify(actor=actor, project=task.project, people=people, task=task, text=text)


def withdraw_imported(actor: Actor, project: Project, tasks: QuerySet[Task]) -> None:
    """Refuse or announce an import that replaces these tasks, in a few queries however many they are."""
    who = actor.name if actor else "A command"
    notify_of_tasks(
        actor=actor,
        project=project,
        tasks_of=_people_to_tell(actor, project, tasks, confirmed=None),
        text=lambda named: f"{who} imported a new version of {named}, so it is no longer approved or handed in.",
    )


def _people_to_tell(
    actor: Actor, project: Project, tasks: QuerySet[Task], confirmed: bool | None
) -> dict[User, set[Task]]:
    """Check that the actor may withdraw the tasks, and return who must be told of which.

    Where nobody can be asked to confirm, as in a command, only a task's author and the leads may.
    """
    handed_in = tasks.filter(state__in=selectors.HANDED_IN)
    by_submission = {task.submission_id: task for task in handed_in.only("title", "state", "author", "submission_id")}
    submissions = Submission.objects.filter(pk__in=handed_in.values("submission_id"))
    submitters: dict[int | None, int | None] = dict(submissions.values_list("pk", "submitted_by"))
    approvals = Review.objects.filter(submission__in=submissions, decision=Decision.APPROVED, lapsed_because="")
    if not (allows(actor, project, "manage") if confirmed is None else confirmed):
        for submission, task in by_submission.items():
            if confirmed is False or (actor and actor.pk) != (task.author_id or submitters[submission]):
                raise Unconfirmed(task, [one.reviewer for one in approvals.filter(submission=submission)])
    claims = Claim.objects.filter(submission__in=submissions, expires_at__gt=timezone.now())
    tasks_of: dict[int | None, set[Task]] = defaultdict(set)
    for submission, person in chain(
        ((submission, task.author_id) for submission, task in by_submission.items()),
        submitters.items(),
        approvals.values_list("submission", "reviewer"),
        claims.values_list("submission", "reviewer"),
    ):
        tasks_of[person].add(by_submission[submission])
    return {person: tasks_of[person.pk] for person in User.objects.filter(pk__in=list(tasks_of))}


def _standing(task: Task) -> str:
    return "approved" if task.state == State.APPROVED else "handed in"
