"""A project's variants, ready to be validated, tried and exported. A task with none costs nothing here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.core.cache import cache

from authoring import judging
from authoring.following_values.expanding import expand, finding_key, swapped_values
from authoring.following_values.variants import Followed, follow_variant
from core.models import Project
from goldsmith_runtime.agent.setup import visible_digest
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.results import Finding, Place, Report
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import SqlVerifier, TaskSpec
from goldsmith_runtime.validation.honesty import REPLY_UNREAD
from goldsmith_runtime.validation.validate import waived
from goldsmith_runtime.version import grader_version


def variants_of(project: Project, spec: TaskSpec) -> dict[str, TaskSpec]:
    """Return a pinned task's variants by name, each with its gold's values followed and its suggested SQL rewritten."""
    return {name: variant.task for name, variant in _followed(project, spec).items()}


def stopped_variants(project: Project, spec: TaskSpec) -> dict[str, str]:
    """Say, by name, why each variant whose gold may not fit its request must not be tried or exported as a task."""
    return {
        name: finding.message
        for name, variant in _followed(project, spec).items()
        for finding in reversed(variant.findings)
        if finding.severity == "error"
    }


def distinct_variants(project: Project, spec: TaskSpec) -> dict[str, TaskSpec]:
    """Return the variants that can be tried, leaving out those that an agent could not tell from an earlier one."""
    left_out = _repeats(spec) | stopped_variants(project, spec)
    return {name: variant for name, variant in variants_of(project, spec).items() if name not in left_out}


def with_variants(project: Project, specs: Iterable[TaskSpec]) -> list[TaskSpec]:
    return [each for spec in specs for each in (spec, *distinct_variants(project, spec).values())]


def names_by_visible(project: Project, spec: TaskSpec) -> dict[str, str]:
    """Map each hash that a current trial of the task can have to its variant's name, or to "" for the task itself."""
    named = [("", spec), *variants_of(project, spec).items()]
    return {visible_digest(each, with_plan=plan): name for name, each in reversed(named) for plan in (False, True)}


def findings_by_variant(project: Project, spec: TaskSpec) -> dict[str, list[Finding]]:
    repeats = _repeats(spec)
    return {
        name: [_named(name, finding) for finding in _findings(project, variant, repeats.get(name))]
        for name, variant in _followed(project, spec).items()
    }


def report_on(project: Project, variant: TaskSpec) -> Report:
    """Validate one of the tasks that `variants_of` returns."""
    key = f"variant-report:{project.pk}:{variant.digest()}:{grader_version()}"
    report: Report | None = cache.get(key)
    if report is None:
        case = judging.case_of(project, variant)
        report = judging.validate(case)
        if not (case.missing or report.was_stopped):
            cache.set(key, report)
    return report


def with_variant_findings(project: Project, spec: TaskSpec, report: Report) -> Report:
    """Add the variants' findings to the report. A warning about the task itself is not repeated for each variant."""
    if not spec.variants or not report.ready:
        return report
    own = {finding_key(variant.name, finding.key) for variant in spec.variants for finding in report.findings}
    try:
        found = [finding for findings in findings_by_variant(project, spec).values() for finding in findings]
    except sandbox.SandboxError as error:
        found = [judging.stopped(error, Place("variants"))]
    findings = [*report.findings, *(f for f in found if f.severity == "error" or f.key not in own)]
    return replace(report, findings=sorted(findings, key=lambda finding: finding.severity != "error"))


def _followed(project: Project, spec: TaskSpec) -> dict[str, Followed]:
    if not spec.variants:
        return {}
    key = f"followed-variants:{project.pk}:{spec.digest()}:{grader_version()}"
    found: dict[str, Followed] | None = cache.get(key)
    if found is None:
        own, *cases = judging.cases_of(project, [spec, *(expand(spec, variant) for variant in spec.variants)])
        found = {
            variant.name: _settled(own, case, swapped_values(spec, variant))
            for variant, case in zip(spec.variants, cases, strict=True)
        }
        if not any(case.missing for case in (own, *cases)):
            cache.set(key, found)
    return found


def _settled(own: Case, case: Case, values: dict[str, str]) -> Followed:
    if own.missing or case.missing:
        return Followed(case.task, [])
    followed = follow_variant(own, case, values)
    task = followed.task
    if any(isinstance(verifier, SqlVerifier) and verifier.suggested for verifier in task.verifiers):
        task = judging.suggested_again(replace(case, task=task))
    return Followed(task, waived(task, followed.findings))


def _repeats(spec: TaskSpec) -> dict[str, str]:
    if not spec.variants:
        return {}
    seen = {variant.name: visible_digest(expand(spec, variant), with_plan=False) for variant in spec.variants}
    names = {digest: name for name, digest in reversed(seen.items())} | {visible_digest(spec, with_plan=False): ""}
    firsts = {name: names[digest] for name, digest in seen.items()}
    return {name: f"“{first}”" if first else "the task itself" for name, first in firsts.items() if first != name}


def _findings(project: Project, variant: Followed, twin: str | None) -> Iterator[Finding]:
    if twin:
        message = f"An agent is given just what {twin} gives. Change a value in the request, the user or the data."
        yield Finding("variant_repeats", "error", message, "variant_repeats", Place("variants"))
        return
    # A variant has the task's verifiers but not its origin, so only the task can tell whether it lacks `honesty`.
    findings = [finding for finding in report_on(project, variant.task).findings if finding.code != REPLY_UNREAD]
    # A gold that does not play leaves much unfollowed, which would only hide the cause.
    if not any(finding.code in ("seed_broken", "gold_step_failed") for finding in findings):
        yield from variant.findings
    yield from findings


def _named(variant: str, finding: Finding) -> Finding:
    """Name the variant in a finding. Its fixes and proofs are left out, since pages would apply them to the task."""
    message, key = f"Variant “{variant}”: {finding.message}", finding_key(variant, finding.key)
    return replace(finding, message=message, key=key, place=Place("variants"), proofs=[], fixes=[])
