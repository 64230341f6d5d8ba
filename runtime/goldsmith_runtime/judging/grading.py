"""Grading runs. Each function that takes a case is one request to the sandbox."""

from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS, sandboxed
from goldsmith_runtime.judging.grader import GradedRun, Grader
from goldsmith_runtime.results import Grade
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.playback import PackedCall, play_together
from goldsmith_runtime.task_file.spec import Facts, Run, Verifier

SECONDS_FOR_EACH_RUN = 0.1

PackedRun = tuple[list[PackedCall], str | None]


@sandboxed()
def reply_facts(case: Case) -> Facts | None:
    with open_stage(case) as stage:
        return Grader(stage, case.policy).gold.reply


def packed(run: Run) -> PackedRun:
    """Convert a run to plain tuples, which cross to the sandbox ten times faster than models do."""
    return [(call.name, call.world, call.arguments, bool(call.exchanges)) for call in run.calls], run.reply


@sandboxed(LENGTHY, seconds=lambda case, runs, only=None: SECONDS + SECONDS_FOR_EACH_RUN * len(runs))
def grade(case: Case, runs: list[PackedRun], only: str | None = None) -> list[Grade]:
    verifiers = [verifier for verifier in case.task.verifiers if only in (None, verifier.kind)]
    with open_stage(case) as stage:
        return grades(Grader(stage, case.policy), runs, verifiers)


def grades(grader: Grader, runs: list[PackedRun], verifiers: list[Verifier]) -> list[Grade]:
    """Play and grade the runs on the grader's stage, which cannot be used afterwards."""
    found = {
        number: GradedRun(grader, runs[number][1]).grade(verifiers)
        for number in play_together(grader.stage, [calls for calls, _ in runs])
    }
    return [found[number] for number in range(len(runs))]
