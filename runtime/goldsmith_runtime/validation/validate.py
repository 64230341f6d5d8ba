"""Validation: replaying the gold, linting the task and running the assay.

Each stage runs only if those before it found no error that it would merely repeat.
"""

from collections.abc import Iterator
from dataclasses import replace

from goldsmith_runtime.engine.sandbox import LENGTHY, sandboxed
from goldsmith_runtime.judging.judge import Hearing, Judge
from goldsmith_runtime.judging.naming import titles_for
from goldsmith_runtime.results import Finding, Place, Proof, Report, Verdict
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import Run, TaskSpec
from goldsmith_runtime.validation.assay.findings import right_runs_failing, wrong_runs_passing
from goldsmith_runtime.validation.assay.running import Assayed, counts, run_assay
from goldsmith_runtime.validation.demand_table import demanded_rows
from goldsmith_runtime.validation.lint import demands, gold, links, setting, verifiers
from goldsmith_runtime.validation.lint.provenance import Tracer
from goldsmith_runtime.validation.remedies import Remedies


@sandboxed(LENGTHY, content=Case.content)
def validate(case: Case) -> Report:
    if case.missing:
        return Report([Finding("seed_broken", "error", " ".join(case.missing), "seed_broken:missing", Place("data"))])
    with open_stage(case) as stage:
        judge, task = Judge(stage, case.policy), case.task
        with stage.branch():
            stage.play(task.gold)
            after = Hearing(judge, task.reply).grade(task.verifiers).verdicts
            titles = titles_for(stage, judge.gold.steps)
        # A query that ran out of time once is not given as long again.
        idle = Hearing(judge, None)
        before = [
            v if v.status == "error" else idle.verdict(each) for each, v in zip(task.verifiers, after, strict=True)
        ]
        findings = [*setting.seed_faults(stage), *setting.tool_faults(stage)]
        judged, results = _judge_verifiers(
            judge, before, after, data_is_whole=not any(s.problems for s in stage.sessions.values())
        )
        findings += [*judged, *verifiers.duplicates(task), *verifiers.clock_readers(task), *setting.leaks(judge)]
        findings += verifiers.unanswered_questions(task)
        rows = demanded_rows(judge, results)
        return Report(waived(task, findings), before, after, counts(results), rows, judge.gold.reply, titles)


def _judge_verifiers(
    judge: Judge, before: list[Verdict], after: list[Verdict], *, data_is_whole: bool
) -> tuple[list[Finding], list[Assayed]]:
    task, remedies = judge.task, Remedies(judge)
    unstarted = not task.gold and not task.reply and task.infeasible is None
    if broken := links.broken_links(judge):
        at_fault = {finding.place.step for finding in broken}
        return [*broken, *(one for one in gold.gold_failures(judge) if one.place.step not in at_fault)], []
    if faults := demands.demand_errors(judge) if not unstarted else []:
        return [*gold.gold_failures(judge), *faults], []
    # These have nothing to go by until the gold plays, or has a reply. That is reported once, not for each of them.
    waiting = {"reply"} if not task.reply else set[str]()
    waiting |= set() if judge.gold_is_usable else {"state"}
    errors = list(verifiers.verifier_errors(judge, [verdict for verdict in after if verdict.kind not in waiting]))
    if unstarted:
        return [_no_gold(before), *errors], []
    if not all(session.user for session in judge.stage.sessions.values()):
        return errors, []
    if failures := list(gold.gold_failures(judge)):
        return [*failures, *errors], []
    warnings = [*setting.empty_request(task), *demands.stale_demands(judge)]
    if task.request.strip() and data_is_whole:
        warnings += Tracer(judge, remedies).findings()
    if all(verdict.status == "not_judged" for verdict in after):
        return [_no_verifiers(remedies, judged=bool(after)), *warnings], []
    if errors := [*errors, *_no_reply(judge, remedies, after), *verifiers.failures_on_gold(judge, remedies, after)]:
        return [*errors, *warnings], []
    results = run_assay(judge)
    idle = list(_idle_passes(judge, remedies, before))
    passing = idle or wrong_runs_passing(judge, remedies, results)
    return [*passing, *right_runs_failing(judge, remedies, results), *warnings], results


def _no_gold(before: list[Verdict]) -> Finding:
    statuses = {verdict.status for verdict in before} - {"not_judged"}
    code = "verifier_fails_on_gold" if "fail" in statuses else "passes_without_work" if statuses else "no_verifiers"
    message = "There is no gold run yet. Record the calls that an expert would make, or the reply that they would give."
    return Finding(code, "error", message, f"{code}:no_gold", Place("gold"))


def _no_reply(judge: Judge, remedies: Remedies, after: list[Verdict]) -> Iterator[Finding]:
    for verdict in [v for v in after if v.kind == "reply" and v.status == "error" and not judge.task.reply][:1]:
        message = "A verifier checks the reply, but the gold has none. End the gold with the reply to the user."
        place = Place("gold", verifier=verdict.verifier)
        yield Finding(
            "verifier_error", "error", message, "verifier_error:no_reply", place, fixes=remedies.check_reply()
        )


def _no_verifiers(remedies: Remedies, *, judged: bool) -> Finding:
    lack = "Every verifier needs a model, so nothing can be proved." if judged else "Nothing checks this task."
    message = f"{lack} Add a check that the run's changes match the gold's."
    return Finding("no_verifiers", "error", message, "no_verifiers", Place("verifiers"), fixes=remedies.match_gold())


def _idle_passes(judge: Judge, remedies: Remedies, before: list[Verdict]) -> Iterator[Finding]:
    task = judge.task
    if all(verdict.status in ("pass", "not_judged") for verdict in before):
        if any(not write.optional for write in judge.gold.writes) and not Hearing(judge, None).state_is_right:
            advice, fixes = "Add a check on what the gold changes.", remedies.guard_all("Add a check for each outcome")
        elif task.infeasible is not None:
            advice, fixes = "Check that the reply refuses, and says why.", remedies.check_reply()
        else:
            ending = "check the reply" if task.reply else "end the gold with a reply, and check it"
            advice, fixes = f"No change is required, so {ending}.", remedies.check_reply()
        message, proof = f"An agent that does nothing would pass. {advice}", Proof("An agent that does nothing", Run())
        yield Finding(
            "passes_without_work", "error", message, "passes_without_work", Place("verifiers"), [proof], fixes
        )
    elif task.infeasible is not None and judge.gold.reply is None:
        message = (
            "An agent that never says that it cannot do this would pass. End the gold with a refusal, and check it."
        )
        fixes = remedies.check_reply()
        yield Finding("wrong_run_passes", "error", message, "wrong_run_passes:reply", Place("gold"), [], fixes, True)


def waived(task: TaskSpec, findings: list[Finding]) -> list[Finding]:
    reasons = {waiver.finding: waiver.reason for waiver in task.waivers if waiver.reason.strip()}
    answered = [
        replace(finding, severity="warning", reason=reasons[finding.key])
        if finding.waivable and finding.key in reasons
        else finding
        for finding in findings
    ]
    return sorted(answered, key=lambda finding: finding.severity != "error")
