"""What one person should do next in a project."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery, Value, Window
from django.db.models.functions import Coalesce

from authoring import selectors
from authoring.models import Comment, Review, Solve, State, Task
from core.access import allows
from core.models import Project, User
from programme.blind_solves import services as solving
from programme.queues import claims, holdups
from programme.targets.services import TargetProgress, progress_of

SHOWN = 8
SENT_BACK = (State.CHANGES_REQUESTED, State.NEEDS_FIXES, State.REJECTED)


@dataclass(frozen=True)
class Some:
    """The first few tasks of a list, and the length of the whole list."""

    tasks: list[Task]
    count: int


@dataclass(frozen=True)
class Agenda:
    came_back: Some  # each with `came_back_as`, `last_word` and `open_comments`
    drafts: Some
    with_others: int
    approved: int
    to_review: int
    to_solve: int
    open_solve: Solve | None
    assignments: list[TargetProgress]
    held_up: list[Task]  # for a lead

    @property
    def is_empty(self) -> bool:
        waiting = self.to_review or self.to_solve or self.open_solve or self.held_up
        return not (self.came_back.count or self.drafts.count or self.assignments or waiting)


def agenda_of(person: User, project: Project) -> Agenda:
    own = selectors.visible_tasks(person, project).filter(author=person)
    counts = Counter(own.values_list("state", flat=True))

    def in_hand(*, came_back: bool) -> Some:
        tasks = list(_in_hand(own, came_back=came_back)) if counts else []
        return Some(tasks, tasks[0].among if tasks else 0)

    return Agenda(
        came_back=in_hand(came_back=True),
        drafts=in_hand(came_back=False),
        with_others=sum(counts[state] for state in selectors.UNDECIDED),
        approved=counts[State.APPROVED],
        to_review=claims.count_waiting(person, project),
        to_solve=solving.waiting_for(person, project).count(),
        open_solve=solving.open_solve(person, project),
        assignments=progress_of(person, project, person),
        held_up=_held_up(person, project) if allows(person, project, "manage") else [],
    )


def _held_up(lead: User, project: Project) -> list[Task]:
    tasks = holdups.held_up(project, selectors.visible_tasks(lead, project))
    return list(tasks.only("key", "title", "state", "project"))


def _in_hand(own: QuerySet[Task], *, came_back: bool) -> QuerySet[Any]:
    """Return an author's first few drafts, or tasks that were sent back, each with their total as `among`."""
    own = own.filter(state__in=(State.DRAFT, *SENT_BACK))
    # An edit makes a task a draft again, but it has still come back until it is next submitted.
    latest = selectors.submissions().filter(revision__task=OuterRef("pk")).values("state")[:1]  # type: ignore[misc]
    tasks: QuerySet[Any] = own.alias(last=Coalesce(Subquery(latest), Value("")))
    if came_back:
        comments = Comment.objects.filter(task=OuterRef("pk"), resolved_by=None).order_by().values("task")
        tasks = tasks.filter(last__in=SENT_BACK).annotate(
            came_back_as=Subquery(latest),
            last_word=Subquery(Review.objects.filter(submission__revision__task=OuterRef("pk")).values("comment")[:1]),
            open_comments=Subquery(comments.annotate(count=Count("pk")).values("count")),
        )
    else:
        tasks = tasks.exclude(last__in=SENT_BACK)
    tasks = tasks.annotate(among=Window(Count("pk")))
    return tasks.only("title", "updated_at", "project").order_by("-updated_at", "pk")[:SHOWN]
