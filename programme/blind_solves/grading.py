"""A finished solve with its verdicts, as the solver, the reviewer and the author see it."""

from collections.abc import Mapping
from dataclasses import dataclass

from authoring.models import Solve
from authoring.task_page.steps import ShownStep, show_steps
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.results import Grade, Verdict
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import Exchange, Step
from programme.blind_solves.services import facts_of, run_of


@dataclass(frozen=True)
class GradedSolve:
    solve: Solve
    grade: Grade
    steps: list[ShownStep]
    not_asked: list[Exchange]

    @property
    def disagreements(self) -> list[Verdict]:
        return [verdict for verdict in self.grade.verdicts if verdict.status == "fail"]

    @property
    def unjudged(self) -> list[Verdict]:
        return [verdict for verdict in self.grade.verdicts if verdict.status in ("error", "not_judged")]


def graded_solve(solve: Solve, case: Case, worlds: Mapping[str, World]) -> GradedSolve:
    """Grade a solve. The result is never stored, since a solve outlives edits to the gold and the verifiers."""
    run = run_of(solve)
    steps = [Step(name=call.name, exchanges=call.exchanges) for call in run.calls]
    not_asked = [fact for name, fact in facts_of(solve).items() if name not in dict(solve.asked)]
    shown = show_steps(worlds, Episode(case, run).state(), steps)
    return GradedSolve(solve, Episode(case, run).grade(), shown, not_asked)
