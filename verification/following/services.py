"""Following for a project's tasks. Each function sends at most one request to the sandbox."""

from core.models import Project
from verification import services as verification
from verification.following import edits, linking
from verification.spec import Step, TaskSpec
from worlds.engine import sandbox


def follow_edit(project: Project, before: TaskSpec, after: TaskSpec) -> TaskSpec:
    """Return the edited task with all that depends on a changed value brought up to date."""
    # A step added at the end changes no earlier answer.
    is_same_run = _setting(after) == _setting(before) and after.gold[: len(before.gold)] == before.gold
    if is_same_run or not (before.gold or after.gold):
        return after
    old, new = verification.cases_of(project, [before, after])
    return after if new.missing else sandbox.run(edits.follow_edit, new if old.missing else old, new)


def follow_prelude(project: Project, before: TaskSpec, after: TaskSpec, prelude: list[Step]) -> TaskSpec:
    """Do as `follow_edit` does, for a gold that now runs after other steps."""
    return sandbox.run(edits.follow_edit, *verification.cases_of(project, [before, after]), prelude)


def link_step(project: Project, spec: TaskSpec, position: int) -> None:
    """Tie each value of a gold step to the earlier answer that gave it, however the author entered it."""
    case = verification.case_of(project, spec.model_copy(update={"gold": spec.gold[: position + 1]}))
    if position and not case.missing:
        spec.gold[position] = sandbox.run(linking.link_gold, case)[position]


def link_steps(project: Project, spec: TaskSpec) -> None:
    spec.gold = sandbox.run(linking.link_gold, verification.case_of(project, spec))


def _setting(spec: TaskSpec) -> tuple[object, ...]:
    return spec.worlds, spec.clock, spec.clock_ticks
