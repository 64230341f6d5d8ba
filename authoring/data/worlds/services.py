"""The edits that add a world to a draft and remove one."""

from authoring.data.worlds import edits
from authoring.drafts.services import Draft
from authoring.pins import pinned_worlds
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.engine.wording import shown
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from worlds.services import find_policy, find_seed, get_world, world_hash


def add_world(draft: Draft, world: str, seed: str, user: str | None = None) -> None:
    draft.require_write()
    project = draft.task.project
    digest, found = world_hash(world, project), find_seed(project, world, seed)
    if digest is None or found is None:
        raise UserError(f"The project has no world {shown(world)} with a seed called {shown(seed)}.")
    policy, added = find_policy(project, world), get_world(digest)
    use = TaskWorld(world=world, seed=seed, user=user, world_hash=digest, seed_hash=found.digest)
    use.policy_hash = policy.digest if policy else None
    with draft.editing(f"Added {added.title}") as spec:
        edits.add(spec, use, {world: added} | all_worlds(spec))


def remove_world(draft: Draft, world: str) -> None:
    with draft.editing(f"Removed the world {world}") as spec:
        edits.remove(spec, world, pinned_worlds(spec))


def all_worlds(spec: TaskSpec) -> dict[str, World]:
    for use in spec.worlds:
        if use.world_hash is None:
            raise UserError(f"The task {spec.id} uses the world {use.world}, which this site does not have.")
    return pinned_worlds(spec)
