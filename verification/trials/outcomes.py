"""A trial's outcome, from its grade."""

import json
from dataclasses import asdict, dataclass, field

from goldsmith_runtime.agent.evidence import Evidence
from goldsmith_runtime.results import Verdict
from verification.models import Cause, Outcome, Trial

NOT_ASKED = "The rules find no fault, and this batch asks no judge. A retry asks the judge, and not the agent again."


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    verdicts: list[Verdict] = field(default_factory=list)
    cause: str = ""
    error: str = ""

    @property
    def columns(self) -> dict[str, object]:
        return {
            "outcome": self.outcome,
            "cause": self.cause,
            "error": self.error.replace("\0", ""),
            "verdicts_json": json.dumps(list(map(asdict, self.verdicts)), default=str),
        }


def by_rules(trial: Trial, found: Evidence) -> Result | None:
    """Return what the rules make of an ended trial, or None if it is for the judge.

    Any error makes it invalid, even beside a fail, or tasks would look harder than they are.
    """
    verdicts = found.grade.verdicts
    if trial.ending == "out_of_steps":
        return Result(Outcome.FAIL, verdicts)
    if not verdicts:
        return Result(Outcome.INVALID, [], Cause.TASK, "The task has no verifiers.")
    if broken := next((verdict for verdict in verdicts if verdict.status == "error"), None):
        return Result(Outcome.INVALID, verdicts, Cause.TASK, f"{broken.name}: {broken.message}")
    if found.question is None:
        return decided(verdicts)
    return None if trial.batch.judge_prose else Result(Outcome.INVALID, verdicts, Cause.NO_JUDGE, NOT_ASKED)


def decided(verdicts: list[Verdict]) -> Result:
    return Result(Outcome.PASS if all(verdict.status == "pass" for verdict in verdicts) else Outcome.FAIL, verdicts)


def may_be_the_users_fault(trial: Trial, found: Evidence, result: Result) -> bool:
    """Say whether a fail stands only if the simulated user did not leave too early."""
    return result.outcome == Outcome.FAIL and trial.ending == "finished" and found.may_be_unfinished
