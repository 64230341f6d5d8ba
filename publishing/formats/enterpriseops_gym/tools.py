"""The tools that a task offers in each of the dataset's four configs."""

from collections import Counter

from goldsmith_runtime.agent.distractors import tools_with_distractors
from goldsmith_runtime.agent.setup import ToolChoice
from goldsmith_runtime.runs.toolbox import Toolbox
from publishing.formats.writing.layout import ExportTask, Written

ORACLE = "oracle"
DISTRACTED: dict[str, ToolChoice] = {"plus_5_tools": "plus_5", "plus_10_tools": "plus_10", "plus_15_tools": "plus_15"}


def tools_by_config(task: ExportTask, written: Written) -> dict[str, list[str]]:
    spec = task.spec
    worlds = task.case.worlds
    every = [tool for world in worlds.values() for tool in world.tools]
    if spec.tools is None:
        # With a world missing, only the empty list still means all of them.
        own = list(dict.fromkeys(every)) if len(worlds) == len(spec.worlds) else []
        written.lose(task, "detail", "It offers every tool, so no config adds any to mislead the agent.")
    else:
        own = list(dict.fromkeys(own_tool_name(task, tool) for tool in spec.tools))
    if spec.tools == []:
        written.lose(task, "running", "It offers no tools, which the runner takes to mean all of them.")
    if any(count > 1 and tool in own for tool, count in Counter(every).items()):
        written.lose(task, "running", "Of two tools with one name, the runner offers only the first world's.")
    configs = {ORACLE: own}
    for config, choice in DISTRACTED.items():
        offered = [entry.tool.name for entry in tools_with_distractors(spec, worlds, choice)]
        configs[config] = own if spec.tools is None else list(dict.fromkeys([*offered, *own]))
    return configs


def unreachable_tool(task: ExportTask) -> str | None:
    """Return a tool that the gold needs and the runner hides, since an earlier world has one of its name."""
    toolbox = Toolbox(task.case.worlds, None)
    first = {entry.tool.name: entry.world for entry in reversed(toolbox.tools)}
    needed = (toolbox.find(step.name, step.world) for step in task.spec.gold)
    return next((entry.name for entry in needed if entry and entry.world != first[entry.tool.name]), None)


def own_tool_name(task: ExportTask, offered: str) -> str:
    """Return a tool's name without the world that Goldsmith puts before a name which two worlds share."""
    world, separator, name = offered.partition("__")
    return name if separator and any(use.world == world for use in task.spec.worlds) else offered
