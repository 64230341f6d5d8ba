"""Whether a task is on an older version of its world."""

from core.models import Project
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from worlds import services as worlds


def latest_hashes(project: Project, world: str) -> tuple[str | None, str | None]:
    """Return the latest hash of the world and, if the project made the world, of its policy."""
    if (own := worlds.own_version(project, world)) is None:
        return worlds.bundled_hash(world, project), None
    policy = worlds.find_policy(project, world)
    return own.digest, policy.digest if policy else None


def is_on_other_version(spec: TaskSpec, use: TaskWorld, world_hash: str | None, policy_hash: str | None) -> bool:
    holder = policy_holder(spec, use) if policy_hash else None
    is_old_policy = holder is not None and holder.policy_hash != policy_hash
    return use.world_hash is not None and (use.world_hash != world_hash or is_old_policy)


def policy_holder(spec: TaskSpec, use: TaskWorld) -> TaskSpec | TaskWorld | None:
    """Return the part of the task that pins the world's own policy, or None if the task names another policy."""
    if spec.policy is not None:
        return None
    return spec if spec.worlds[0].world == use.world else use
