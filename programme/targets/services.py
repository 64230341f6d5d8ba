"""Targets, shared out as assignments, and how far along they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

from django.db import transaction
from django.db.models import Count, Prefetch, Q

from authoring import selectors
from authoring.models import State, Task
from authoring.notifications import notify
from authoring.selectors import is_id
from core import audit
from core.access import Actor, allows, require
from core.models import Project, User
from core.versions import Values, version_of
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Tier
from programme.models import Assignment, Target
from programme.queues.writers import writer_with_id
from programme.task_list.filters import Filter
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
    shares: list[tuple[Assignment, Tally]]
    states: Counter[str] | None  # Of all its tasks, if they were counted along with the shares.

    @property
    def total(self) -> Tally:
        states = sum(_states_by_author(self.target).values(), Counter()) if self.states is None else self.states
        return _tally(self.target.count, states)

    @property
    def version(self) -> str:
        return version_of(share_values(share for share, _ in self.shares))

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
    """Add a target, and share its count out evenly among `people`."""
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
    """Set a person's share of a target. A count of 0 takes it away."""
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
    """Find someone who can be given a share, or who has one, so that it can be taken away after they have left."""
    share = target.assignments.filter(person=int(text)).first() if is_id(text) else None
    return share.person if share else writer_with_id(target.project, text)


def filter_of(target: Target) -> Filter:
    return Filter(world=target.world, tier=target.tier, tag=target.tag)


def share_values(shares: Iterable[Assignment]) -> Values:
    listed = ", ".join(f"{share.person.name} {share.count:,}" for share in shares)
    return {"The sharing of this target": listed or "among nobody"}


def progress_of(actor: Actor, project: Project, person: User | None = None) -> list[TargetProgress]:
    """Return the progress of the project's targets, or only of those that `person` has a share of.

    The figures count every task, also those that the actor cannot open. Someone who sees only their own tasks gets only
    their own shares.
    """
    require(actor, project, "view")
    targets = project.targets.filter(assignments__person=person) if person else project.targets.all()
    person = actor if actor and not person and selectors.sees_only_own(actor, project) else person
    assignments = Assignment.objects.select_related("person").filter(Q(person=person) if person else Q())
    found = []
    for target in targets.prefetch_related(Prefetch("assignments", assignments)):
        states = _states_by_author(target, person)
        shares = [(share, _tally(share.count, states[share.person_id])) for share in target.assignments.all()]
        found.append(TargetProgress(target, shares, None if person else sum(states.values(), Counter())))
    return found


def _states_by_author(target: Target, only: User | None = None) -> dict[int | None, Counter[str]]:
    tasks = Task.objects.filter(Q(author=only) if only else Q(), project=target.project_id, archived_at=None)
    counted = filter_of(target).apply(tasks).values_list("author", "state").annotate(count=Count("pk")).order_by()
    states: dict[int | None, Counter[str]] = defaultdict(Counter)
    for author, state, count in counted:
        states[author][state] = count
    return states


def _tally(wanted: int, states: Counter[str]) -> Tally:
    approved, submitted = states[State.APPROVED], sum(states[state] for state in selectors.UNDECIDED)
    return Tally(wanted, approved, submitted, states.total() - approved - submitted - states[State.REJECTED])


def _check_count(count: int, *, least: int) -> None:
    if not least <= count <= MAX_COUNT:
        raise UserError(f"Give a number of tasks from {least} to {MAX_COUNT:,}.")
