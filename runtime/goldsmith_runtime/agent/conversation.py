"""The loop between the user, the agent and the worlds.

What happens next follows from the transcript alone, so a trial can go on from any saved turn.
"""

from dataclasses import replace

from goldsmith_runtime.agent import world_calls
from goldsmith_runtime.agent.asking import Journal, ask
from goldsmith_runtime.agent.planner import with_plan, write_plan
from goldsmith_runtime.agent.setup import Setup
from goldsmith_runtime.agent.simulator import simulate_user
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.providers.prompts import Prompt
from goldsmith_runtime.providers.transcript import Ending, ToolCall, Turn, dialogue
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.prompt import request_with_facts
from goldsmith_runtime.task_file.spec import Call, Run, TaskSpec

MAX_USER_MESSAGES = 15  # A simulated user who never leaves must not use up the agent's steps.


def converse(journal: Journal, case: Case, setup: Setup) -> Ending:
    """Carry the conversation on to its end. The caller saves the turns that are left unsaved."""
    task, steps = case.task, setup.steps_for(case.task)
    case = replace(case, task=_without_answers(task))
    briefing = world_calls.brief(case, setup.tools)
    _open(journal, task, setup, briefing)
    system = journal.turns[0].text
    if plan := next((turn.text for turn in journal.turns if turn.role == "planner"), None):
        system = with_plan(system, plan)
    worlds = replace(case, policy="", task=case.task.model_copy(update={"tools": journal.turns[0].tools}))

    # A user who was found to have left too early has a note after their turn, so a retry calls them back.
    while not journal.turns[-1].ends:
        turns = dialogue(journal.turns)
        if turns[-1].calls:
            journal.turns += _answers(worlds, turns, turns[-1].calls, setup)
        elif turns[-1].role == "agent":
            if not setup.converses(task) or _count(turns, "user") >= MAX_USER_MESSAGES or _has_left(journal.turns):
                break
            simulate_user(journal, task)
        elif _count(turns, "agent") >= steps:
            return "finished" if turns[-1].leaving else "out_of_steps"
        else:
            ask(journal, "agent", Prompt(system, turns, briefing.tools))
    return "finished"


def _without_answers(task: TaskSpec) -> TaskSpec:
    kept = ("id", "worlds", "clock", "clock_ticks", "request", "policy_addition", "tools", "infeasible")
    return TaskSpec(**{name: getattr(task, name) for name in kept})


def _open(journal: Journal, task: TaskSpec, setup: Setup, briefing: world_calls.Briefing) -> None:
    """Add whichever is missing of the system prompt, the user's first message and the plan."""
    roles = {turn.role for turn in journal.turns}
    if "system" not in roles:
        journal.turns.append(Turn(role="system", text=briefing.system, tools=[tool.name for tool in briefing.tools]))
    if "user" not in roles and setup.converses(task):
        simulate_user(journal, task)
    elif "user" not in roles:
        journal.turns.append(Turn(role="user", text=request_with_facts(task)))
    if "planner" not in roles and setup.plan == "model":
        write_plan(journal, briefing, dialogue(journal.turns)[0].text)
    elif "planner" not in roles and setup.plan == "expert":
        journal.turns.append(Turn(role="planner", text=task.plan))


def _answers(case: Case, turns: list[Turn], calls: list[ToolCall], setup: Setup) -> list[Turn]:
    # A refused call changed nothing, not even the clock.
    earlier = [Call(name=turn.call.name, arguments=turn.call.arguments) for turn in turns if turn.call and turn.ok]
    fault = "none" if any(turn.injected for turn in turns) else setup.fault
    return world_calls.answer_calls(Episode(case, Run(calls=earlier)), calls, fault)


def user_left(turns: list[Turn]) -> bool:
    """Say whether it was the user who ended the conversation."""
    last = next(turn for turn in reversed(turns) if turn.role == "user")
    return last.ends or last.leaving


def _has_left(turns: list[Turn]) -> bool:
    """Say whether the user has taken leave twice running, and the agent has only answered in words both times."""
    return turns[-1].role == "agent" and [turn.leaving for turn in dialogue(turns)[-4:]] == [True, False, True, False]


def _count(turns: list[Turn], role: str) -> int:
    return sum(turn.role == role for turn in turns)
