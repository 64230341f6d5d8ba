"""Changes to a task's gold."""

import re
from collections.abc import Mapping, Sequence

from authoring.gold.answers import path_to
from core.errors import UserError
from core.models import Project
from verification.following.services import link_step
from verification.judging.step_ids import unused_step_ids
from verification.results import PlayedStep
from verification.spec import Source, Step, TaskSpec
from worlds.engine.definition import Reference, World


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


def link_generated_ids(worlds: Mapping[str, World], step: Step, earlier: Sequence[PlayedStep]) -> None:
    """Ties each id that an earlier step generated to that step, however the author entered it."""
    for maker in earlier:
        for change in maker.changes:
            if change.before is not None or change.after is None:
                continue
            world = worlds[maker.world]
            tool = world.tools.get(step.name.removeprefix(f"{maker.world}__"))
            if step.world not in (None, maker.world):
                tool = None
            for column in world.tables[change.table].columns.values():
                generated = change.after[column.name]
                # A plain number could be any table's id, or an amount, so its argument has to refer to this table.
                arguments = tool.arguments.values() if tool and column.type == "integer" else ()
                referring = {each.name for each in arguments if each.references == Reference(change.table, column.name)}
                names = [
                    name
                    for name, value in step.arguments.items()
                    if (column.pattern or name in referring) and value == generated
                ]
                if names and (path := path_to(maker.answer.result, column.name, generated)):
                    step.sources |= {name: Source(step=maker.id, path=path) for name in names}


def link_gold(worlds: Mapping[str, World], spec: TaskSpec, played: Sequence[PlayedStep]) -> None:
    """An imported gold has no sources, and needs them before its steps are added to or moved."""
    for position, step in enumerate(spec.gold):
        link_generated_ids(worlds, step, played[:position])


def plan_from_notes(spec: TaskSpec) -> str:
    notes = [step.note for step in spec.gold if step.note]
    if not notes:
        raise UserError("No gold step has a note yet. In Gold, say why each step is there, then try again.")
    return "\n".join(f"{number}. {note}" for number, note in enumerate(notes, 1))
