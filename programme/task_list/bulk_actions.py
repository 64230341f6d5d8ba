"""Submitting, tagging, assigning, holding out or archiving many tasks at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from django.core.exceptions import PermissionDenied
from django.db import transaction

from authoring import selectors
from authoring.drafts import lapsing
from authoring.drafts import services as drafts
from authoring.drafts.archiving import set_archived
from authoring.held_out import services as holdout
from authoring.held_out.selectors import is_held_out
from authoring.models import Review, State, Task
from authoring.notifications import notify
from authoring.request.edits import add_tag
from core import audit
from core.access import Actor, require
from core.models import Project, User
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from programme.queues import claims, holdups
from programme.queues.writers import writer_with_id
from programme.review import services as review

MAX_AT_ONCE = 1_000
MAX_TAG = 200


@dataclass
class Outcome:
    done: list[Task] = field(default_factory=list)
    refused: list[tuple[Task, str]] = field(default_factory=list)


def act_on_many(
    *,
    actor: Actor,
    project: Project,
    tasks: Sequence[Task],
    action: str,
    tag: str = "",
    person_id: str = "",
    reason: str = "",
    authors_seen: Mapping[int, str] | None = None,
) -> Outcome:
    """Do one action to each task. One that is refused is left as it was, and does not hold up the others.

    `authors_seen` has, by task, the id of the author that the actor's list showed, or nothing for no author.
    """
    require(actor, project, "manage" if action in ("assign", "hold_out", "lift_hold") else "write")
    if len(tasks) > MAX_AT_ONCE:
        raise UserError(f"That can be done to {MAX_AT_ONCE:,} tasks at once. Narrow the list first.")
    match action:
        case "submit":
            return _each(tasks, lambda task: _submit(actor, task))
        case "tag":
            if not 0 < len(tag) <= MAX_TAG:
                raise UserError(f"Type a tag of up to {MAX_TAG} characters.")
            return _each(tasks, lambda task: _add_tag(actor, task, tag))
        case "assign":
            return _assign_all(actor, project, tasks, writer_with_id(project, person_id), authors_seen or {})
        case "hold_out":
            return _each(tasks, lambda task: _hold_out(actor, task))
        case "lift_hold":
            # Read first, since ending a task's own hold also frees its copies.
            held = set(project.tasks.filter(is_held_out()).values_list("pk", flat=True))
            return _each(tasks, lambda task: _lift_hold(actor, task, reason, was_held=task.pk in held))
        case "archive" | "restore":
            return _each(tasks, lambda task: _archive_or_refuse(actor, task, archived=action == "archive"))
    raise UserError("Choose what to do with the tasks.")


def _each(tasks: Sequence[Task], act: Callable[[Task], None]) -> Outcome:
    outcome = Outcome()
    for task in tasks:
        try:
            with transaction.atomic():
                act(task)
        except (UserError, PermissionDenied) as refusal:
            outcome.refused.append((task, str(refusal)))
        else:
            outcome.done.append(task)
    return outcome


def _submit(actor: Actor, task: Task) -> None:
    if drafts.locked(task, task.version).state in selectors.HANDED_IN:
        raise UserError("It has been submitted already.")
    review.submit(actor=actor, task=task, version=task.version)


def _add_tag(actor: Actor, task: Task, tag: str) -> None:
    if tag in task.spec.tags:
        raise UserError("It has that tag already.")
    if (state := drafts.locked(task, task.version).state) != State.DRAFT:
        raise UserError(f"A tag is part of the task, so adding one would turn “{State(state).label}” into “Draft”.")
    add_tag(drafts.Draft(actor, task, task.version), tag)


@transaction.atomic
def _assign_all(
    actor: Actor, project: Project, tasks: Sequence[Task], person: User, authors_seen: Mapping[int, str]
) -> Outcome:
    """Make the person the tasks' author, so that they count for that person and come back to them."""
    outcome = _each(tasks, lambda task: _assign(actor, task, person, authors_seen.get(task.pk)))
    if new := [task.pk for task in outcome.done]:
        notify(actor=actor, project=project, people=[person], text=f"You were assigned {counted(len(new), 'task')}.")
        holdups.report(project, project.tasks.filter(pk__in=new))
    return outcome


def _assign(actor: Actor, task: Task, person: User, author_seen: str | None) -> None:
    task = drafts.locked(task, task.version)
    if task.author == person:
        raise UserError(f"It is {person.name}’s already.")
    if author_seen not in (None, str(task.author_id or "")):
        raise UserError(f"It was assigned to {task.author} since you opened the list.")
    approvals = Review.objects.filter(submission=task.submission_id, reviewer=person, lapsed_because="")
    if task.state in selectors.HANDED_IN and approvals.exists():
        raise UserError(f"{person.name} approved it, and nobody approves their own task.")
    if selectors.hidden_by_solves(person).filter(pk=task.pk).exists():
        raise UserError(f"{person.name} cannot see it until their blind solve has ended.")
    Task.objects.filter(pk=task.pk).update(author=person)
    audit.record(actor=actor, project=task.project, action="task.assigned", subject=task.key, person=person.email)
    lapsing.on_becoming_author(actor=actor, task=task, person=person)
    claims.end(person, Task.objects.filter(pk=task.pk))


def _hold_out(actor: Actor, task: Task) -> None:
    if not holdout.hold_out(actor=actor, task=task):
        raise UserError("It is held out already.")


def _lift_hold(actor: Actor, task: Task, reason: str, *, was_held: bool) -> None:
    if not was_held:
        raise UserError("It is not held out.")
    holdout.lift(actor=actor, task=task, reason=reason)


def _archive_or_refuse(actor: Actor, task: Task, *, archived: bool) -> None:
    if not set_archived(actor, task, archived=archived):
        raise UserError("It is archived already." if archived else "It is not archived.")
