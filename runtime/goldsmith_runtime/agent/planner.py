"""The plan that an agent is handed: the expert's, or one that a model writes from what the agent will see."""

import json

from goldsmith_runtime.agent.asking import Journal, ask
from goldsmith_runtime.agent.world_calls import Briefing
from goldsmith_runtime.errors import Unreadable
from goldsmith_runtime.providers.prompts import question
from goldsmith_runtime.providers.transcript import Turn

INSTRUCTIONS = """You write plans for an assistant that works in a business system through tools.
Given its instructions, its tools and a user's request, write a short numbered plan: what to look up, what to ask, what
to change and what the instructions require besides. If the request must be refused, say so and why. You cannot see
the system's data, so invent no ids or values. Write the plan and nothing else."""


def write_plan(journal: Journal, briefing: Briefing, request: str) -> None:
    tools = "\n".join(f"- {tool.name}: {tool.description} {json.dumps(tool.input_schema)}" for tool in briefing.tools)
    text = f"# The assistant's instructions\n{briefing.system}\n\n# Its tools\n{tools}\n\n# The request\n{request}"
    ask(journal, "planner", question(INSTRUCTIONS, text), _read)


def with_plan(system: str, plan: str) -> str:
    return f"{system}\n\nFollow this plan, and depart from it where what you find calls for that:\n{plan}"


def _read(answer: Turn) -> Turn:
    if not answer.text:
        raise Unreadable("The planner wrote no plan.")
    return Turn(role="planner", text=answer.text, usage=answer.usage)
