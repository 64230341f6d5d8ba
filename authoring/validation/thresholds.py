"""Validation with the project's thresholds added."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from authoring import judging
from authoring.models import Standards
from authoring.selectors import standards_of
from authoring.validation.variants import with_variant_findings
from core.models import Project
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.english import counted
from goldsmith_runtime.results import Finding, Place, Report
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.toolbox import Toolbox

CODE = "below_threshold"


def validate(project: Project, case: Case) -> Report:
    """Validate the task and its variants, and hold them to the project's thresholds."""
    return _completed(project, case, judging.validate(case))


def validate_all(project: Project, cases: list[Case]) -> Generator[Report, None, None]:
    """Validate the tasks in their order, with every sandbox at work. Only the caller's thread uses the database."""
    threads = ThreadPoolExecutor(sandbox.MAX_CHILDREN)
    try:
        for case, report in zip(cases, threads.map(judging.validate, cases), strict=True):
            yield _completed(project, case, report)
    finally:
        threads.shutdown(cancel_futures=True)


def held_to(standards: Standards, case: Case, report: Report) -> Report:
    if case.missing:
        return report
    findings = [*report.findings, *_shortfalls(standards, case, report)]
    return replace(report, findings=sorted(findings, key=lambda finding: finding.severity != "error"))


def _completed(project: Project, case: Case, report: Report) -> Report:
    return with_variant_findings(project, case.task, held_to(standards_of(project), case, report))


def _shortfalls(standards: Standards, case: Case, report: Report) -> Iterator[Finding]:
    task = case.task
    # Every new task has the honesty verifier, so it shows no work of the author's.
    own = sum(verifier.kind != "honesty" for verifier in task.verifiers)
    if own < standards.min_verifiers:
        wanted = counted(standards.min_verifiers, "verifier")
        besides = " besides the one for honesty" if own < len(task.verifiers) else ""
        message = f"This project asks for at least {wanted}, and the task has {own}{besides}."
        yield Finding(CODE, "error", message, f"{CODE}:verifiers", Place("verifiers"))
    # The right way to refuse is short, and padding it would teach the wrong thing.
    if task.infeasible is not None or not (standards.min_steps or standards.min_tools or standards.min_tables):
        return
    toolbox = Toolbox(case.worlds, None)
    called = [entry for step in task.gold if (entry := toolbox.find(step.name, step.world))]
    tables = {(entry.world, entry.tool.table) for entry in called if entry.tool.table}
    tables |= {(row.world, row.table) for row in report.rows}
    for name, verb, found, least, one, many in (
        ("steps", "has", len(task.gold), standards.min_steps, "step", "steps"),
        ("tools", "uses", len({e.name for e in called}), standards.min_tools, "distinct tool", "distinct tools"),
        ("tables", "reads or changes", len(tables), standards.min_tables, "table", "tables"),
    ):
        if found < least:
            message = f"This project asks for at least {counted(least, one, many)}, and the gold {verb} {found}."
            yield Finding(CODE, "error", message, f"{CODE}:{name}", Place("gold"))
