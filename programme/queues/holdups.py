"""Finds the tasks that wait for a solve, an approval or a fix which nobody will give, and tells the leads."""

from collections.abc import Callable

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from authoring import selectors
from authoring.models import Review, Solve, State, Submission, Task
from authoring.notifications import notify_of_tasks
from core.access import RIGHTS, Actor, Right
from core.models import Project, Role, User
from programme.queues.writers import writers

NEWS: dict[str, str] = {
    State.AWAITING_SOLVE: "Nobody can solve {} blind. Add a member, or waive the solve.",
    State.IN_REVIEW: "Too few people can review {}. Add a reviewer, or ask for fewer approvals.",
    State.CHANGES_REQUESTED: "The author of {} can no longer make the changes. Assign it to someone else.",
    State.NEEDS_FIXES: "The author of {} can no longer make the fixes. Assign it to someone else.",
}


def staff(project: Project, right: Right) -> QuerySet[User]:
    """Return those who can be expected to do this in the project.

    An admin may work in any project, but counts only in one that they have joined or that has no lead.
    """
    members = project.memberships.filter(user__is_active=True)
    entitled = members.filter(role__in=[role for role, rights in RIGHTS.items() if right in rights])
    standing_in = Q(pk__in=members.values("user")) | ~Exists(members.filter(role=Role.LEAD))
    return User.objects.filter(Q(pk__in=entitled.values("user")) | Q(standing_in, is_admin=True), is_active=True)


def held_up(project: Project, tasks: QuerySet[Task]) -> QuerySet[Task]:
    waiting = tasks.filter(archived_at=None)
    # Every validation asks this of its one task, so only the search for that task's state is built.
    states = set(waiting.order_by().values_list("state", flat=True).distinct())
    searches = {_SEARCHES[state] for state in states & _SEARCHES.keys()}
    found = {pk for search in searches for pk in search(project, waiting)}
    return project.tasks.filter(pk__in=found).order_by("pk")


def is_held_up(task: Task) -> bool:
    return task.state in NEWS and held_up(task.project, Task.objects.filter(pk=task.pk)).exists()


def report(project: Project, tasks: QuerySet[Task], *, actor: Actor = None, email: bool = True, **_: object) -> None:
    """Tell the leads, other than `actor`, which of the tasks are held up. They hear once for each stage of a task."""
    told = Submission.objects.filter(pk=OuterRef("submission_id"), held_up_in=OuterRef("state"))
    found = list(held_up(project, tasks.exclude(Exists(told))).only("title", "state", "submission_id", "project"))
    for state, text in NEWS.items():
        if own := [task for task in found if task.state == state]:
            Submission.objects.filter(pk__in=[task.submission_id for task in own]).update(held_up_in=state)
            leads = dict.fromkeys(staff(project, "manage"), own)
            notify_of_tasks(actor=actor, project=project, tasks_of=leads, text=text.format, email=email)


def _unsolvable(project: Project, tasks: QuerySet[Task]) -> set[int]:
    under_way = Solve.objects.filter(finished_at=None, expires_at__gt=timezone.now()).values("revision__task")
    waiting = tasks.filter(state=State.AWAITING_SOLVE).exclude(pk__in=under_way).values_list("pk", flat=True)
    left = set(waiting)
    for person in staff(project, "write") if left else ():
        left &= set(waiting.filter(selectors.seen_by(person)))
        if not left:  # which is usual after two or three people
            break
    return left


def _orphaned(project: Project, tasks: QuerySet[Task]) -> set[int]:
    """Find the tasks sent back to an author who can no longer write. Nobody else's home page shows them."""
    sent_back = tasks.filter(state__in=(State.CHANGES_REQUESTED, State.NEEDS_FIXES)).exclude(author=None)
    return set(sent_back.exclude(author__in=writers(project)).values_list("pk", flat=True))


def _unreviewable(project: Project, tasks: QuerySet[Task]) -> set[int]:
    waiting = tasks.filter(state=State.IN_REVIEW)
    lacking = F("approvals_needed") - Count("reviews", filter=Q(reviews__lapsed_because=""))
    queued = selectors.queued_submissions(tasks, State.IN_REVIEW).order_by()
    short = dict(queued.annotate(lacking=lacking).values_list("revision__task", "lacking"))
    for person in staff(project, "review") if short else ():
        given = Review.objects.filter(reviewer=person, lapsed_because="").values("submission")
        could = set(
            waiting.exclude(selectors.worked_on_by(person) | Q(submission_id__in=given)).values_list("pk", flat=True)
        )
        short = {pk: left for pk, count in short.items() if (left := count - (pk in could)) > 0}
        if not short:
            break
    return set(short)


_SEARCHES: dict[str, Callable[[Project, QuerySet[Task]], set[int]]] = {
    State.AWAITING_SOLVE: _unsolvable,
    State.IN_REVIEW: _unreviewable,
    State.CHANGES_REQUESTED: _orphaned,
    State.NEEDS_FIXES: _orphaned,
}
