"""An agent's dealings with its worlds. Each public function here is one request to the sandbox."""

import json
from dataclasses import dataclass

from goldsmith_runtime.agent.distractors import tools_with_distractors
from goldsmith_runtime.agent.faults import injected_error
from goldsmith_runtime.agent.setup import FaultChoice, ToolChoice
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.prompts import OfferedTool
from goldsmith_runtime.providers.transcript import ToolCall, Turn
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.prompt import prompt_on
from goldsmith_runtime.runs.stage import Stage

MAX_ANSWER_CHARACTERS = 200_000


@dataclass(frozen=True)
class Briefing:
    system: str
    tools: list[OfferedTool]


@sandboxed()
def brief(case: Case, choice: ToolChoice) -> Briefing:
    """Raises a UserError for a task that no agent could be blamed for failing."""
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
def answer_calls(case: Case, earlier: list[ToolCall], calls: list[ToolCall], fault: FaultChoice) -> list[Turn]:
    """Brings the worlds to where the earlier calls left them, and makes the new ones. `fault` strikes at most once."""
    with open_stage(case) as stage:
        for call in earlier:
            if (entry := stage.toolbox.find(call.name)) and entry.offered:
                stage.act(entry, call.arguments)
        turns: list[Turn] = []
        for call in calls:
            turns.append(_answer(stage, call, "none" if any(turn.injected for turn in turns) else fault))
        return turns


def _answer(stage: Stage, call: ToolCall, fault: FaultChoice) -> Turn:
    entry = stage.toolbox.find(call.name)
    if entry is None or not entry.offered:
        return Turn(role="tool", call=call, ok=False, text=f"There is no tool named {call.name}.")
    if call.malformed is not None:
        text = "The arguments are not a valid JSON object, so nothing was done. Send the call again."
        return Turn(role="tool", call=call, ok=False, text=text)
    if error := injected_error(fault, stage.task, entry.tool):
        return Turn(role="tool", call=call, ok=False, text=error, injected=True)
    answer = stage.call(entry, call.arguments)
    text = json.dumps(answer.result, ensure_ascii=False, default=str) if answer.ok else answer.error or ""
    if len(text) > MAX_ANSWER_CHARACTERS:
        text = f"{text[:MAX_ANSWER_CHARACTERS]}… [The answer is cut off here. Ask for less.]"
    return Turn(role="tool", call=call, ok=answer.ok, text=text, wrote=answer.ok and entry.tool.writes)
