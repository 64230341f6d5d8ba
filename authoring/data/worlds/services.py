"""Adding a world to a draft, removing one, and appending another task."""

from authoring.data.worlds import edits as task_worlds
from authoring.drafts import services as drafts
from authoring.models import Task
from authoring.pins import pinned_worlds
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
        task_worlds.add(spec, use, {world: added} | all_worlds(spec))

    return drafts.edit(actor=actor, task=task, version=version, summary=f"Added {added.title}", change=change)


def remove_world(*, actor: Actor, task: Task, version: int, world: str) -> Task:
    def change(spec: TaskSpec) -> None:
        task_worlds.remove(spec, world, pinned_worlds(spec))

    return drafts.edit(actor=actor, task=task, version=version, summary=f"Removed the world {world}", change=change)


def all_worlds(spec: TaskSpec) -> dict[str, World]:
    for use in spec.worlds:
        if use.world_hash is None:
            raise UserError(f"The task {spec.id} uses the world {use.world}, which this site does not have.")
    return pinned_worlds(spec)
