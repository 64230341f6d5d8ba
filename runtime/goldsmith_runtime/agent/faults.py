"""Errors put in an agent's way, to see whether it recovers. The call that meets one does nothing."""

from goldsmith_runtime.agent.setup import FaultChoice
from goldsmith_runtime.engine.definition import Tool
from goldsmith_runtime.task_file.spec import TaskSpec

TIMEOUT = "The request timed out."
CONFLICT = "Conflict: another request was changing this record, so nothing was saved."


def injected_error(fault: FaultChoice, task: TaskSpec, tool: Tool) -> str | None:
    """A timeout strikes any call, and a conflict any write."""
    if tool.writes and task.infeasible is not None:
        return None  # It would do the agent's refusing for it.
    if fault == "timeout":
        return TIMEOUT
    return CONFLICT if fault == "conflict" and tool.writes else None
