"""Keeps one task for each id when several files of an import hold it."""

from core.files.limits import BrokenFile
from publishing.formats.reading.contents import FoundTask, FoundTasks


def merge(tasks: FoundTasks, task: FoundTask) -> None:
    first = tasks.with_id(task.spec.id)
    if first is None:
        tasks.save(task)
    elif (first.spec, first.policy_text) != (task.spec, task.policy_text):
        if not _are_configs_of_one_task(first, task):
            cause = f"{first.file} has a different task with this id. Import one of them, or change an id."
            raise BrokenFile(task.file, cause, f"task {task.spec.id}")
        chosen = min(first, task, key=lambda found: len(found.spec.tools or ()))
        note = "It is in several configs of the dataset. The one with the fewest tools was taken."
        if note not in chosen.notes:
            chosen.notes.append(note)
        tasks.save(chosen)


def _are_configs_of_one_task(first: FoundTask, second: FoundTask) -> bool:
    """Tell whether two tasks are one that EnterpriseOps-Gym repeats with 5, 10 or 15 more tools."""
    return (
        first.from_dataset
        and second.from_dataset
        and first.spec.request == second.spec.request
        and first.spec.tools != second.spec.tools
    )
