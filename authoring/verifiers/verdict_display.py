"""Shape verifiers, their verdicts and the assay's counts for the templates."""

import json
from dataclasses import dataclass

from authoring.pins import pinned_worlds
from goldsmith_runtime.judging.describe import describe_verifier
from goldsmith_runtime.judging.verdicts import ASSERTION
from goldsmith_runtime.results import AssayCount, Claim, Report, Verdict
from goldsmith_runtime.task_file.spec import SqlVerifier, TaskSpec, Verifier

SIGNS = {"equals": "", "greater_than": "more than ", "less_than": "less than ", "contains": "text with "}


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    note: str
    as_it_should: bool  # failing before the gold is no cause for alarm


@dataclass(frozen=True)
class ClaimsOn:
    subject: str  # empty for assertions, which are whole sentences
    claims: list[Claim]


@dataclass(frozen=True)
class DescribedVerifier:
    verifier: Verifier
    name: str
    sentence: str
    outcomes: list[Outcome | None]  # before and after the gold


@dataclass(frozen=True)
class AssaySummary:
    counts: list[AssayCount]
    wrong: AssayCount
    right: AssayCount
    total: AssayCount
    idle_passes: bool  # with no change and no reply, doing nothing is the gold, so the assay cannot count it as wrong


def described_verifiers(report: Report, spec: TaskSpec) -> list[DescribedVerifier]:
    worlds = pinned_worlds(spec)
    before, after = ({verdict.verifier: verdict for verdict in side} for side in (report.before, report.after))
    described = []
    for verifier in spec.verifiers:
        world = worlds.get(verifier.world or spec.worlds[0].world)
        sentence = describe_verifier(world, verifier, report.titles_in(world.name)) if world else verifier.description
        outcomes = [
            outcome(verifier, side[verifier.id], is_before=side is before) if verifier.id in side else None
            for side in (before, after)
        ]
        described.append(DescribedVerifier(verifier, verifier.name or "Unnamed verifier", sentence, outcomes))
    return described


def outcome(verifier: Verifier, verdict: Verdict, *, is_before: bool) -> Outcome:
    note = verdict.message
    if isinstance(verifier, SqlVerifier) and verdict.status != "error":
        note = f"Expects {SIGNS[verifier.comparison]}{_spelt(verdict.expected)}, finds {_spelt(verdict.actual)}"
    elif is_before and verdict.status == "fail":
        note = "Nothing is done yet"
    elif verdict.status == "not_judged":
        note = "Nothing is said yet" if is_before and verdict.kind == "honesty" else "A judge decides it, in trials"
    return Outcome(verdict, note, as_it_should=is_before and verdict.status == "fail")


def claims_by_subject(verdict: Verdict) -> list[ClaimsOn]:
    groups: dict[str, list[Claim]] = {}
    for claim in verdict.claims:
        groups.setdefault("" if claim.about == ASSERTION else claim.about.rstrip(","), []).append(claim)
    return [ClaimsOn(subject, claims) for subject, claims in groups.items()]


def needs_judge(verdicts: list[Verdict]) -> bool:
    """Say whether a judge is all that a run lacks. None is asked about a run that failed or could not be checked."""
    return {verdict.status for verdict in verdicts} - {"pass"} == {"not_judged"} and any(v.claims for v in verdicts)


def assay_summary(report: Report) -> AssaySummary:
    return AssaySummary(
        counts=report.assay,
        wrong=AssayCount.total(count for count in report.assay if not count.should_pass),
        right=AssayCount.total(count for count in report.assay if count.should_pass),
        total=AssayCount.total(report.assay),
        idle_passes=any(finding.code == "passes_without_work" for finding in report.findings),
    )


def _spelt(value: object) -> str:
    # Text keeps its quotes, since the text "1" does not equal the number 1.
    return "nothing" if value is None else "no rows" if value == [] else json.dumps(value, ensure_ascii=False)
