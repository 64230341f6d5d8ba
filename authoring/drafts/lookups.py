"""The gold's lookups, which a reply can rest on."""

from authoring.pins import pinned_worlds
from goldsmith_runtime.runs.toolbox import Toolbox, WorldTool
from goldsmith_runtime.task_file.spec import TaskSpec


def lookups_of(spec: TaskSpec) -> dict[str, WorldTool]:
    """Return the tool of each step that only reads, by the step's id."""
    toolbox = Toolbox(pinned_worlds(spec), None)
    entries = ((step.id, toolbox.find(step.name, step.world)) for step in spec.gold)
    return {name: entry for name, entry in entries if entry and not entry.tool.writes}


def forget_lost_lookups(before: TaskSpec, edited: TaskSpec) -> None:
    """Take out of `rests_on` the lookups that an edit removes.

    If none is left, go back to the proposal, since an empty list would say that a guess is good enough.
    """
    if edited.demands.rests_on:
        lost = lookups_of(before).keys() - lookups_of(edited).keys()
        edited.demands.rests_on = [name for name in edited.demands.rests_on if name not in lost] or None
