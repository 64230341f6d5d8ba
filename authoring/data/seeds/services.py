"""Choosing a task's seed, sharing its changes as a seed, and checking the tasks on a seed's next version."""

from dataclasses import replace

from django.db import transaction

from authoring import judging
from authoring.data.sandboxed.quoting import follow_data
from authoring.data.seeds import sandboxed
from authoring.data.services import DataDraft, use_of
from authoring.data.versions.outlook import try_moves
from authoring.data.versions.planning import Move, plan_seed_move, tasks_on
from authoring.drafts import services as drafts
from core import blobs
from core.access import Actor, require
from core.jobs import enqueue
from core.models import Job
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import unpack_seed
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from worlds.models import Seed, SeedVersion
from worlds.services import current_world, find_seed, save_seed

CHECK = "check_seed"
SHARED = "Saved its changes as"  # in a task's history, where a release looks for the seeds of held-out tasks


def choose_seed(*, draft: DataDraft, name: str, tenants: list[str]) -> None:
    """Choose the seed and its tenants. An empty list keeps every tenant, and the same seed keeps its version."""
    with draft.editing("Chose the seed and its tenants", follow=draft.follow) as spec:
        _choose(draft, spec, name, tenants)


def plan_choice(*, draft: DataDraft, name: str, tenants: list[str]) -> Move | None:
    """Preview what choosing this seed and these tenants would do to the gold. None if there is nothing to compare."""
    spec = draft.task.spec.model_copy(deep=True)
    _choose(draft, spec, name, tenants)
    before, after = judging.cases_of(draft.task.project, [draft.task.spec, spec])
    if before.missing or after.missing or not spec.gold or before.starts == after.starts:
        return None
    followed, differences = follow_data(before, after, draft.world, {}, {})
    return Move(before, replace(after, task=followed), differences)


def share_as_new_seed(*, draft: DataDraft, name: str) -> SeedVersion:
    start = _start_to_share(draft)
    if find_seed(draft.task.project, draft.world, name):
        raise UserError(f"The project already has a seed called {name}. Give this one another name.")
    return _share(draft, name, sandboxed.packed_with_changes(start))


def check_new_version(*, draft: DataDraft) -> Job:
    """Start a job that tries the seed's other tasks on what its next version would be."""
    start = _start_to_share(draft)
    seed = _require_latest(draft).seed
    digest = blobs.put(sandboxed.packed_with_changes(start))
    payload = {"seed": seed.pk, "digest": digest, "task": draft.task.pk, "task_digest": draft.task.digest}
    return enqueue(project=seed.project, kind=CHECK, payload=payload, actor=draft.actor)


@transaction.atomic
def share_as_new_version(*, draft: DataDraft, check: Job) -> SeedVersion:
    """Save the version that the job `check` tried. The seed's other tasks stay on their versions."""
    draft.require_write()
    seed = Seed.objects.select_for_update().get(pk=check.payload["seed"])  # or two people could each save "the next"
    is_for_this = (check.payload.get("task_digest"), seed.world) == (draft.task.digest, draft.world)
    if check.state != Job.State.DONE or not is_for_this:
        raise UserError("The task has changed since the other tasks were checked. Check them again.")
    return _share(draft, _require_latest(draft).name, blobs.get(check.payload["digest"]))


def check_latest(*, actor: Actor, seed: Seed) -> Job:
    """Start a job that checks whether the tasks that pin older versions of the seed would work on the latest."""
    require(actor, seed.project, "write")
    payload = {"seed": seed.pk, "digest": seed.versions.latest("number").digest}
    return enqueue(project=seed.project, kind=CHECK, payload=payload, actor=actor)


def run_check(job: Job) -> dict[str, object]:
    seed, digest = Seed.objects.get(pk=job.payload["seed"]), job.payload["digest"]
    tasks = [
        task for task, pinned in tasks_on(job.actor, seed) if pinned != digest and task.pk != job.payload.get("task")
    ]
    return try_moves(job, tasks, lambda task: plan_seed_move(task, seed.world, digest))


def _choose(draft: DataDraft, spec: TaskSpec, name: str, tenants: list[str]) -> None:
    use = use_of(spec, draft.world)
    if name != use.seed or not find_seed(draft.task.project, draft.world, name, use.seed_hash):
        use.seed, use.seed_hash = name, draft.latest_seed(name).digest
    use.tenants = tenants or None
    spec.worlds = judging.pin(draft.task.project, spec).worlds


def _start_to_share(draft: DataDraft) -> Start:
    """Return the task's data for sharing. Refuse if the world's tables have changed since, as new tasks get those."""
    start, latest = draft.start(), current_world(draft.world, draft.task.project)
    if load_world(start.world_file).schema != latest.schema:
        raise UserError(f"The tables of {latest.title} have changed. Move this task to its latest version first.")
    return start


def _require_latest(draft: DataDraft) -> SeedVersion:
    use = draft.use
    latest = draft.latest_seed(use.seed)
    if latest.digest != use.seed_hash:
        raise UserError(f"Move this task to version {latest.number} of {latest.name} first, or the next would undo it.")
    return latest


@transaction.atomic
def _share(draft: DataDraft, name: str, packed: bytes) -> SeedVersion:
    """Save the seed, and make the task start from it with no changes of its own."""
    project = draft.task.project
    version = save_seed(actor=draft.actor, project=project, world=draft.world, name=name, rows=unpack_seed(packed))
    # The task keeps the same rows, so there is nothing to follow.
    with draft.editing(f"{SHARED} version {version.number} of {name}", follow=None) as spec:
        use = use_of(spec, draft.world)
        use.seed, use.seed_hash, use.changes = name, version.digest, {}
    drafts.pin_waiting(actor=draft.actor, project=project)
    return version
