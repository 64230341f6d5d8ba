"""A split's tasks as they are published, read a part at a time so that a large release needs little memory."""

from collections.abc import Iterator

from authoring.models import Revision
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.models import ReleaseSplit

TASKS_IN_A_PART = 500
WAIVED = "Accepted in review."


def parts_of(split: ReleaseSplit) -> Iterator[list[TaskSpec]]:
    # Sorted here, since databases differ in how they order text.
    ordered = [pk for _, pk in sorted(split.tasks.values_list("revision__task__key", "revision"))]
    for start in range(0, len(ordered), TASKS_IN_A_PART):
        part = ordered[start : start + TASKS_IN_A_PART]
        revisions = Revision.objects.only("content").in_bulk(part)
        yield [_without_remarks(revisions[pk].spec) for pk in part]


def specs_of(split: ReleaseSplit) -> Iterator[TaskSpec]:
    for part in parts_of(split):
        yield from part


def _without_remarks(spec: TaskSpec) -> TaskSpec:
    """Remove steps' notes and waivers' reasons, which are written for colleagues. No verdict depends on them."""
    for step in spec.gold:
        step.note = ""
    for waiver in spec.waivers:
        waiver.reason = WAIVED
    return spec
