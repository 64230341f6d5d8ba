"""Grading runs. Each function that takes a case is one request to the sandbox."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from goldsmith_runtime.engine.sandbox import LENGTHY, SECONDS, sandboxed
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.question import Question, question_on
from goldsmith_runtime.judging.verdicts import GradedRun
from goldsmith_runtime.results import Grade
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.playback import PackedCall, play_together
from goldsmith_runtime.task_file.spec import Facts, Message, Run, Verifier

SECONDS_FOR_EACH_RUN = 0.1

T = TypeVar("T")
PackedRun = tuple[list[PackedCall], str | None, Sequence[Message]]
Asked = tuple[Grade, Question | None]  # a grade by the rules, and the question that would complete it


@sandboxed()
def reply_facts(case: Case) -> Facts | None:
    with open_stage(case) as stage:
        return Grader(stage, case.policy).gold.reply


def packed(run: Run) -> PackedRun:
    """Convert a run to plain tuples, which cross to the sandbox ten times faster than models do."""
    return [(call.name, call.world, call.arguments, call.exchanges) for call in run.calls], run.reply, run.messages


def _seconds(case: Case, runs: list[PackedRun], only: str | None = None) -> float:
    return SECONDS + SECONDS_FOR_EACH_RUN * len(runs)


@sandboxed(LENGTHY, seconds=_seconds)
def grade(case: Case, runs: list[PackedRun], only: str | None = None) -> list[Grade]:
    """Grade by the rules alone. With `only`, use the verifiers of that kind."""
    with open_stage(case) as stage:
        return grades(Grader(stage, case.policy), runs, _verifiers(case, only))


@sandboxed(LENGTHY, seconds=_seconds)
def grade_and_ask(case: Case, runs: list[PackedRun], only: str | None = None) -> list[Asked]:
    """Grade by the rules, and write the question for the judge on each run that they leave open."""
    verifiers = _verifiers(case, only)

    def asked(run: GradedRun) -> Asked:
        by_rule = run.grade(verifiers)
        return by_rule, question_on(run, by_rule)

    with open_stage(case) as stage:
        return _for_each(Grader(stage, case.policy), runs, asked)


def grades(grader: Grader, runs: list[PackedRun], verifiers: list[Verifier]) -> list[Grade]:
    """Play and grade the runs on the grader's stage, which cannot be used afterwards."""
    return _for_each(grader, runs, lambda run: run.grade(verifiers))


def _for_each(grader: Grader, runs: list[PackedRun], read: Callable[[GradedRun], T]) -> list[T]:
    played = play_together(grader.stage, [calls for calls, _, _ in runs])
    found = {number: read(GradedRun(grader, *runs[number][1:])) for number in played}
    return [found[number] for number in range(len(runs))]


def _verifiers(case: Case, only: str | None) -> list[Verifier]:
    return [verifier for verifier in case.task.verifiers if only in (None, verifier.kind)]
