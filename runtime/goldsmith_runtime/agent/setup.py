"""How a trial is run, and which edits of a task leave a stored trial standing."""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.prompts import Examiner
from goldsmith_runtime.task_file.spec import CallsVerifier, SqlVerifier, TaskSpec, Verifier

ToolChoice = Literal["task", "plus_5", "plus_10", "plus_15", "all"]
PlanChoice = Literal["none", "expert", "model"]
FaultChoice = Literal["none", "timeout", "conflict"]

EXAMINERS: dict[Examiner, str] = {"judge": "judge", "simulator": "simulated user", "planner": "planner"}
USUAL_STEPS = 50
MAX_STEPS = 1000

_SEEN = {"worlds", "clock", "clock_ticks", "request", "persona", "policy_hash", "policy_addition", "tools"}
_JUDGED_BY = {"gold", "reply", "infeasible", "demands", "alternatives", "verifiers"}


@dataclass(frozen=True)
class Setup:
    tools: ToolChoice = "task"
    plan: PlanChoice = "none"
    fault: FaultChoice = "none"
    single_request: bool = False  # even where the task has a persona, whose facts then come with the request
    judge_prose: bool = True  # if not, no judge is asked, and a run that needs one stays undecided
    max_steps: int | None = None  # answers from the agent

    def __post_init__(self) -> None:
        if self.max_steps is not None and not 1 <= self.max_steps <= MAX_STEPS:
            raise UserError(f"The limit on steps must be from 1 to {MAX_STEPS:,}.")

    def steps_for(self, task: TaskSpec) -> int:
        return self.max_steps or max(USUAL_STEPS, 2 * len(task.gold))

    def converses(self, task: TaskSpec) -> bool:
        return task.persona is not None and not self.single_request

    def examiners_for(self, task: TaskSpec) -> list[Examiner]:
        """Return the parts that can bear on a trial of the task."""
        needs = {
            "judge": self.judge_prose and any(map(_may_need_judge, task.verifiers)),
            "simulator": self.converses(task),
            "planner": self.plan == "model",
        }
        return [part for part in EXAMINERS if needs[part]]


def _may_need_judge(verifier: Verifier) -> bool:
    return bool(verifier.asks_before) if isinstance(verifier, CallsVerifier) else not isinstance(verifier, SqlVerifier)


def visible_digest(task: TaskSpec, *, with_plan: bool) -> str:
    """Hash everything that could shape what an agent sees. The task must be pinned."""
    seen = task.model_dump(mode="json", include=_SEEN, exclude_defaults=True)
    return digest_of([seen, task.plan if with_plan else None])


def grading_digest(task: TaskSpec) -> str:
    """Hash all in a task that a verdict depends on, beyond what the agent sees."""
    notes = {"gold": {"__all__": {"note", "unknowable"}}}
    return digest_of(task.model_dump(mode="json", include=_JUDGED_BY, exclude=notes, exclude_defaults=True))


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
