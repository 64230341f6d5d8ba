"""Targets, shared out as assignments, and how far along they are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from django.db import transaction
from django.db.models import Count, Prefetch

from authoring import selectors
from authoring.models import Assignment, State, Target
from authoring.notifications.services import notify
from authoring.overview.filters import Filter, is_id
from authoring.overview.people import writer_with_id
from core import audit
from core.access import Actor, allows, require
from core.errors import UserError
from core.models import Project, User
from verification.spec import Tier
from worlds.services import world_hash

MAX_COUNT = 1_000_000
MAX_TAG = 200


@dataclass(frozen=True)
class Tally:
    wanted: int
    approved: int
    submitted: int
    in_hand: int

    @property
    def to_begin(self) -> int:
        return max(0, self.wanted - self.approved - self.submitted - self.in_hand)


@dataclass(frozen=True)
class TargetProgress:
    target: Target
    total: Tally
    shares: list[tuple[Assignment, Tally]]

    @property
    def query(self) -> str:
        return filter_of(self.target).query


@transaction.atomic
def add_target(
    *,
    actor: Actor,
    project: Project,
    count: int,
    world: str = "",
    tier: str = "",
    tag: str = "",
    people: Sequence[User] = (),
) -> Target:
    """The count is shared out evenly among `people`."""
    require(actor, project, "manage")
    _check_count(count, least=1)
    if world and world_hash(world, project) is None:
        raise UserError(f"There is no world called {world[:80]}.")
    if tier not in ("", *get_args(Tier)):
        raise UserError(f"Choose one of these tiers: {', '.join(get_args(Tier))}.")
    if len(tag) > MAX_TAG:
        raise UserError(f"A target’s tag can have {MAX_TAG} characters.")
    target = project.targets.create(world=world, tier=tier, tag=tag, count=count)
    audit.record(actor=actor, project=project, action="target.added", subject=target, count=count)
    sharing = list(dict.fromkeys(people))
    for position, person in enumerate(sharing):
        each, spare = divmod(count, len(sharing))
        set_share(actor=actor, target=target, person=person, count=each + (position < spare))
    return target


@transaction.atomic
def set_share(*, actor: Actor, target: Target, person: User, count: int) -> None:
    """A count of 0 takes the assignment away."""
    require(actor, target.project, "manage")
    _check_count(count, least=0)
    if count == 0:
        target.assignments.filter(person=person).delete()
    elif allows(person, target.project, "write"):
        target.assignments.update_or_create(person=person, defaults={"count": count})
        notify(actor=actor, project=target.project, people=[person], text=f"Your share of {target} is {count:,}.")
    else:
        raise UserError(f"{person.name} cannot write tasks in this project.")
    details = {"person": person.email, "count": count}
    audit.record(actor=actor, project=target.project, action="target.assigned", subject=target, **details)


@transaction.atomic
def remove_target(*, actor: Actor, target: Target) -> None:
    require(actor, target.project, "manage")
    audit.record(actor=actor, project=target.project, action="target.removed", subject=target)
    target.delete()


def holder_with_id(target: Target, text: str) -> User:
    """Someone who can be given a share, or who has one, so that it can be taken from them after they have left."""
    share = target.assignments.filter(person=int(text)).first() if is_id(text) else None
    return share.person if share else writer_with_id(target.project, text)


def filter_of(target: Target) -> Filter:
    return Filter(world=target.world, tier=target.tier, tag=target.tag)


def progress_of(actor: Actor, project: Project, person: User | None = None) -> list[TargetProgress]:
    """Of the project's targets, or only of one person's shares. A task counts for its author."""
    tasks, targets = selectors.visible_tasks(actor, project), project.targets.all()
    assignments = Assignment.objects.select_related("person")
    if person:
        tasks, targets = tasks.filter(author=person), targets.filter(assignments__person=person)
        assignments = assignments.filter(person=person)
    found = []
    for target in targets.prefetch_related(Prefetch("assignments", assignments)):
        matching = filter_of(target).apply(tasks).values_list("author", "state")
        counted = matching.annotate(count=Count("pk")).order_by()
        states: dict[int | None, Counter[str]] = {}
        for author, state, count in counted:
            states.setdefault(author, Counter())[state] = count
        shares = [
            (share, _tally(share.count, states.get(share.person_id, Counter()))) for share in target.assignments.all()
        ]
        found.append(TargetProgress(target, _tally(target.count, sum(states.values(), Counter())), shares))
    return found


def _tally(wanted: int, states: Counter[str]) -> Tally:
    approved, submitted = states[State.APPROVED], sum(states[state] for state in selectors.UNDECIDED)
    return Tally(wanted, approved, submitted, states.total() - approved - submitted - states[State.REJECTED])


def _check_count(count: int, *, least: int) -> None:
    if not least <= count <= MAX_COUNT:
        raise UserError(f"Give a number of tasks from {least} to {MAX_COUNT:,}.")
