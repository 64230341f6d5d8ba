"""What a task becomes on another version of its seed or world, and whether it still holds there."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from authoring import drafts
from authoring.data.services import follow_new_ids
from authoring.labels import seed_label
from authoring.models import Label, Task
from authoring.seeds import sandboxed
from authoring.selectors import visible_tasks
from core import blobs
from core.access import Actor
from core.errors import UserError
from core.jobs import report_progress
from core.models import Job
from verification import services as verification
from verification.judging.case import Case
from worlds.engine import sandbox
from worlds.models import Seed


@dataclass(frozen=True)
class Move:
    before: Case
    after: Case
    renamed: dict[str, str]  # the ids of the task's own rows that the new version has taken, and their new ones


def tasks_on(actor: Actor, seed: Seed) -> list[tuple[Task, str]]:
    """Each task that starts from this seed and that the actor may see, with the hash of its version."""
    uses = Label.objects.filter(kind=Label.Kind.SEED, value=seed_label(seed.world, seed.name))
    pins = dict(uses.values_list("task", "digest"))
    tasks = visible_tasks(actor, seed.project).filter(pk__in=uses.values("task")).defer("content").order_by("pk")
    return [(task, pins[task.pk]) for task in tasks if task.pk in pins]


def plan_move(task: Task, world: str, digest: str, world_hash: str | None = None) -> Move:
    """To the seed with that hash, and with `world_hash` to that version of the world too."""
    before = verification.case_of(task.project, task.spec)
    if before.missing:
        raise UserError(" ".join(before.missing))
    start = replace(before.starts[world], seed_file=blobs.path(digest))
    start = replace(start, world_file=blobs.path(world_hash)) if world_hash else start
    renamed = sandbox.run(sandboxed.new_ids, start)
    spec = task.spec.model_copy(deep=True)
    follow_new_ids(spec, before)
    spec = drafts.checked(sandboxed.with_ids(spec.to_json(), renamed) | {"id": task.key})
    use = next(use for use in spec.worlds if use.world == world)
    start = replace(
        start, changes=use.changes, user=use.user, tenants=None if use.tenants is None else tuple(use.tenants)
    )
    use.seed_hash, use.changes = digest, sandbox.run(sandboxed.still_needed, start)
    use.world_hash = world_hash or use.world_hash
    starts = before.starts | {world: replace(start, changes=use.changes)}
    return Move(before, replace(before, task=spec, starts=starts), renamed)


def try_moves(job: Job, tasks: list[Task], plan: Callable[[Task], Move]) -> dict[str, Any]:
    """Which of the tasks would break, as the result of a job."""
    results = []
    for done, task in enumerate(tasks):
        report_progress(job, done, len(tasks), task.title)
        try:
            breaks = breakages(plan(task))
        except UserError as error:
            breaks = [f"It could not be tried. {error}"]
        results.append({"pk": task.pk, "title": task.title, "breaks": breaks})
    return {"broken": [one for one in results if one["breaks"]], "sound": [one for one in results if not one["breaks"]]}


def breakages(move: Move) -> list[str]:
    """The errors that the move would bring. Those that the task has already are not its fault."""
    known = Counter(finding.code for finding in verification.validate(move.before).findings)
    errors = [
        finding
        for finding in verification.validate(move.after).findings
        if finding.severity == "error" and not finding.reason
    ]
    grown = Counter(finding.code for finding in errors) - known
    found = [finding.message for finding in errors if finding.code in grown]
    # A state verifier follows the gold, so it would not notice that a step now lands on another row.
    if not found and _writes(move.before, move.renamed) != _writes(move.after, {}):
        found.append("The gold would write to other rows or columns than it does now.")
    return found


def _writes(case: Case, renamed: dict[str, str]) -> Counter[tuple[str, ...]]:
    """A new row's id is left out, since it follows from the seed. So is a world's name, which a copy changes."""
    places = {use.world: str(place) for place, use in enumerate(case.task.worlds)}
    return Counter(
        (places[world], change.table, change.operation)
        + ((":".join(renamed.get(part, part) for part in change.key.split(":")),) if change.before else ())
        + tuple(name for name, value in (change.after or {}).items() if change.before and change.before[name] != value)
        for world, changes in verification.replay(case).changes.items()
        for change in changes
    )
