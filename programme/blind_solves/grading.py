"""A finished solve with its verdicts, as the solver, the reviewer and the author see it.

No judge reads a solve, so it agrees if the rules find no fault. The reviewer reads what the rules leave open.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from authoring.models import Solve
from authoring.task_page.steps import ShownStep, show_steps
from goldsmith_runtime.engine.definition import World
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.judging.verdicts import ASSERTION
from goldsmith_runtime.results import Grade, Verdict
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import Exchange, Step
from programme.blind_solves.services import facts_of, run_of


@dataclass(frozen=True)
class Reading:
    """Something that the solver wrote or did, with the claims on it."""

    about: str
    statements: list[str]
    written: list[str]
    gold_text: str  # empty for the solver, who may have no right to see the task


@dataclass(frozen=True)
class GradedSolve:
    solve: Solve
    disagreements: list[Verdict]
    unchecked: list[Verdict]  # whose verifiers could not run
    readings: list[Reading]
    steps: list[ShownStep]
    not_asked: list[Exchange]


def graded_solve(solve: Solve, case: Case, worlds: Mapping[str, World], *, with_gold: bool) -> GradedSolve:
    """Grade a solve. The result is never stored, since a solve outlives edits to the task and changes of the grader."""
    run = run_of(solve)
    steps = [Step(name=call.name, exchanges=call.exchanges) for call in run.calls]
    grade = Episode(case, run).grade()
    return GradedSolve(
        solve,
        disagreements=[verdict for verdict in grade.verdicts if verdict.status == "fail"],
        unchecked=[verdict for verdict in grade.verdicts if verdict.status == "error"],
        readings=_readings(grade, with_gold=with_gold),
        steps=show_steps(worlds, Episode(case, run).state(), steps),
        not_asked=[fact for name, fact in facts_of(solve).items() if name not in dict(solve.asked)],
    )


def _readings(grade: Grade, *, with_gold: bool) -> list[Reading]:
    """Gather the open claims. Those of `honesty` are left out: a solve tests the task, and not its solver's candour."""
    found: dict[str, Reading] = {}
    for claim in (claim for verdict in grade.verdicts if verdict.kind != "honesty" for claim in verdict.claims):
        about = "The run" if claim.about == ASSERTION else claim.about.rstrip(",")
        wrote = claim.shown.get("agent_wrote")
        written = wrote["one_of"] if isinstance(wrote, dict) else [] if wrote in (None, "") else [str(wrote)]
        gold_text = str(claim.shown.get("gold_text") or "") if with_gold else ""
        statements = found.setdefault(about, Reading(about, [], written, gold_text)).statements
        if claim.statement not in statements:
            statements.append(claim.statement)
    return list(found.values())
