import re
from typing import Literal

from authoring.drafts.services import Draft
from authoring.following_values.services import link_step
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import Step, TaskSpec
from goldsmith_runtime.task_file.step_ids import unused_step_ids


def add_step(draft: Draft, step: Step, position: int, label: str) -> None:
    with draft.editing(f"Recorded the step “{label}”") as spec:
        position = min(position, len(spec.gold))
        spec.gold.insert(position, step.model_copy(update={"id": next(unused_step_ids(spec))}))
        link_step(draft.task.project, spec, position)


def replace_step(draft: Draft, step_id: str, step: Step, label: str) -> None:
    with draft.editing(f"Edited the step “{label}”") as spec:
        position = position_of(spec, step_id)
        spec.gold[position] = step.model_copy(update={"id": step_id})
        link_step(draft.task.project, spec, position)


def delete_step(draft: Draft, step_id: str) -> None:
    """Delete a step and the demands on its new rows. Steps that used its answer show as broken."""
    with draft.editing("Deleted a step") as spec:
        del spec.gold[position_of(spec, step_id)]
        made = re.compile(rf"@{re.escape(step_id)}(\.\d+)?")
        spec.demands.rows = [row for row in spec.demands.rows if not made.fullmatch(row.row)]


def move_step(draft: Draft, step_id: str, to: int | Literal["up", "down"]) -> None:
    with draft.editing(f"Moved a step {to}" if isinstance(to, str) else "Moved a step") as spec:
        position = position_of(spec, step_id)
        if isinstance(to, str):
            to = max(0, position - 1) if to == "up" else position + 1
        spec.gold.insert(to, spec.gold.pop(position))


def expect_refusal(draft: Draft, step_id: str) -> None:
    with draft.editing("Marked a refusal as expected") as spec:
        spec.gold[position_of(spec, step_id)].expect_refusal = True


def set_reply(draft: Draft, reply: str) -> None:
    with draft.editing("Edited the reply", typing=True) as spec:
        spec.reply = reply or None


def position_of(spec: TaskSpec, step_id: str) -> int:
    for position, step in enumerate(spec.gold):
        if step.id == step_id:
            return position
    raise UserError("That step is no longer in the gold. Reload the page.")
