"""Grades a trial's run by rule, and writes the question for the judge."""

from dataclasses import dataclass

from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.matching import Mismatch
from goldsmith_runtime.judging.question import Question, question_on
from goldsmith_runtime.judging.sql_and_calls import wrong_call
from goldsmith_runtime.judging.verdicts import GradedRun
from goldsmith_runtime.results import Grade
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.stage import steps_of
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import CallsVerifier, Run, StateVerifier


@dataclass(frozen=True)
class Evidence:
    grade: Grade
    question: Question | None
    may_be_unfinished: bool  # whether a longer conversation might have made it a right run


@sandboxed()
def examine(case: Case, run: Run, tools: list[str]) -> Evidence:
    with open_stage(case) as stage:
        grader = Grader(stage, case.policy)
        # The trial's tools come after the grader is made, since that plays the gold without distractors.
        stage.toolbox = Toolbox(stage.worlds, tools)
        stage.play(steps_of(run), offered_only=True)
        graded = GradedRun(grader, run.reply, run.messages)
        grade = graded.grade(case.task.verifiers)
        return Evidence(grade, question_on(graded, grade), case.task.persona is not None and _may_be_unfinished(graded))


def _may_be_unfinished(run: GradedRun) -> bool:
    """Say whether the run has made no wrong call and no wrong change, so that it can fail only for what it lacks."""
    grader, verifiers = run.grader, run.grader.task.verifiers
    failed = [verifier for verifier in verifiers if run.status(verifier) == "fail"]
    if any(isinstance(verifier, CallsVerifier) and wrong_call(grader.stage, verifier, run.talk) for verifier in failed):
        return False
    if not grader.gold_is_usable:
        return True
    matches_gold = any(isinstance(verifier, StateVerifier) for verifier in verifiers)
    for answer in grader.answers:
        mismatches = run.compare(answer).match.mismatches
        if answer.expectation.writes and not matches_gold:  # Queries may allow a change that the gold lacks.
            mismatches = [mismatch for mismatch in mismatches if mismatch.write]
        if all(map(_is_left_undone, mismatches)):
            return True
    return False


def _is_left_undone(mismatch: Mismatch) -> bool:
    """Say whether a mismatch is only work not yet done: a cell has its old value, its default, or an interim one."""
    write, cell, change = mismatch.write, mismatch.cell, mismatch.change
    if not (write and cell and change and change.after):
        return write is not None and not mismatch.sentence
    name = cell.column.name
    passing = [made for step in write.steps for made in step.changes if made.table == write.table.name]
    values = [made.after[name] for made in passing if made.after and made.key == write.key]
    is_unasked = change.before is None and change.after[name] == cell.column.default
    return is_unasked or change.after[name] in (cell.before, *values)
