"""What a batch is likely to cost, supposing that each agent takes as many steps as the gold, and needs the judge."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from authoring.judging import cases_of
from core.access import Actor, require
from core.models import Project
from goldsmith_runtime.agent.asking import FEWEST_CHARACTERS_IN_A_TOKEN
from goldsmith_runtime.agent.distractors import tools_with_distractors
from goldsmith_runtime.judging.question import INSTRUCTIONS as JUDGES_INSTRUCTIONS
from goldsmith_runtime.providers.calls import shortest_answer
from goldsmith_runtime.providers.endpoint import CHARACTERS_IN_A_TOKEN
from goldsmith_runtime.providers.transcript import Usage
from goldsmith_runtime.runs.case import Case
from verification.models import Model
from verification.trials import readiness
from verification.trials.order import Order
from verification.trials.selectors import budget_of, spent

# Round guesses, in tokens.
TOOL_ANSWER = 500
MESSAGE = 150
INSTRUCTIONS = 400
REASONING = {"none": 0, "minimal": 50, "low": 200, "high": 1500, "xhigh": 3000, "max": 5000}
USUAL_REASONING = 500


@dataclass(frozen=True)
class Estimate:
    trials: int
    input_tokens: int
    output_tokens: int
    cost: Decimal  # in US dollars, without the unpriced models
    unpriced: list[str]
    budget_left: Decimal | None  # None when the project has no budget
    cautions: list[str]

    @property
    def exceeds_budget(self) -> bool:
        return self.budget_left is not None and self.cost > self.budget_left


def estimate(*, actor: Actor, project: Project, order: Order) -> Estimate:
    """Estimate a batch's cost with no saving from a cache. Raise a UserError if the batch could not start."""
    require(actor, project, "view")
    order, cautions = readiness.check(project, order)
    read = written = 0
    shortest = cache(lambda model: shortest_answer(model.endpoint))
    cost = reserve = Decimal(0)
    for case in cases_of(project, order.specs):
        for helper, calls, tokens in () if case.missing else _work(case, order):
            for model in (helper or agent for agent in order.models):
                output = calls * min(MESSAGE + REASONING.get(model.effort, USUAL_REASONING), model.max_tokens)
                read, written = read + tokens, written + output
                if model.price and calls:
                    longest = tokens // calls * CHARACTERS_IN_A_TOKEN // FEWEST_CHARACTERS_IN_A_TOKEN
                    reserve = max(reserve, model.price.most_for(longest, shortest(model)))
                cost += model.price.of(Usage(input_tokens=tokens, output_tokens=output)) if model.price else 0
    budget = budget_of(project)
    left = None if budget is None else max(budget - spent(project), Decimal(0))
    if left is not None and cost * order.k <= left < cost * order.k + reserve:
        cautions.append(f"A call may need ${reserve:,.2f} of the budget free, so some or all trials may stop at it.")
    return Estimate(order.size, read * order.k, written * order.k, cost * order.k, order.unpriced, left, cautions)


def _work(case: Case, order: Order) -> Iterator[tuple[Model | None, int, int]]:
    """Yield, for each part in one trial, who plays it if not the agent, its calls, and the tokens that they read."""
    task, setup = case.task, order.setup
    tools = [entry.tool for entry in tools_with_distractors(task, case.worlds, setup.tools)]
    texts = [case.policy, task.policy_addition, task.request]
    texts += [tool.description + json.dumps(tool.input_schema) for tool in tools]
    opening = sum(map(len, texts)) // CHARACTERS_IN_A_TOKEN
    questions = sum(len(step.exchanges) for step in task.gold) if setup.converses(task) else 0
    steps = min(len(task.gold) + questions + 1, setup.steps_for(task))
    # Each step reads all that came before it.
    yield None, steps, steps * opening + steps * (steps - 1) // 2 * (TOOL_ANSWER + MESSAGE)
    if setup.converses(task):
        yield order.simulator, questions + 2, (questions + 2) * (INSTRUCTIONS + questions * MESSAGE)
    if setup.plan == "model":
        yield order.planner, 1, INSTRUCTIONS + opening
    if "judge" in setup.examiners_for(task):  # At most. A run that the rules decide needs no question.
        given = (
            len(JUDGES_INSTRUCTIONS) + len(case.policy + task.policy_addition + task.request)
        ) // CHARACTERS_IN_A_TOKEN
        yield order.judge, 1, given + steps * (TOOL_ANSWER + 2 * MESSAGE)
