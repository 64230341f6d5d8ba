"""The job that takes one trial from wherever it stands to its outcome."""

import json
from dataclasses import asdict
from functools import lru_cache, partial

from authoring.judging import case_of
from core.jobs.store import stored
from core.models import Job, Project
from goldsmith_runtime.agent import evidence, model_judge
from goldsmith_runtime.agent.asking import GaveUp, OverBudget
from goldsmith_runtime.agent.conversation import converse, user_left
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.sandbox.turns import working_for
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.question import Question, ruled
from goldsmith_runtime.providers.transcript import as_run
from goldsmith_runtime.results import Grade, Verdict
from goldsmith_runtime.runs.case import Case
from verification import judge_answers
from verification.models import Cause, Outcome, Trial, stored_spec
from verification.trials import scheduling
from verification.trials.journal import NoLongerOurs, StoredJournal


def run_trial(job: Job) -> None:
    # Round again if the task's verifiers were edited meanwhile.
    while loaded := stored(_load, job):
        journal, case = loaded
        try:
            # The many trials of one slow task must not hold every sandbox.
            with working_for(partial(_task_of, journal.trial)):
                result = _attempt(journal, case)
        except NoLongerOurs:
            return
        if stored(scheduling.close, journal.ours.filter(grading=journal.trial.grading), calling=None, **result):
            return


def give_up(job: Job, error: str) -> None:
    scheduling.close_as_invalid(Trial.objects.filter(job=job), Cause.WORKER, error)


def _task_of(trial: Trial) -> tuple[int, str]:
    return trial.project_id, trial.task_key


def _load(job: Job) -> tuple[StoredJournal, Case] | None:
    ours = Trial.objects.filter(job=job, job__attempts=job.attempts, job__state=Job.State.RUNNING, outcome="")
    for trial in ours.select_related("project", "model", "batch").order_by():
        case = _case(trial.project, trial.spec_blob)
        if case.missing:  # It may have been imported since.
            case = case_of(trial.project, trial.spec)
        return StoredJournal(trial, job), case
    return None


@lru_cache(maxsize=128)
def _case(project: Project, spec_blob: str) -> Case:
    return case_of(project, stored_spec(spec_blob))


def _attempt(journal: StoredJournal, case: Case) -> dict[str, object]:
    trial, setup = journal.trial, journal.trial.batch.setup
    try:
        if not trial.ending:
            trial.ending = converse(journal, case, setup)
            journal.save()
        found = evidence.examine(case, as_run(journal.turns), journal.turns[0].tools)
        if trial.ending == "out_of_steps":
            return _result(found.grade.verdicts, Outcome.FAIL)
        result = _graded(journal, found)
        if result["outcome"] == Outcome.FAIL and found.may_be_unfinished and user_left(journal.turns):
            model_judge.require_user_stayed(journal, case.task)
        return result
    except GaveUp as fault:
        return _result([], Outcome.INVALID, Cause(fault.part), str(fault))
    except OverBudget as fault:
        return _result([], Outcome.INVALID, Cause.BUDGET, str(fault))
    except sandbox.SandboxError as fault:
        return _result([], Outcome.INVALID, Cause.WORKER, str(fault))
    except UserError as fault:
        return _result([], Outcome.INVALID, Cause.TASK, str(fault))


def _graded(journal: StoredJournal, found: evidence.Evidence) -> dict[str, object]:
    """Grade a run. Any error makes it invalid, even beside a fail, or tasks would look harder than they are."""
    verdicts = found.grade.verdicts
    if not verdicts:
        return _result([], Outcome.INVALID, Cause.TASK, "The task has no verifiers.")
    if broken := next((verdict for verdict in verdicts if verdict.status == "error"), None):
        return _result(verdicts, Outcome.INVALID, Cause.TASK, f"{broken.name}: {broken.message}")
    if found.question:
        try:
            verdicts = _judged(journal, found.grade, found.question).verdicts
        except GaveUp as fault:
            return _result(verdicts, Outcome.INVALID, Cause.JUDGE, str(fault))
    return _result(verdicts, Outcome.PASS if all(v.status == "pass" for v in verdicts) else Outcome.FAIL)


def _judged(journal: StoredJournal, grade: Grade, question: Question) -> Grade:
    project, judge = journal.trial.project, journal.trial.examiners["judge"]
    text = stored(judge_answers.recall, project, judge, [question.id]).get(question.id)
    if text is None:
        text = model_judge.answer_to(journal, grade, question, judge.identity)
        text = stored(judge_answers.remember, project, judge, question.id, text)
    return ruled(grade, question, text, judge.name)


def _result(verdicts: list[Verdict], outcome: Outcome, cause: str = "", error: str = "") -> dict[str, object]:
    verdicts_json = json.dumps([asdict(verdict) for verdict in verdicts], default=str)
    return {"outcome": outcome, "cause": cause, "error": error.replace("\0", ""), "verdicts_json": verdicts_json}
