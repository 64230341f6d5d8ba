"""An edit withdraws a task that is handed in or approved, so it has to be confirmed, and people are told."""

from authoring import selectors
from authoring.models import Decision, State, Submission, Task
from authoring.notifications.services import notify
from authoring.review.claims import holder_of
from core.access import Actor, allows
from core.errors import UserError
from core.models import User


class Unconfirmed(UserError):
    """The edit was not made. The caller can ask, and try again with `Task.may_withdraw` set."""

    def __init__(self, task: Task, approvers: list[User]) -> None:
        super().__init__(
            f"“{task.title}” is {_standing(task)}, and changing it would make it a draft. "
            "Leave that to its author or a lead, or confirm the edit on the task’s page, or in the API with “withdraw”."
        )
        self.task = task
        self.approvers = approvers


def withdraw(actor: Actor, task: Task, summary: str, *, confirmed: bool | None) -> None:
    """Refuses the edit or announces it. Call this with the task's row locked, before its content changes.

    Where nobody can be asked, as in an import, only the task's author and the leads go ahead.
    """
    if task.state not in selectors.HANDED_IN:
        return
    submission = Submission.objects.defer("report").get(pk=task.submission_id or 0)
    approvals = submission.reviews.filter(decision=Decision.APPROVED, lapsed_because="").select_related("reviewer")
    approvers = [approval.reviewer for approval in approvals]
    if confirmed is None:
        confirmed = allows(actor, task.project, "manage") or actor == (task.author or submission.submitted_by)
    if not confirmed:
        raise Unconfirmed(task, approvers)
    who = actor.name if actor else "A command"
    text = f"{who} edited “{task.title}”, so it is no longer {_standing(task)}. The edit: {summary}."
    people = [task.author, submission.submitted_by, holder_of(submission), *approvers]
    notify(actor=actor, project=task.project, people=people, task=task, text=text)


def _standing(task: Task) -> str:
    return "approved" if task.state == State.APPROVED else "handed in"
