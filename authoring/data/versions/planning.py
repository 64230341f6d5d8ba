"""What a task becomes on another version of its seed or world."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from authoring import judging
from authoring.data.sandboxed.comparing import Difference
from authoring.data.sandboxed.quoting import follow_data
from authoring.data.services import use_of
from authoring.data.versions.sandboxed import json_with_ids, new_ids, shifted_ids, still_needed
from authoring.drafts import services as drafts
from authoring.drafts.labels import seed_label
from authoring.models import Label, Task
from authoring.selectors import visible_tasks
from authoring.validation.variants import variants_of
from core import blobs
from core.access import Actor
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import TaskSpec, TaskWorld
from worlds.editor.renaming import Renames, follow_in_task, renames_between
from worlds.models import Seed

SeedFinder = Callable[[TaskWorld], str]  # gives the hash of the seed that a task or a variant would start from


@dataclass(frozen=True)
class Move:
    before: Case
    after: Case
    differences: list[Difference]  # in what the gold reads and writes
    renamed: dict[str, str] = field(default_factory=dict)  # the task's own ids that the new version has taken
    choices: Renames = field(default_factory=dict)
    variants: dict[str, "Move"] = field(default_factory=dict)


def tasks_on(actor: Actor, seed: Seed) -> list[tuple[Task, str]]:
    """List the visible tasks that start from this seed, each with the hash of the version that it is on."""
    uses = Label.objects.filter(kind=Label.Kind.SEED, value=seed_label(seed.world, seed.name))
    pins = dict(uses.values_list("task", "digest"))
    tasks = visible_tasks(actor, seed.project).filter(pk__in=uses.values("task")).defer("content").order_by("pk")
    return [(task, pins[task.pk]) for task in tasks if task.pk in pins]


def plan_seed_move(task: Task, world: str, digest: str) -> Move:
    """Plan the move to the seed with that hash. A variant that has another seed keeps it."""
    own = use_of(task.spec, world)
    return plan_move(task, world, lambda use: digest if use.seed == own.seed else use.seed_hash or digest)


def plan_move(task: Task, world: str, seed_for: SeedFinder, world_hash: str | None = None) -> Move:
    """Plan the move of a task and its variants, with `world_hash` to that version of the world too."""
    move = _planned(judging.case_of(task.project, task.spec), world, seed_for, world_hash)
    for variant in move.after.task.variants:
        if (other := variant.worlds.get(world)) and other.seed_hash:
            other.seed_hash = seed_for(TaskWorld(world=world, seed=other.seed, seed_hash=other.seed_hash))
    variants = variants_of(task.project, task.spec)
    cases = zip(variants, judging.cases_of(task.project, variants.values()), strict=True)
    moves = {name: _planned(case, world, seed_for, world_hash) for name, case in cases if not case.missing}
    return replace(move, variants=moves)


def _planned(before: Case, world: str, seed_for: SeedFinder, world_hash: str | None) -> Move:
    if before.missing:
        raise UserError(" ".join(before.missing))
    spec = before.task.model_copy(deep=True)
    use = use_of(spec, world)
    use.seed_hash, use.world_hash = seed_for(use), world_hash or use.world_hash
    start = replace(before.starts[world], seed_file=blobs.path(use.seed_hash))
    start = replace(start, world_file=blobs.path(world_hash)) if world_hash else start

    def case_for(moved: TaskSpec) -> Case:
        use = use_of(moved, world)
        tenants = None if use.tenants is None else tuple(use.tenants)
        own = replace(start, changes=use.changes, user=use.user, tenants=tenants)
        return replace(before, task=moved, starts=before.starts | {world: own})

    def renumbered(ids: dict[str, str]) -> TaskSpec:
        moved = drafts.checked(json_with_ids(spec.to_json(), ids) | {"id": spec.id})
        use_of(moved, world).changes = still_needed(case_for(moved).starts[world])
        return moved

    if choices := renames_between(before.worlds[world], load_world(start.world_file)):
        follow_in_task(spec, before.worlds, world, choices)
    renamed = new_ids(case_for(spec).starts[world])
    after = case_for(renumbered(renamed))
    if renamed:  # One of the task's own rows may get the id that the gold's new row had, so both change at once.
        after = case_for(renumbered(shifted_ids(before, after) | renamed))
    followed, differences = follow_data(before, after, world, renamed, choices)
    return Move(before, case_for(followed), differences, renamed, choices)
