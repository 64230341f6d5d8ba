"""Choosing a task's seed, sharing its changes as one, and moving it to a newer version."""

from dataclasses import replace
from typing import Any

from django.db import transaction

from authoring import judging
from authoring.data.sandboxed.quoting import follow_data
from authoring.data.seeds import sandboxed
from authoring.data.services import Draft
from authoring.data.versions.outlook import require_same, try_moves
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


def choose_seed(*, draft: Draft, name: str, tenants: list[str]) -> None:
    """No tenants means all. The task stays on its version of a seed that it already has."""
    require(draft.actor, draft.task.project, "write")
    drafts.edit(
        actor=draft.actor,
        task=draft.task,
        version=draft.version,
        summary="Chose the seed and its tenants",
        change=lambda spec: _choose(draft, spec, name, tenants),
        follow=draft.follow,
    )


def plan_choice(*, draft: Draft, name: str, tenants: list[str]) -> Move | None:
    """Try the task on other data. Return None if there is nothing to compare."""
    spec = draft.task.spec.model_copy(deep=True)
    _choose(draft, spec, name, tenants)
    before, after = judging.cases_of(draft.task.project, [draft.task.spec, spec])
    if before.missing or after.missing or not spec.gold or before.starts == after.starts:
        return None
    followed, differences = follow_data(before, after, draft.world, {}, {})
    return Move(before, replace(after, task=followed), differences)


def share_as_new_seed(*, draft: Draft, name: str) -> SeedVersion:
    start = _start_to_share(draft)
    if find_seed(draft.task.project, draft.world, name):
        raise UserError(f"The project already has a seed called {name}. Give this one another name.")
    return _share(draft, name, sandboxed.packed_with_changes(start))


def check_new_version(*, draft: Draft) -> Job:
    """Tries the seed's other tasks on what the next version would be."""
    start = _start_to_share(draft)
    seed = _require_latest(draft).seed
    digest = blobs.put(sandboxed.packed_with_changes(start))
    payload = {"seed": seed.pk, "digest": digest, "task": draft.task.pk, "task_digest": draft.task.digest}
    return enqueue(project=seed.project, kind=CHECK, payload=payload, actor=draft.actor)


@transaction.atomic
def share_as_new_version(*, draft: Draft, check: Job) -> SeedVersion:
    """Saves what was checked. The seed's other tasks stay on their versions."""
    require(draft.actor, draft.task.project, "write")
    seed = Seed.objects.select_for_update().get(pk=check.payload["seed"])  # or two people could each save "the next"
    is_for_this = (check.payload.get("task_digest"), seed.world) == (draft.task.digest, draft.world)
    if check.state != Job.State.DONE or not is_for_this:
        raise UserError("The task has changed since the other tasks were checked. Check them again.")
    return _share(draft, _require_latest(draft).name, blobs.get(check.payload["digest"]))


def check_latest(*, actor: Actor, seed: Seed) -> Job:
    """Tries the tasks that are on older versions on the latest."""
    require(actor, seed.project, "write")
    payload = {"seed": seed.pk, "digest": seed.versions.latest("number").digest}
    return enqueue(project=seed.project, kind=CHECK, payload=payload, actor=actor)


def run_check(job: Job) -> dict[str, Any]:
    seed, digest = Seed.objects.get(pk=job.payload["seed"]), job.payload["digest"]
    tasks = [
        task for task, pinned in tasks_on(job.actor, seed) if pinned != digest and task.pk != job.payload.get("task")
    ]
    return try_moves(job, tasks, lambda task: plan_seed_move(task, seed.world, digest))


def move_task(*, draft: Draft, number: int, accept_differences: bool) -> None:
    """Move the task to the version with that number, which is the one whose effect the author was shown."""
    require(draft.actor, draft.task.project, "write")
    version = latest_of(draft, draft.use(draft.task.spec).seed or "").seed.versions.filter(number=number).first()
    if version is None:
        raise UserError(f"The seed has no version {number}.")
    move = plan_seed_move(draft.task, draft.world, version.digest)
    if draft.version == draft.task.version and not accept_differences:
        require_same(move)
    drafts.edit(
        actor=draft.actor,
        task=draft.task,
        version=draft.version,
        summary=f"Moved to version {number} of {version.name}",
        change=lambda spec: drafts.replace_content(spec, move.after.task.to_json()),
    )


def latest_of(draft: Draft, name: str) -> SeedVersion:
    version = find_seed(draft.task.project, draft.world, name)
    if version is None:
        raise UserError(f"The project has no seed called {name[:80]}.")
    return version


def _choose(draft: Draft, spec: TaskSpec, name: str, tenants: list[str]) -> None:
    use = draft.use(spec)
    if name != use.seed or not find_seed(draft.task.project, draft.world, name, use.seed_hash):
        use.seed, use.seed_hash = name, latest_of(draft, name).digest
    use.tenants = tenants or None
    spec.worlds = judging.pin(draft.task.project, spec).worlds


def _start_to_share(draft: Draft) -> Start:
    """Return the task's data, but refuse it if the latest world, in which new tasks would play it, has other tables."""
    start, latest = draft.start(), current_world(draft.world, draft.task.project)
    if load_world(start.world_file).schema != latest.schema:
        raise UserError(f"The tables of {latest.title} have changed. Move this task to its latest version first.")
    return start


def _require_latest(draft: Draft) -> SeedVersion:
    use = draft.use(draft.task.spec)
    latest = latest_of(draft, use.seed or "")
    if latest.digest != use.seed_hash:
        raise UserError(f"Move this task to version {latest.number} of {latest.name} first, or the next would undo it.")
    return latest


@transaction.atomic
def _share(draft: Draft, name: str, packed: bytes) -> SeedVersion:
    """The task then starts from the saved seed, and has no changes of its own."""
    project = draft.task.project
    version = save_seed(actor=draft.actor, project=project, world=draft.world, name=name, rows=unpack_seed(packed))

    def change(spec: TaskSpec) -> None:
        use = draft.use(spec)
        use.seed, use.seed_hash, use.changes = name, version.digest, {}

    # The task keeps the same rows, so there is nothing to follow.
    summary = f"{SHARED} version {version.number} of {name}"
    drafts.edit(actor=draft.actor, task=draft.task, version=draft.version, summary=summary, change=change, follow=None)
    drafts.pin_waiting(actor=draft.actor, project=project)
    return version
