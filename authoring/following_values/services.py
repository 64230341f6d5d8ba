"""Update a project's task after an edit. Each function sends at most one request to the sandbox."""

from authoring import judging
from authoring.following_values import edits, linking
from core.models import Project
from goldsmith_runtime.task_file.spec import TaskSpec


def follow_edit(project: Project, before: TaskSpec, after: TaskSpec) -> TaskSpec:
    """Return the edited task with all that depends on a changed value brought up to date."""
    # A step added at the end changes no earlier answer.
    is_same_run = _setting(after) == _setting(before) and after.gold[: len(before.gold)] == before.gold
    if is_same_run or not (before.gold or after.gold):
        return after
    old, new = judging.cases_of(project, [before, after])
    return after if new.missing else edits.follow_edit(new if old.missing else old, new)


def link_step(project: Project, spec: TaskSpec, position: int) -> None:
    """Tie each value of a gold step to the earlier answer that gave it, however the author entered it."""
    case = judging.case_of(project, spec.model_copy(update={"gold": spec.gold[: position + 1]}))
    if position and not case.missing:
        spec.gold[position] = linking.link_gold(case)[position]


def link_steps(project: Project, spec: TaskSpec) -> None:
    spec.gold = linking.link_gold(judging.case_of(project, spec))


def _setting(spec: TaskSpec) -> tuple[object, ...]:
    return spec.worlds, spec.clock, spec.clock_ticks
