"""Tells a solver what their solve counts for, since the task can change while they work."""

from authoring import selectors
from authoring.models import Decision, Solve, State
from programme.blind_solves.services import fits


def status_of(solve: Solve) -> str:
    """Return a sentence or two, or nothing for an open solve that the task is still waiting for."""
    task = solve.revision.task
    submission = selectors.current_submission(task)
    if task.archived_at:
        return "The task has been archived since you began, so it is not going to review."
    if not fits(solve, task):
        return (
            "The task has been edited since you began. An agent would see something else, so your solve does not count."
        )
    if submission is None or submission.state in (State.DRAFT, State.NEEDS_FIXES):
        return "The task is back with its author. Your solve counts once it is submitted again, if it asks the same."
    if submission.solve_id not in (None, solve.pk):
        return "Someone else finished solving the task first, so its reviewer sees their solve and not yours."
    if submission.state in Decision.values:
        return f"The task has been reviewed{'' if submission.solve_id else ' without a solve'}."
    return "The task goes on to review, where its author and its reviewer see your solve." if solve.finished_at else ""
