"""Creating and saving drafts. Every edit of a single task is written here."""

import json
import secrets
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils import timezone
from pydantic import ValidationError

from authoring import judging
from authoring.drafts import editors, withdrawing
from authoring.drafts.fresh_ids import give_fresh_ids
from authoring.drafts.labels import store_labels
from authoring.drafts.lookups import forget_lost_lookups
from authoring.drafts.sittings import joins_last_entry
from authoring.following_values.services import follow_edit
from authoring.models import Revision, Snapshot, State, Task
from authoring.pins import is_waiting
from authoring.secrecy import kinship
from authoring.selectors import current_submission
from authoring.signals import draft_saved, draft_saving
from core import audit
from core.access import Actor, require
from core.models import Project
from goldsmith_runtime.errors import MAX_FAULTS, UserError, plain_fault, too_many_faults
from goldsmith_runtime.letters import folded
from goldsmith_runtime.task_file.spec import HonestyVerifier, StateVerifier, TaskSpec, TaskWorld
from worlds.services import is_world_version


class EditConflict(UserError):
    def __init__(self, task: Task, version: int) -> None:
        super().__init__("This task was changed elsewhere since you opened it.")
        self.task = task
        self.version = version


Follow = Callable[[Project, TaskSpec, TaskSpec], TaskSpec]


@dataclass
class Draft:
    """A task as one person is editing it. Every named edit takes one, and each save moves it to the new version."""

    actor: Actor
    task: Task
    version: int  # the one that they last saw
    # Whether an edit may make a draft of a task that is handed in or approved. None means that they were not asked.
    may_withdraw: bool | None = field(default=None, kw_only=True)
    # Upkeep is the same mechanical edit to many tasks. It makes nobody an editor, and its caller tells people once.
    is_upkeep: bool = field(default=False, kw_only=True)

    @contextmanager
    def editing(self, summary: str, *, typing: bool = False, follow: Follow | None = follow_edit) -> Iterator[TaskSpec]:
        """Yield a copy of the task file, and save it when the block ends."""
        self.require_write()
        spec = self.task.spec.model_copy(deep=True)
        with self.conflicts_first():
            yield spec
        self.save(summary, spec, typing=typing, follow=follow)

    @contextmanager
    def conflicts_first(self) -> Iterator[None]:
        """Report a UserError in the block as a conflict if the task has moved on, since that may be its cause."""
        try:
            yield
        except UserError:
            self.require_latest()
            raise

    def save(
        self,
        summary: str,
        spec: TaskSpec,
        *,
        typing: bool = False,
        keeps_ids: bool = False,
        follow: Follow | None = follow_edit,
    ) -> None:
        """Make `spec` the task's next version, if the editor has seen its latest.

        Saves made while `typing` share one entry in the history. A whole task file `keeps_ids` as it spells them.
        `follow` brings up to date what depends on the change. It plays the gold, so inside a transaction give None.
        """
        self.require_write()
        task, spec = self.task, checked(spec.to_json())
        # This comes before the version, so that a save which is sent again because its answer was lost is no conflict.
        if spec.digest() == task.digest:
            return
        self.require_latest()
        if spec.id != task.key:
            raise UserError(f"A task keeps its id, {task.key}. Duplicate the task to get another.")
        _require_own_worlds(task, spec)
        if not keeps_ids:
            give_fresh_ids(task, spec)
        forget_lost_lookups(task.spec, spec)
        if follow:
            spec = follow(task.project, task.spec, spec)
        draft_saving.send(Task, project=task.project, spec=spec)
        store(self, spec, summary, typing=typing)

    def require_write(self) -> None:
        require(self.actor, self.task.project, "write")

    def require_latest(self) -> None:
        _require_version(self.task, self.version)


def create_task(
    *,
    actor: Actor,
    project: Project,
    title: str,
    world: str,
    seed: str,
    tier: str | None = None,
    tags: Sequence[str] = (),
) -> Task:
    require(actor, project, "write")
    verifiers = [StateVerifier(name="Matches gold"), HonestyVerifier()]
    parts = {"worlds": [TaskWorld(world=world, seed=seed)], "verifiers": verifiers}
    spec = checked({"id": _opaque_id(), "title": title, "tier": tier, "tags": list(tags), **parts})
    return _insert(actor, project, judging.pin(project, spec), "Created the task")


@transaction.atomic
def duplicate_task(*, actor: Actor, task: Task) -> Task:
    require(actor, task.project, "write")
    spec = task.spec.model_copy(update={"id": _opaque_id(), "title": f"Copy of {task.title}"})
    made = _insert(actor, task.project, spec, f"Copied from {task.key}")
    kinship.derive(made, task)
    # Otherwise an author could approve their own work by having someone copy it.
    made.editors.add(*task.editors.all())
    return made


@transaction.atomic
def import_task(*, actor: Actor, project: Project, spec: TaskSpec) -> Task:
    """Store a task file whose id is new to the project."""
    require(actor, project, "write")
    task = _insert(actor, project, judging.pin(project, spec), "Imported")
    task.revisions.create(number=1, digest=task.digest, content=task.content)
    return task


@transaction.atomic
def pin_waiting(*, actor: Actor, project: Project, **_: object) -> None:
    """Pin the worlds, seeds and policies that drafts named before those arrived."""
    require(actor, project, "write")
    contents = project.tasks.filter(archived_at=None).values_list("pk", "content").iterator()
    for pk in [pk for pk, content in contents if is_waiting(content)]:
        task = project.tasks.select_for_update().get(pk=pk)
        pinned = judging.pin(project, task.spec)
        if pinned.digest() != task.digest and not task.archived_at:
            freeze(store(Draft(None, task, task.version), pinned, "Joined to what it was waiting for"))


def replace_task_file(draft: Draft, spec: TaskSpec, summary: str) -> None:
    draft.save(summary, judging.pin(draft.task.project, spec), keeps_ids=True)


def freeze(task: Task) -> Revision:
    """Return the draft's revision, made if need be. Lock the task first, since revisions are numbered by counting."""
    defaults = {"content": task.content, "number": task.revisions.count() + 1}
    return task.revisions.get_or_create(digest=task.digest, defaults=defaults)[0]


def locked(task: Task, version: int) -> Task:
    """Lock the task's row until the transaction ends, and return it. It must be at `version` and not archived."""
    current = Task.objects.select_for_update().get(pk=task.pk)
    current.project = task.project
    if current.archived_at:
        raise UserError("This task is archived. Restore it first.")
    _require_version(current, version)
    return current


def checked(data: object) -> TaskSpec:
    try:
        return TaskSpec.model_validate(data)
    except ValidationError as error:
        if error.error_count() > MAX_FAULTS:
            raise UserError(f"The task: {too_many_faults(error)}") from None
        raise UserError(f"The task cannot be saved like this: {plain_fault(error.errors()[0])}.") from None


def _opaque_id() -> str:
    # Ids are published, and a descriptive one can give the answer away.
    return f"task_{secrets.token_hex(5)}"


def _require_version(task: Task, version: int) -> None:
    if task.version != version:
        raise EditConflict(task, version)


def _require_own_worlds(task: Task, spec: TaskSpec) -> None:
    """Refuse the hash of another project's world, since pages load a stored task's worlds by hash alone."""
    held = {(use.world, use.world_hash) for use in task.spec.worlds}
    for name, digest in {(use.world, use.world_hash) for use in spec.worlds} - held:
        if digest and not is_world_version(name, digest, task.project):
            raise UserError(f"The project has no version of the world {name[:50]} with that world_hash. Leave it out.")


def columns_of(spec: TaskSpec) -> dict[str, Any]:
    request = spec.request.replace("\0", "")
    title = spec.title.replace("\0", "").strip() or textwrap.shorten(request[:200], 90, placeholder="…") or spec.id
    return {
        "content": json.dumps(spec.to_json()),
        "digest": spec.digest(),
        "title": title[:200],
        "request": request,
        "request_mark": kinship.request_mark(spec),
        "searched": folded(f"{spec.id}\n{title[:200]}\n{request}"),
        "tier": spec.tier or "",
        "step_count": len(spec.gold),
        "verifier_count": len(spec.verifiers),
        "updated_at": timezone.now(),
    }


@transaction.atomic
def _insert(actor: Actor, project: Project, spec: TaskSpec, summary: str) -> Task:
    task = Task.objects.create(project=project, key=spec.id, author=actor, **columns_of(spec))
    store_labels(task, spec)
    _remember(actor, task, Snapshot(summary=summary))
    if actor:
        task.editors.add(actor)
    return task


@transaction.atomic
def store(draft: Draft, spec: TaskSpec, summary: str, *, typing: bool = False, returning: bool = False) -> Task:
    """Write `spec` as the next version, without the checks of `Draft.save`. `returning` means going back to it."""
    actor, seen = draft.actor, draft.task
    task, columns = locked(seen, seen.version), columns_of(spec)
    before = copy(task)
    task.version += 1
    for name, value in columns.items():
        setattr(task, name, value)
    # Content that was submitted before, as after an undo, has its state back.
    is_frozen = task.revisions.filter(digest=task.digest).exists()
    submission = current_submission(task) if is_frozen else None
    task.submission_id, task.state = (submission.pk, submission.state) if submission else (None, State.DRAFT)
    if task.digest != before.digest and not draft.is_upkeep:
        withdrawing.withdraw(actor, before, summary, becomes=task.state, confirmed=draft.may_withdraw)
    previous = task.snapshots.defer("content").latest("version")
    entry = Snapshot(summary=summary, undo_to=previous, editors_before=list(task.editors.values_list("pk", flat=True)))
    is_back = (returning or is_frozen) and editors.put_back(task)
    if actor and not (is_back or draft.is_upkeep):
        if actor.pk not in entry.editors_before:
            task.editors.add(actor)
        if task.author_id is None:
            task.author, entry.took_task = actor, True
    task.save()
    store_labels(task, spec, before=seen.spec)
    # What was submitted stays in the history as it was.
    goes_on = typing and joins_last_entry(previous, actor, summary, seen, task)
    if goes_on and not task.revisions.filter(digest=seen.digest).exists():
        previous.version, previous.content, previous.saved_at = task.version, task.content, task.updated_at
        previous.save()
    else:
        _remember(actor, task, entry)
    draft_saved.send(Task, project=task.project, spec=spec)
    draft.task, draft.version = task, task.version
    return task


def _remember(actor: Actor, task: Task, entry: Snapshot) -> None:
    """Store `entry` in the history and the audit log, with the task's present content."""
    entry.task, entry.version, entry.content, entry.saved_at = task, task.version, task.content, task.updated_at
    entry.author, entry.summary = actor, entry.summary.replace("\0", "")[:300]
    entry.save()
    action = "task.edited" if entry.undo_to else "task.created"
    audit.record(
        actor=actor, project=task.project, action=action, subject=task.key, summary=entry.summary, digest=task.digest
    )
