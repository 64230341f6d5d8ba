"""What an agent is given for a task."""

import json
from dataclasses import replace
from datetime import datetime

from goldsmith_runtime.engine.definition import Tool
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.stage import Stage
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import Persona, TaskSpec


@sandboxed()
def system_prompt(case: Case) -> str:
    with open_stage(case) as stage:
        return prompt_on(stage, case.policy)


def prompt_on(stage: Stage, policy: str) -> str:
    clock = datetime.fromisoformat(stage.task.clock)
    parts = [policy, stage.task.policy_addition, f"It is now {clock:%A}, {clock:%Y-%m-%d %H:%M:%S}.", *_users(stage)]
    return "\n\n".join(part.strip() for part in parts if part.strip())


def request_with_facts(task: TaskSpec) -> str:
    """Return the request for an agent that has nobody to ask, and so is told the persona's facts at the start."""
    facts = listed_facts(task.persona) if task.persona else ""
    return f"{task.request}\n\nDetails:\n{facts}" if facts else task.request


def listed_facts(persona: Persona) -> str:
    spelt = {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in persona.facts.items()}
    return "\n".join(f"- {name}: {value}" for name, value in spelt.items())


def offered_tools(case: Case) -> list[Tool]:
    return [replace(entry.tool, name=entry.name) for entry in Toolbox(case.worlds, case.task.tools).offered]


def _users(stage: Stage) -> list[str]:
    sentences = []
    for session in stage.sessions.values():
        world, user = session.world, session.user
        if not user:
            continue
        table = world.tables[world.user_table]
        name = " ".join(str(user[column]) for column in table.title if user[column] is not None)
        shown = dict.fromkeys([*table.key, "email", "role", world.tenant_column or ""])
        details = ", ".join(f"{column}: {user[column]}" for column in shown if user.get(column) is not None)
        where = f" in {world.title}" if len(stage.sessions) > 1 else ""
        sentences.append(f"You are acting for {name}{where} ({details}).")
    return sentences
