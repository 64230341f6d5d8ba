"""Gold runs and trials as conversations, for the layouts that carry those."""

import json
from dataclasses import replace

from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.providers.prompts import function_schema
from goldsmith_runtime.providers.transcript import ToolCall, Turn
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.prompt import prompt_on, request_with_facts
from goldsmith_runtime.runs.said import Said
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import TaskSpec


@sandboxed()
def gold_turns(case: Case) -> list[Turn] | str:
    """Return the gold as the conversation that an agent would have had, or a sentence on why it cannot be played."""
    if case.missing:
        return " ".join(case.missing)
    task = case.task
    if not (task.request.strip() and (task.gold or task.reply)):
        return "It has no request, or no gold run."
    with open_stage(case) as stage:
        names = [entry.name for entry in stage.toolbox.offered]
        turns = [Turn(role="system", text=prompt_on(stage, case.policy), tools=names), _opening(task)]
        for number, (step, played) in enumerate(zip(task.gold, stage.play(task.gold), strict=True), 1):
            if played.answer.ok == step.expect_refusal:
                return "Its gold does not run cleanly."
            for exchange in step.exchanges:
                turns += [Turn(role="agent", text=exchange.question), Turn(role="user", text=exchange.answer)]
            entry = stage.toolbox.find(step.name, step.world)
            call = ToolCall(id=f"call_{number}", name=entry.name if entry else step.name, arguments=played.arguments)
            said = Said.of(played.answer)
            turns += [Turn(role="agent", calls=[call]), Turn(role="tool", call=call, ok=said.ok, text=said.text)]
    return [*turns, Turn(role="agent", text=task.reply)] if task.reply else turns


def tool_definitions(case: Case, names: list[str]) -> list[dict[str, object]]:
    toolbox = Toolbox(case.worlds, None)
    return [function_schema(replace(entry.tool, name=name)) for name in names if (entry := toolbox.find(name))]


def _opening(task: TaskSpec) -> Turn:
    """Return the user's first message. It includes the persona's facts, unless the gold asks for all of them."""
    answers = " ".join(exchange.answer for step in task.gold for exchange in step.exchanges)
    facts = task.persona.facts.values() if task.persona else ()
    all_asked = all((fact if isinstance(fact, str) else json.dumps(fact)) in answers for fact in facts)
    return Turn(role="user", text=task.request if all_asked else request_with_facts(task))
