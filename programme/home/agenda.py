"""What one person should do next in a project."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery

from authoring import selectors
from authoring.models import Comment, Review, Solve, State, Task
from core.access import allows
from core.models import Project, User
from programme.blind_solves import services as solving
from programme.queues import claims, holdups
from programme.review import approving_again
from programme.targets.services import TargetProgress, progress_of
from programme.upgrades import rechecking
from programme.upgrades.findings import Kind, findings_in, kinds_of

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
    new_findings: list[Kind]  # for a lead
    recheck: rechecking.Progress | None  # for a lead, while it is under way
    to_approve_again: int
    approved_at_once: int = approving_again.MOST_AT_ONCE

    @property
    def is_empty(self) -> bool:
        waiting = self.to_review or self.to_solve or self.open_solve or self.held_up or self.new_findings
        return not (self.came_back.count or self.drafts.count or self.assignments or waiting)


def agenda_of(person: User, project: Project) -> Agenda:
    own = selectors.visible_tasks(person, project).filter(author=person)
    counts = Counter(own.values_list("state", flat=True))
    came_back, drafts = _in_hand(own) if counts else (Some([], 0), Some([], 0))
    is_lead, to_review = allows(person, project, "manage"), claims.count_waiting(person, project)
    recheck = rechecking.progress_in(project) if is_lead else None
    return Agenda(
        came_back=came_back,
        drafts=drafts,
        with_others=sum(counts[state] for state in selectors.UNDECIDED),
        approved=counts[State.APPROVED],
        to_review=to_review,
        to_solve=solving.waiting_for(person, project).count(),
        open_solve=solving.open_solve(person, project),
        assignments=progress_of(person, project, person),
        held_up=_held_up(person, project) if is_lead else [],
        new_findings=kinds_of(findings_in(person, project)) if is_lead else [],
        recheck=recheck if recheck and recheck.left else None,
        to_approve_again=approving_again.waiting_for(person, project).count() if to_review else 0,
    )


def _held_up(lead: User, project: Project) -> list[Task]:
    tasks = holdups.held_up(project, selectors.visible_tasks(lead, project))
    return list(tasks.only("key", "title", "state", "project"))


def _in_hand(own: QuerySet[Task]) -> tuple[Some, Some]:
    """Split an author's unfinished tasks into those that were sent back and the other drafts, latest first."""
    # An edit makes a task a draft again, but it has still come back until it is next submitted.
    latest = selectors.submissions().filter(revision__task=OuterRef("pk")).values("state")[:1]  # type: ignore[misc]
    unfinished = own.filter(state__in=(State.DRAFT, *SENT_BACK)).order_by("-updated_at", "pk")
    last_states = dict(unfinished.values_list("pk", Subquery(latest)))
    came_back = [pk for pk, state in last_states.items() if state in SENT_BACK]
    drafts = [pk for pk, state in last_states.items() if state not in SENT_BACK]
    comments = Comment.objects.filter(task=OuterRef("pk"), resolved_by=None).order_by().values("task")
    tasks: QuerySet[Any] = Task.objects.only("title", "updated_at").annotate(
        last_word=Subquery(Review.objects.filter(submission__revision__task=OuterRef("pk")).values("comment")[:1]),
        open_comments=Subquery(comments.annotate(count=Count("pk")).values("count")),
    )
    shown = tasks.in_bulk(came_back[:SHOWN] + drafts[:SHOWN])
    for pk, task in shown.items():
        task.came_back_as = last_states[pk]
    return (
        Some([shown[pk] for pk in came_back[:SHOWN]], len(came_back)),
        Some([shown[pk] for pk in drafts[:SHOWN]], len(drafts)),
    )
