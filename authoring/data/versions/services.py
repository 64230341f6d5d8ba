"""The edits that move a task to another version of its seed or world, or to a copy of its world."""

from dataclasses import replace
from typing import Any

from django.http import Http404

from authoring import judging
from authoring.data.outdated import is_on_other_version, latest_hashes, policy_holder
from authoring.data.services import DataDraft, use_of
from authoring.data.versions.outlook import require_same, try_moves
from authoring.data.versions.planning import Move, plan_move, plan_seed_move
from authoring.drafts import services as drafts
from authoring.models import Label, Task
from authoring.selectors import visible_tasks
from core import blobs
from core.access import Actor, require
from core.jobs import enqueue
from core.models import Job, Project
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskWorld
from worlds import services as worlds
from worlds.editor.renaming import Renames, renames_between
from worlds.editor.sandboxed import fitting
from worlds.models import SeedVersion

CHECK = "check_world"
_DATA = ("changes", "arguments")  # The parts of a task file whose keys are a world's own columns.


def tasks_behind(actor: Actor, project: Project, world: str) -> list[Task]:
    uses = Label.objects.filter(kind=Label.Kind.WORLD, value=world)
    tasks = visible_tasks(actor, project).filter(pk__in=uses.values("task")).order_by("pk")
    latest = latest_hashes(project, world)
    return [
        task
        for task in tasks
        for use in task.spec.worlds
        if use.world == world and is_on_other_version(task.spec, use, *latest)
    ]


def relatives_of(project: Project, world: str) -> list[str]:
    """Name the published copies of the world, and the world that it is a copy of."""
    copies = project.worlds.filter(copy_of=world, versions__isnull=False).values_list("name", flat=True).distinct()
    originals = project.worlds.filter(name=world).exclude(copy_of="").values_list("copy_of", flat=True)
    return [*originals, *copies]


def plan_world_move(task: Task, world: str, target: str) -> Move:
    """Plan the move to the latest version of `target`.

    The task gets its own seed fitted to that version if the project has that, and otherwise the latest seed.
    """
    project, spec = task.project, task.spec
    digest = worlds.world_hash(target, project) if target in (world, *relatives_of(project, world)) else None
    if digest is None:
        raise UserError(f"A task in {world} can move only to a copy of it, or to the world that it is a copy of.")
    if target != world and any(use.world == target for use in spec.worlds):
        raise UserError(f"The task already uses {target}.")
    own = use_of(spec, world)
    renames = renames_between(worlds.get_world(own.world_hash or digest), worlds.get_world(digest))
    move = plan_move(task, world, lambda use: _seed_for(project, use, target, digest, renames).digest, digest)
    moved = drafts.checked(_renamed(move.after.task.to_json(), world, target))
    holder = policy_holder(moved, use_of(moved, target))
    if holder and (target != world or worlds.own_version(project, target)):
        holder.policy_hash = None
    return replace(move, after=judging.case_of(project, judging.pin(project, moved)))


def check_world(*, actor: Actor, project: Project, world: str) -> Job:
    """Start a job that tries the tasks on older versions of the world on its latest."""
    require(actor, project, "write")
    if world not in worlds.world_names(project):
        raise Http404
    return enqueue(project=project, kind=CHECK, payload={"world": world}, actor=actor)


def run_check(job: Job) -> dict[str, object]:
    world = job.payload["world"]
    assert job.project
    return try_moves(job, tasks_behind(job.actor, job.project, world), lambda task: plan_world_move(task, world, world))


def move_to_seed(*, draft: DataDraft, number: int, accept_differences: bool) -> None:
    """Move the task to its seed's version with that number, which is the one whose effect the author was shown."""
    draft.require_write()
    version = draft.latest_seed(draft.use.seed).seed.versions.filter(number=number).first()
    if version is None:
        raise UserError(f"The seed has no version {number}.")
    move = plan_seed_move(draft.task, draft.world, version.digest)
    if draft.version == draft.task.version and not accept_differences:
        require_same(move)
    draft.save(f"Moved to version {number} of {version.name}", move.after.task)


def move_to_world(*, draft: DataDraft, target: str, accept_differences: bool, shown: str | None = None) -> None:
    """Move the task to the latest version of `target`. `shown` is the task's new hash, if the author previewed it."""
    draft.require_write()
    move = plan_world_move(draft.task, draft.world, target)
    if draft.version == draft.task.version:
        if shown not in (None, move.after.task.digest()):
            raise UserError("The world has changed since this was tried. Close this and look again.")
        if not accept_differences:
            require_same(move)
    draft.save(f"Moved to the latest version of {target}", move.after.task)


def _seed_for(project: Project, use: TaskWorld, target: str, digest: str, renames: Renames) -> SeedVersion:
    latest = worlds.find_seed(project, target, use.seed or "")
    if latest is None or use.seed is None or worlds.find_seed(project, use.world, use.seed, use.seed_hash) is None:
        raise UserError(f"{target} has no seed called {use.seed}. Choose one for the task that both worlds have.")
    try:
        own = {use.seed: blobs.path(use.seed_hash or latest.digest)}
        fitted = fitting.fit_seeds(blobs.get(digest), own, renames, None)[use.seed]
    except UserError:
        return latest
    return worlds.find_seed(project, target, use.seed, fitted.digest) or latest


def _renamed(data: Any, old: str, new: str) -> Any:
    """Replace the world's name wherever a part of the task file says which world it is about."""
    if isinstance(data, list):
        return [_renamed(item, old, new) for item in data]
    if isinstance(data, str) and data.startswith(f"{old}__") and " " not in data:  # a tool that two worlds have
        return new + data.removeprefix(old)
    if not isinstance(data, dict):
        return data
    renamed = {key: value if key in _DATA else _renamed(value, old, new) for key, value in data.items()}
    if renamed.get("world") == old:
        renamed["world"] = new
    if isinstance(by_world := renamed.get("worlds"), dict) and old in by_world:  # in a variant
        by_world[new] = by_world.pop(old)
    return renamed
