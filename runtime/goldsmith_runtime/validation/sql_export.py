"""Prepare a task's verifiers for a runner that has SQL, but no `state` verifier and no `run_changes` view."""

from dataclasses import replace

from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import JudgeVerifier, SqlVerifier, StateVerifier, Verifier
from goldsmith_runtime.validation.assay.kinds import KINDS
from goldsmith_runtime.validation.assay.running import run_assay
from goldsmith_runtime.validation.suggestions.portable import portable, reads_changes
from goldsmith_runtime.validation.suggestions.verifiers import blind_spots, false_alarms


@sandboxed()
def verdicts_that_differ(case: Case, sql: list[SqlVerifier]) -> tuple[list[str], list[str]]:
    """List the kinds of derived run that newly pass, and that newly fail, if `sql` replaces `state`.

    The kinds that no SQL can see, on any task, are left out: what a text means, and a write that is taken back.
    """
    task = case.task.model_copy(update={"verifiers": [*case.task.verifiers, *sql]})
    added = set(map(id, sql))
    with open_stage(replace(case, task=task)) as stage:
        grader = Grader(stage, case.policy)
        # The assay derives no run that shows these.
        passing, failing = blind_spots(grader), false_alarms(grader)
        for run in run_assay(grader, [kind for kind in KINDS if kind.needs != "state"]):
            is_for_judge = not run.kind.should_pass and any(isinstance(v, StateVerifier) for v in run.asking)
            failed_here = is_for_judge or any(id(verifier) not in added for verifier in run.failing)
            fails_there = any(not isinstance(verifier, StateVerifier) for verifier in run.failing)
            if failed_here and not fails_there:
                passing.append(run.kind.label)
            elif fails_there and not failed_here:
                failing.append(run.kind.label)
    return list(dict.fromkeys(passing)), list(dict.fromkeys(failing))


@sandboxed()
def without_the_view(case: Case, verifiers: list[Verifier]) -> list[Verifier]:
    """Rewrite verifiers so that none reads `run_changes`. Raise a UserError for the first that needs it."""
    rewritten: list[Verifier] = []
    with open_stage(case) as stage:
        for verifier in verifiers:
            if not (isinstance(verifier, SqlVerifier | JudgeVerifier) and reads_changes(verifier.query)):
                rewritten.append(verifier)
                continue
            session = stage.sessions.get(verifier.world or stage.first_world)
            try:
                if session is None or isinstance(verifier, JudgeVerifier):
                    raise UserError("Only an SQL verifier on one of the task's worlds can.")
                rewritten.append(portable(session, verifier))
            except UserError as error:
                raise UserError(f"Its verifier “{verifier.name}” cannot do without run_changes. {error}") from None
    return rewritten
