"""A validation as the few statements that an author and a reviewer go by."""

from dataclasses import dataclass

from goldsmith_runtime.results import Report

STATEMENTS = {
    "The data is whole": {"seed_broken"},
    "The gold runs cleanly, with the tools on offer": {"gold_step_failed", "unknown_tool", "tool_not_offered"},
    "The gold passes its verifiers": {"no_verifiers", "verifier_error", "verifier_fails_on_gold"},
    "Doing nothing fails": {"passes_without_work"},
    "Runs that differ from the gold fail": {"wrong_run_passes"},
    "Other ways to the gold’s result pass": {"right_run_fails"},
}
# Each of these statements means something only once those before it hold.
FOUNDATIONS = 3


@dataclass(frozen=True)
class Check:
    statement: str
    holds: bool | None  # None when it could not be tried


def checklist(report: Report) -> list[Check]:
    errors = {finding.code for finding in report.findings if finding.severity == "error"}
    checks: list[Check] = []
    for statement, codes in STATEMENTS.items():
        tried = all(check.holds for check in checks[:FOUNDATIONS]) and bool(report.after)
        checks.append(Check(statement, False if errors & codes else tried or None))
    return checks
