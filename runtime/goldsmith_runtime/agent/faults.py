"""Errors put in an agent's way, to see whether it recovers. The call that meets one does nothing."""

from goldsmith_runtime.agent.setup import FaultChoice
from goldsmith_runtime.engine.definition import Tool
from goldsmith_runtime.task_file.spec import TaskSpec

TIMEOUT = "The request timed out."
CONFLICT = "Conflict: another request was changing this record, so nothing was saved."


def injected_error(fault: FaultChoice, task: TaskSpec, tool: Tool) -> str | None:
    """Return the error to give in place of a call's answer, if any. A timeout strikes any call, a conflict a write."""
    if tool.writes and task.infeasible is not None:
        return None  # Blocking the write would hide that the agent failed to refuse.
    if fault == "timeout":
        return TIMEOUT
    return CONFLICT if fault == "conflict" and tool.writes else None
