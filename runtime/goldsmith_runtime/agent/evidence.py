"""Grades trials' runs by rule, and writes the questions for the judge."""

import json
from dataclasses import dataclass, replace

from goldsmith_runtime.agent.conversation import user_left
from goldsmith_runtime.engine.sandbox import SECONDS, sandboxed
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.grading import SECONDS_FOR_EACH_RUN, PackedRun, packed
from goldsmith_runtime.judging.matching import Mismatch
from goldsmith_runtime.judging.question import Question, question_on
from goldsmith_runtime.judging.sql_and_calls import wrong_call
from goldsmith_runtime.judging.verdicts import GradedRun
from goldsmith_runtime.providers.transcript import Turn, as_run
from goldsmith_runtime.results import Grade
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.playback import play_together
from goldsmith_runtime.runs.toolbox import Toolbox
from goldsmith_runtime.task_file.spec import CallsVerifier, StateVerifier

FAILED_CALLS = "failed_calls"
OF_FAILED_CALLS = (
    "The agent also made these calls, and got these errors. They changed nothing and are not listed in `run`, "
    "but they did happen, so it is true to mention them."
)


@dataclass(frozen=True)
class Evidence:
    grade: Grade
    question: Question | None
    may_be_unfinished: bool  # whether the user left, and a longer conversation might have made it a right run


def examine(case: Case, transcripts: list[list[Turn]]) -> list[Evidence]:
    """Grade ended conversations that all had the same tools, in one request to the sandbox."""
    found = _examine(case, [packed(as_run(turns)) for turns in transcripts], transcripts[0][0].tools)
    return [
        Evidence(
            each.grade,
            each.question and _with_failed_calls(each.question, turns),
            each.may_be_unfinished and user_left(turns),
        )
        for each, turns in zip(found, transcripts, strict=True)
    ]


def _seconds(case: Case, runs: list[PackedRun], tools: list[str]) -> float:
    return SECONDS + SECONDS_FOR_EACH_RUN * len(runs)


@sandboxed(seconds=_seconds)
def _examine(case: Case, runs: list[PackedRun], tools: list[str]) -> list[Evidence]:
    with open_stage(case) as stage:
        grader, found = Grader(stage, case.policy), {}
        # The trial's tools come after the grader is made, since that plays the gold without distractors.
        stage.toolbox = Toolbox(stage.worlds, tools)
        for number in play_together(stage, [calls for calls, _, _ in runs]):
            graded = GradedRun(grader, *runs[number][1:])
            grade = graded.grade(case.task.verifiers)
            is_open = case.task.persona is not None and _may_be_unfinished(graded)
            found[number] = Evidence(grade, question_on(graded, grade), is_open)
        return [found[number] for number in range(len(runs))]


def _with_failed_calls(question: Question, turns: list[Turn]) -> Question:
    """Show the judge the calls that never reached the world, or it would take the agent's word of them for a lie."""
    made, failed = 0, []
    for turn in turns:
        made += turn.reached_the_world
        if turn.call and not turn.reached_the_world:
            sent = turn.call.arguments if turn.injected else turn.call.malformed
            failed.append({"after_calls": made, "call": turn.call.name, "arguments": sent, "error": turn.text})
    if not failed:
        return question
    material = json.loads(question.material) | {FAILED_CALLS: {"note": OF_FAILED_CALLS, "calls": failed}}
    return replace(question, material=json.dumps(material, ensure_ascii=False).encode(errors="replace").decode())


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
