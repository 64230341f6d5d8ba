"""Tools that a task does not need, offered to see whether an agent is led astray."""

import hashlib
import heapq
from collections.abc import Mapping

from goldsmith_runtime.agent.setup import ToolChoice
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.runs.toolbox import Toolbox, WorldTool
from goldsmith_runtime.task_file.spec import TaskSpec

DISTRACTORS: dict[ToolChoice, int | None] = {"task": 0, "plus_5": 5, "plus_10": 10, "plus_15": 15, "all": None}


def tools_with_distractors(task: TaskSpec, worlds: Mapping[str, World], choice: ToolChoice) -> list[WorldTool]:
    """List the task's tools and its distractors, in the worlds' order so that position gives nothing away.

    Tools of the same tables come first, being the easiest to mistake, and each choice holds the smaller ones.
    A task to refuse gains only lookups, since it may be infeasible for want of a tool.
    """
    toolbox = Toolbox(worlds, task.tools)
    tables = {(entry.world, entry.tool.table) for entry in toolbox.offered}

    def rank(entry: WorldTool) -> tuple[bool, bytes]:
        lot = hashlib.sha256(ascii((task.id, entry.name)).encode()).digest()
        return (entry.world, entry.tool.table) not in tables, lot

    spare = [e for e in toolbox.tools if not e.offered and not (e.tool.writes and task.infeasible is not None)]
    count = DISTRACTORS[choice]
    chosen = {entry.name for entry in (spare if count is None else heapq.nsmallest(count, spare, key=rank))}
    return [entry for entry in toolbox.tools if entry.offered or entry.name in chosen]
