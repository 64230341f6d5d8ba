"""A task gives out each id of a step or a verifier once, since comments, reasons and open pages name them by it."""

import json
from collections.abc import Iterator
from itertools import count

from authoring.models import Task
from goldsmith_runtime.task_file.spec import TaskSpec
from goldsmith_runtime.task_file.step_ids import rename_steps, unused_step_ids


def give_fresh_ids(task: Task, edited: TaskSpec) -> None:
    """Rename each step and verifier that an edit adds under the id of one that was deleted."""
    steps, free = {step.id for step in task.spec.gold}, _never_used(task, unused_step_ids(edited))
    added = [step.id for step in edited.gold if step.id not in steps]
    rename_steps(edited, {name: next(free) for name in added if _was_used(task, name)})
    verifiers, taken = {one.id for one in task.spec.verifiers}, {one.id for one in edited.verifiers}
    free = _never_used(task, (name for number in count(len(taken)) if (name := f"v{number}") not in taken))
    for verifier in edited.verifiers:
        if verifier.id not in verifiers and _was_used(task, verifier.id):
            verifier.id = next(free)


def _never_used(task: Task, names: Iterator[str]) -> Iterator[str]:
    return (name for name in names if not _was_used(task, name))


def _was_used(task: Task, name: str) -> bool:
    return task.snapshots.filter(content__contains=f'"id": {json.dumps(name)}').exists()
