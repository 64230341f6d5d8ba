"""What a trial asks of the task's worlds: the agent's prompt and tools, and the answers to its calls."""

from dataclasses import dataclass

from goldsmith_runtime.agent.distractors import tools_with_distractors
from goldsmith_runtime.agent.setup import FaultChoice, ToolChoice
from goldsmith_runtime.engine.definition import Tool
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.episode import MALFORMED, Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.prompts import OfferedTool
from goldsmith_runtime.providers.transcript import ToolCall, Turn
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.prompt import prompt_on
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.task_file.spec import TaskSpec

# Errors put in an agent's way, to see whether it recovers. The call that meets one does nothing.
TIMEOUT = "The request timed out."
CONFLICT = "Conflict: another request was changing this record, so nothing was saved."


@dataclass(frozen=True)
class Briefing:
    system: str
    tools: list[OfferedTool]


@sandboxed()
def brief(case: Case, choice: ToolChoice) -> Briefing:
    """Return the agent's prompt and tools, or raise a UserError for a task that no agent could fairly try."""
    if not case.task.request.strip():
        raise UserError("The task has no request.")
    with open_stage(case) as stage:
        if any(session.user is None for session in stage.sessions.values()):
            raise UserError("The task has no acting user who is in the seed.")
        if stage.toolbox.unknown:
            raise UserError(f"The task offers {stage.toolbox.unknown[0]}, which is not a tool.")
        entries = tools_with_distractors(case.task, stage.worlds, choice)
        tools = [OfferedTool(entry.name, entry.tool.description, entry.tool.input_schema) for entry in entries]
        return Briefing(prompt_on(stage, case.policy), tools)


@sandboxed()
def answer_calls(episode: Episode, calls: list[ToolCall], fault: FaultChoice) -> list[Turn]:
    """Make the calls of one turn. The injected `fault` strikes at most one of them."""
    with episode.opened() as stage:
        turns: list[Turn] = []
        for call in calls:
            turns.append(_answer(episode, stage, call, "none" if any(turn.injected for turn in turns) else fault))
        return turns


def _answer(episode: Episode, stage: Stage, call: ToolCall, fault: FaultChoice) -> Turn:
    entry = stage.toolbox.on_offer(call.name)
    if entry and call.malformed is not None:
        return Turn(role="tool", call=call, ok=False, text=MALFORMED)
    if entry and (error := _injected_error(fault, stage.task, entry.tool)):
        return Turn(role="tool", call=call, ok=False, text=error, injected=True)
    said = episode.answer(stage, call.name, call.arguments)
    return Turn(role="tool", call=call, ok=said.ok, text=said.text, wrote=bool(said.ok and entry and entry.tool.writes))


def _injected_error(fault: FaultChoice, task: TaskSpec, tool: Tool) -> str | None:
    """Return the error to give in place of a call's answer, if any. A timeout strikes any call, a conflict a write."""
    if tool.writes and task.infeasible is not None:
        return None  # Blocking the write would hide that the agent failed to refuse.
    if fault == "timeout":
        return TIMEOUT
    return CONFLICT if fault == "conflict" and tool.writes else None
