"""Changes to a task's gold."""

import re

from authoring.following.services import link_step
from core.models import Project
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Step, TaskSpec
from goldsmith_runtime.task_file.step_ids import unused_step_ids


def position_of(spec: TaskSpec, step_id: str) -> int:
    for position, step in enumerate(spec.gold):
        if step.id == step_id:
            return position
    raise UserError("That step is no longer in the gold. Reload the page.")


def add(project: Project, spec: TaskSpec, step: Step, position: int) -> None:
    position = min(position, len(spec.gold))
    spec.gold.insert(position, step.model_copy(update={"id": next(unused_step_ids(spec))}))
    link_step(project, spec, position)


def replace(project: Project, spec: TaskSpec, step_id: str, step: Step) -> None:
    position = position_of(spec, step_id)
    spec.gold[position] = step.model_copy(update={"id": step_id})
    link_step(project, spec, position)


def remove(spec: TaskSpec, step_id: str) -> None:
    """Delete a step and the demands on its new rows. Steps that used its answer show as broken."""
    del spec.gold[position_of(spec, step_id)]
    made = re.compile(rf"@{re.escape(step_id)}(\.\d+)?")
    spec.demands.rows = [row for row in spec.demands.rows if not made.fullmatch(row.row)]


def move(spec: TaskSpec, step_id: str, by: int) -> None:
    position = position_of(spec, step_id)
    spec.gold.insert(max(0, position + by), spec.gold.pop(position))


def plan_from_notes(spec: TaskSpec) -> str:
    notes = [step.note for step in spec.gold if step.note]
    if not notes:
        raise UserError("No gold step has a note yet. In Gold, say why each step is there, then try again.")
    return "\n".join(f"{number}. {note}" for number, note in enumerate(notes, 1))
