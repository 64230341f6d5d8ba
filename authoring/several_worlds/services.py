"""Adding a world to a draft, removing one, and appending another task."""

from itertools import permutations

from django.db import transaction

from authoring import judging, kinship
from authoring.drafts import services as drafts
from authoring.holds.selectors import standing_of
from authoring.models import Task
from authoring.pins import pinned_worlds
from authoring.readers import note_reader
from authoring.selectors import get_task
from authoring.several_worlds import appending
from authoring.several_worlds import worlds as task_worlds
from core.access import Actor, require
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from worlds.services import find_policy, find_seed, get_world, world_hash


def add_world(*, actor: Actor, task: Task, version: int, world: str, seed: str, user: str | None = None) -> Task:
    require(actor, task.project, "write")
    digest, found = world_hash(world, task.project), find_seed(task.project, world, seed)
    if digest is None or found is None:
        raise UserError(f"The project has no world {shown(world)} with a seed called {shown(seed)}.")
    policy, added = find_policy(task.project, world), get_world(digest)
    use = TaskWorld(world=world, seed=seed, user=user, world_hash=digest, seed_hash=found.digest)
    use.policy_hash = policy.digest if policy else None

    def change(spec: TaskSpec) -> None:
        task_worlds.add(spec, use, {world: added} | _all_worlds(spec))

    return drafts.edit(actor=actor, task=task, version=version, summary=f"Added {added.title}", change=change)


def remove_world(*, actor: Actor, task: Task, version: int, world: str) -> Task:
    def change(spec: TaskSpec) -> None:
        task_worlds.remove(spec, world, pinned_worlds(spec))

    return drafts.edit(actor=actor, task=task, version=version, summary=f"Removed the world {world}", change=change)


def append_task(*, actor: Actor, task: Task, version: int, other: int) -> Task:
    """`other` is the id of a task of the same project, which stays as it is."""
    require(actor, task.project, "write")
    source = get_task(actor, other)
    if source.project != task.project or source.pk == task.pk:
        raise UserError("Choose another task of this project.")
    _require_same_standing(task, source)
    if actor:
        note_reader(actor=actor, task=source)
    joined = task.spec.model_copy(deep=True)
    try:
        worlds = _all_worlds(source.spec) | _all_worlds(joined)
        joined = appending.append(task.project, joined, source.spec.model_copy(deep=True), worlds)
    except UserError as error:
        raise UserError(f"Nothing was appended. {error}") from None
    content = judging.pin(task.project, joined).to_json()
    with transaction.atomic():
        task = drafts.edit(
            actor=actor,
            task=task,
            version=version,
            summary=f"Appended “{source.title}” ({source.key})",
            change=lambda spec: drafts.replace_content(spec, content),
            follow=None,
        )
        # Whoever wrote or read a part can no longer approve the whole, or solve it blind.
        task.editors.add(*source.editors.all(), *filter(None, [source.author]))
        kinship.derive(task, source)
    return task


def _require_same_standing(task: Task, source: Task) -> None:
    """A whole shares what is true of its parts, and cannot be both held out and published."""
    for one, other in permutations(map(standing_of, (task, source))):
        if one.hold and other.publication and not other.hold:
            raise UserError("Nothing was appended. One of these tasks is held out, and the other has been published.")


def _all_worlds(spec: TaskSpec) -> dict[str, World]:
    for use in spec.worlds:
        if use.world_hash is None:
            raise UserError(f"The task {spec.id} uses the world {use.world}, which this site does not have.")
    return pinned_worlds(spec)
