"""The job that takes one trial from wherever it stands to its outcome."""

from functools import lru_cache, partial

from authoring.judging import case_of
from core.jobs.store import stored
from core.models import Job, Project
from goldsmith_runtime.agent import evidence, model_judge
from goldsmith_runtime.agent.asking import GaveUp, OverBudget
from goldsmith_runtime.agent.conversation import converse
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.sandbox.turns import working_for
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.question import ruled
from goldsmith_runtime.runs.case import Case
from verification import judge_answers
from verification.models import Cause, Outcome, Trial, stored_spec
from verification.trials import scheduling
from verification.trials.journal import NoLongerOurs, StoredJournal
from verification.trials.outcomes import Result, by_rules, decided, may_be_the_users_fault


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
        columns = {"calling": None, "needs_judge": journal.trial.needs_judge, **result.columns}
        if stored(scheduling.close, journal.ours.filter(grading=journal.trial.grading), **columns):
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


def _attempt(journal: StoredJournal, case: Case) -> Result:
    trial = journal.trial
    try:
        if not trial.ending:
            trial.ending = converse(journal, case, trial.batch.setup)
            journal.save()
        [found] = evidence.examine(case, [journal.turns])
        result = by_rules(trial, found)
        trial.needs_judge = result is None
        result = result or _judged(journal, found)
        if may_be_the_users_fault(trial, found, result):
            model_judge.require_user_stayed(journal, case.task)
        return result
    except GaveUp as fault:
        return Result(Outcome.INVALID, [], Cause(fault.part), str(fault))
    except OverBudget as fault:
        return Result(Outcome.INVALID, [], Cause.BUDGET, str(fault))
    except sandbox.SandboxError as fault:
        return Result(Outcome.INVALID, [], Cause.WORKER, str(fault))
    except UserError as fault:
        return Result(Outcome.INVALID, [], Cause.TASK, str(fault))


def _judged(journal: StoredJournal, found: evidence.Evidence) -> Result:
    project, judge, question = journal.trial.project, journal.trial.examiners["judge"], found.question
    assert question is not None
    text = stored(judge_answers.recall, project, judge, [question.id]).get(question.id)
    if text is None:
        try:
            text = model_judge.answer_to(journal, found.grade, question, judge.identity)
        except (GaveUp, OverBudget) as fault:
            cause = Cause.JUDGE if isinstance(fault, GaveUp) else Cause.BUDGET
            return Result(Outcome.INVALID, model_judge.unjudged(found.grade, str(fault)).verdicts, cause, str(fault))
        text = stored(judge_answers.remember, project, judge, question.id, text)
    return decided(ruled(found.grade, question, text, judge.name).verdicts)
