"""Validate a task: replay the gold, lint the task and run the assay.

Each part runs only if those before it found no error that it would merely repeat.
"""

from collections.abc import Iterator
from dataclasses import replace

from goldsmith_runtime.engine.sandbox import LENGTHY, sandboxed
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.judging.titles import titles_for
from goldsmith_runtime.judging.verdicts import GradedRun
from goldsmith_runtime.results import JUDGED_KINDS, Finding, Place, Proof, Report, Verdict
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import Run, TaskSpec
from goldsmith_runtime.validation.assay.findings import right_runs_failing, wrong_runs_passing
from goldsmith_runtime.validation.assay.running import Assayed, counts, run_assay
from goldsmith_runtime.validation.demand_table import demanded_rows
from goldsmith_runtime.validation.fixes import VerifierFixer
from goldsmith_runtime.validation.honesty import unread_reply
from goldsmith_runtime.validation.lint import demands, gold, links, routes, setup, verifiers
from goldsmith_runtime.validation.lint.provenance import Tracer
from goldsmith_runtime.version import grader_version


@sandboxed(LENGTHY, content=Case.content)
def validate(case: Case) -> Report:
    if case.missing:
        return Report([Finding.error("seed_broken:missing", " ".join(case.missing), Place("data"))])
    with open_stage(case) as stage:
        grader, task = Grader(stage, case.policy), case.task
        with stage.branch():
            stage.play(task.gold)
            after = GradedRun(grader, task.reply).grade(task.verifiers).verdicts
            titles = titles_for(stage, grader.gold.steps)
        # A query that ran out of time once is not given as long again.
        idle = GradedRun(grader, None)
        before = [
            v if v.status == "error" else idle.verdict(each) for each, v in zip(task.verifiers, after, strict=True)
        ]
        findings = [*setup.seed_faults(stage), *setup.tool_faults(stage)]
        judged, results = _test_verifiers(
            grader, before, after, data_is_whole=not any(s.problems for s in stage.sessions.values())
        )
        findings += [*judged, *verifiers.duplicates(task), *verifiers.clock_readers(task), *setup.leaks(grader)]
        findings += [*verifiers.unanswered_questions(task), *unread_reply(task)]
        rows = demanded_rows(grader, results)
        rests_on = grader.answers[0].grounds.steps
        findings = waived(task, findings)
        assay = counts([(result.kind, result.outcome) for result in results])
        return Report(findings, before, after, assay, rows, grader.gold.reply, titles, rests_on, grader_version())


def _test_verifiers(
    grader: Grader, before: list[Verdict], after: list[Verdict], *, data_is_whole: bool
) -> tuple[list[Finding], list[Assayed]]:
    task, fixer = grader.task, VerifierFixer(grader)
    unstarted = not task.gold and not task.reply and task.infeasible is None
    if broken := links.broken_links(grader):
        at_fault = {finding.place.step for finding in broken}
        return [*broken, *(one for one in gold.gold_failures(grader) if one.place.step not in at_fault)], []
    if faults := demands.demand_errors(grader) if not unstarted else []:
        return [*gold.gold_failures(grader), *faults], []
    # `reply` verifiers need a gold reply, and `state` ones a gold that plays. Each lack is reported once, elsewhere.
    waiting = {"reply"} if not task.reply else set[str]()
    waiting |= set() if grader.gold_is_usable else {"state"}
    errors = list(verifiers.verifier_errors(grader, [verdict for verdict in after if verdict.kind not in waiting]))
    if unstarted:
        return [_no_gold(before), *errors], []
    if not all(session.user for session in grader.stage.sessions.values()):
        return errors, []
    if failures := list(gold.gold_failures(grader)):
        return [*failures, *errors], []
    warnings = [*setup.empty_request(task), *demands.stale_demands(grader), *demands.stale_grounds(grader)]
    warnings += routes.pinned_routes(grader)
    if task.request.strip() and data_is_whole:
        warnings += Tracer(grader, fixer).findings()
    if all(verdict.kind in JUDGED_KINDS for verdict in after):
        return [_no_verifiers(fixer, judged=bool(after)), *warnings], []
    if errors := [*errors, *_no_reply(grader, fixer, after), *verifiers.failures_on_gold(grader, fixer, after)]:
        return [*errors, *warnings], []
    results = run_assay(grader)
    idle = list(_idle_passes(grader, fixer, before))
    passing = idle or wrong_runs_passing(grader, fixer, results)
    return [*passing, *right_runs_failing(grader, fixer, results), *warnings], results


def _no_gold(before: list[Verdict]) -> Finding:
    statuses = {verdict.status for verdict in before} - {"not_judged"}
    code = "verifier_fails_on_gold" if "fail" in statuses else "passes_without_work" if statuses else "no_verifiers"
    message = "There is no gold run yet. Record the calls that an expert would make, or the reply that they would give."
    return Finding.error(f"{code}:no_gold", message, Place("gold"))


def _no_reply(grader: Grader, fixer: VerifierFixer, after: list[Verdict]) -> Iterator[Finding]:
    for verdict in [v for v in after if v.kind == "reply" and v.status == "error" and not grader.task.reply][:1]:
        message = "A verifier checks the reply, but the gold has none. End the gold with the reply to the user."
        place = Place("gold", verifier=verdict.verifier)
        yield Finding.error("verifier_error:no_reply", message, place, fixer.check_reply())


def _no_verifiers(fixer: VerifierFixer, *, judged: bool) -> Finding:
    lack = "Every verifier rests on the judge, so rules prove nothing." if judged else "Nothing checks this task."
    message = f"{lack} Add a check that the run's changes match the gold's."
    return Finding.error("no_verifiers", message, Place("verifiers"), fixer.match_gold())


def _idle_passes(grader: Grader, fixer: VerifierFixer, before: list[Verdict]) -> Iterator[Finding]:
    task = grader.task
    if all(verdict.status in ("pass", "not_judged") for verdict in before):
        if any(not write.optional for write in grader.gold.writes) and GradedRun(grader, None).state_status == "fail":
            advice, fixes = "Add a check on what the gold changes.", fixer.guard_all("Add a check for each outcome")
        elif task.infeasible is not None:
            advice, fixes = "Check that the reply refuses, and says why.", fixer.check_reply()
        else:
            ending = "check the reply" if task.reply else "end the gold with a reply, and check it"
            advice, fixes = f"No change is required, so {ending}.", fixer.check_reply()
        message, proof = f"An agent that does nothing would pass. {advice}", Proof("An agent that does nothing", Run())
        yield Finding(
            "passes_without_work", "error", message, "passes_without_work", Place("verifiers"), [proof], fixes
        )
    elif task.infeasible is not None and grader.gold.reply is None:
        message = (
            "An agent that never says that it cannot do this would pass. End the gold with a refusal, and check it."
        )
        fixes = fixer.check_reply()
        yield Finding("wrong_run_passes", "error", message, "wrong_run_passes:reply", Place("gold"), [], fixes, True)


def waived(task: TaskSpec, findings: list[Finding]) -> list[Finding]:
    """Turn each finding that the author has answered into a warning with their reason, and put errors first."""
    reasons = {waiver.finding: waiver.reason for waiver in task.waivers if waiver.reason.strip()}
    answered = [
        replace(finding, severity="warning", reason=reasons[finding.key])
        if finding.waivable and finding.key in reasons
        else finding
        for finding in findings
    ]
    return sorted(answered, key=lambda finding: finding.severity != "error")
