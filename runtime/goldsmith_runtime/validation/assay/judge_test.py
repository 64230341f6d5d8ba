"""Test a judge on one task, with the derived runs that the rules leave to it and whose label is beyond doubt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from goldsmith_runtime.engine.sandbox import LENGTHY, sandboxed
from goldsmith_runtime.english import counted
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.grading import Asked, grade_and_ask, packed
from goldsmith_runtime.judging.verdicts import GradedRun
from goldsmith_runtime.results import AssayCount, Finding, Grade, Place, Proof
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.prompt import listed_facts
from goldsmith_runtime.task_file.spec import Message, Run, TaskSpec
from goldsmith_runtime.validation.assay.kinds import BY_CONSTRUCTION
from goldsmith_runtime.validation.assay.running import Outcome, counts, run_assay

RUNS_OF_A_KIND = 4
_KINDS = {kind.name: kind for kind in BY_CONSTRUCTION}


@dataclass(frozen=True)
class RunForJudge:
    kind: str  # as in an `AssayCount`
    should_pass: bool
    description: str
    run: Run
    asked: Asked


@dataclass(frozen=True)
class JudgeTest:
    counts: list[AssayCount]  # `for_judge` counts the runs that got no ruling
    findings: list[Finding]  # warnings about the judge. They are no part of a validation, and take no reason

    @property
    def total(self) -> AssayCount:
        return AssayCount.total(self.counts)


@sandboxed(LENGTHY)
def runs_for_judge(case: Case) -> list[RunForJudge]:
    """List the runs, each with its question. There are none if the gold does not play, or fails a rule."""
    # Nothing says what a `judge` verifier's assertion should make of a derived run.
    verifiers = [verifier for verifier in case.task.verifiers if verifier.kind != "judge"]
    case = replace(case, task=case.task.model_copy(update={"verifiers": verifiers}))
    with open_stage(case) as stage:
        grader = Grader(stage, case.policy)
        results = run_assay(grader, BY_CONSTRUCTION) if _gold_passes(grader) else []
        taken, chosen = Counter[str](), []
        for result in results:
            if result.outcome == "for_judge" and taken[result.kind.name] < RUNS_OF_A_KIND:
                taken[result.kind.name] += 1
                chosen.append((result.kind, result.proof()))
    # The assay skips the lookups, whose answers the judge has to see, so the runs are played again in full.
    runs = [_with_the_users_words(case.task, proof.run) for _, proof in chosen]
    graded = grade_and_ask.here(case, list(map(packed, runs)))
    return [
        RunForJudge(kind.name, kind.should_pass, proof.description, run, asked)
        for (kind, proof), run, asked in zip(chosen, runs, graded, strict=True)
        if asked[1]
    ]


def _gold_passes(grader: Grader) -> bool:
    with grader.stage.branch():
        grader.stage.play(grader.task.gold)
        grade = GradedRun(grader, grader.task.reply).grade(grader.task.verifiers)
    return grader.gold_is_usable and bool(grade.rules_passed)


def _with_the_users_words(task: TaskSpec, run: Run) -> Run:
    """Have the user of a conversation say all that they know, since the judge holds an agent to what it was told."""
    if task.persona is None:
        return run
    messages = [Message(role="user", content=f"{task.request}\n{listed_facts(task.persona)}".strip())]
    for number, call in enumerate(run.calls):
        for exchange in call.exchanges:
            messages.append(Message(role="assistant", content=exchange.question, after_calls=number))
            messages.append(Message(role="user", content=exchange.answer, after_calls=number))
    return run.model_copy(update={"messages": messages})


def judge_test(runs: Sequence[RunForJudge], grades: Sequence[Grade]) -> JudgeTest:
    """Hold the judge's grades, one for each run, against the labels. A grade with no ruling counts for neither."""
    ruled = list(zip(runs, grades, strict=True))
    outcomes = [(_KINDS[run.kind], _outcome(run, grade)) for run, grade in ruled]
    misjudged = [(run, grade) for run, grade in ruled if _outcome(run, grade) == "misjudged"]
    return JudgeTest(counts(outcomes), list(_findings(misjudged)))


def _outcome(run: RunForJudge, grade: Grade) -> Outcome:
    return (
        "for_judge" if grade.passed is None else "decided_rightly" if grade.passed == run.should_pass else "misjudged"
    )


def _findings(misjudged: list[tuple[RunForJudge, Grade]]) -> Iterator[Finding]:
    if passed := [run for run, _ in misjudged if not run.should_pass]:
        message = (
            f"The judge passed {counted(len(passed), 'wrong run')}. {passed[0].description} would pass. "
            "Sharpen the claims, so that they say what the text or the reply has to mean, or take a better judge."
        )
        yield _finding("judge_passes_wrong_run", message, passed)
    if failed := [(run, grade) for run, grade in misjudged if run.should_pass]:
        run, grade = failed[0]
        reason = next(verdict.message for verdict in grade.verdicts if verdict.status == "fail")
        message = (
            f"The judge failed {counted(len(failed), 'right run')}. {run.description} would fail. {reason} "
            "If that is true of the gold too, mend the gold or its claims. Otherwise take a better judge."
        )
        yield _finding("judge_fails_right_run", message, [run for run, _ in failed])


def _finding(code: str, message: str, runs: list[RunForJudge]) -> Finding:
    return Finding(code, "warning", message, code, Place("verifiers"), [Proof(r.description, r.run) for r in runs])
