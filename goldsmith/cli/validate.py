from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import islice, repeat

from authoring import judging
from authoring.validation import thresholds
from core.projects import project_named
from goldsmith.cli.judge_options import Judge, add_judge_options
from goldsmith.cli.shared import add_json_option, add_task_arguments, chosen_tasks, print_json
from goldsmith_runtime.english import counted
from goldsmith_runtime.results import AssayCount, Finding, Report
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.validation.assay.judge_test import JudgeTest, judge_test, runs_for_judge


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    add_judge_options(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    project, tasks, judge = project_named(options.project), chosen_tasks(options), Judge(options)
    cases = judging.cases_of(project, [task.spec for task in tasks])
    is_only_asking = options.judge is None and not options.answers
    ready = judge_fell_short = waiting = 0
    with closing(thresholds.validate_all(project, cases)) as reports:
        results = _with_judge_tests(judge, cases, list(reports)) if judge.is_wanted else zip(reports, repeat(None))
        for task, (report, test) in zip(tasks, results, strict=True):
            ready += report.ready
            judge_fell_short += bool(test and not is_only_asking and test.total.decided_rightly < test.total.runs)
            waiting += AssayCount.total(report.assay).for_judge
            if options.json:
                print_json(_line(task.key, report, test))
            else:
                _print(task.key, report, test)
    if waiting and not (options.json or judge.is_wanted):
        print("To test a judge on the runs that rest on it, add --judge MODEL, or --ask FILE for a batch.")
    if ready and not options.json:
        print("Validation cannot tell whether a gold does all that its request asks. A reviewer decides that.")
    return 0 if ready == len(tasks) and not judge_fell_short else 1


def _with_judge_tests(judge: Judge, cases: list[Case], reports: list[Report]) -> Iterator[tuple[Report, JudgeTest]]:
    """Put every task's questions to the judge at once, so that they make one batch."""
    runs = [runs_for_judge(case) if report.assay else [] for case, report in zip(cases, reports, strict=True)]
    grades = iter(judge.complete([each.asked for own in runs for each in own]))
    for report, own in zip(reports, runs, strict=True):
        yield report, judge_test(own, list(islice(grades, len(own))))


def _line(key: str, report: Report, test: JudgeTest | None) -> dict[str, object]:
    return {
        "task": key,
        "ready": report.ready,
        "findings": list(map(_finding, [*report.findings, *(test.findings if test else [])])),
        "not_judged": _not_judged(report),
        "assay": list(map(_count, report.assay)),
        "assay_total": _numbers(AssayCount.total(report.assay)),
        "judge_test": test and {**_numbers(test.total), "kinds": list(map(_count, test.counts))},
    }


def _count(count: AssayCount) -> dict[str, object]:
    return {"kind": count.kind, "label": count.label, "should_pass": count.should_pass, **_numbers(count)}


def _numbers(count: AssayCount) -> dict[str, int]:
    return {name: getattr(count, name) for name in ("runs", "decided_rightly", "misjudged", "for_judge", "unchecked")}


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "key": finding.key,
        "reason": finding.reason,
        "place": {name: value for name, value in asdict(finding.place).items() if value is not None},
        "proofs": [{"description": p.description, **p.run.model_dump(exclude_defaults=True)} for p in finding.proofs],
        "fixes": [fix.label for fix in finding.fixes],
    }


def _not_judged(report: Report) -> int:
    """Count the verifiers that the rules leave open even on the gold, so that no derived run tests them."""
    return sum(verdict.status == "not_judged" for verdict in report.after)


def _print(key: str, report: Report, test: JudgeTest | None) -> None:
    parts = ["the verifiers match this gold" if report.ready else "has errors"]
    if report.assay:
        total = AssayCount.total(report.assay)
        parts.append(f"rules decided {total.decided_rightly} of {total.runs} derived runs rightly")
        parts += _some(
            (total.misjudged, "is misjudged", "are misjudged"),
            (total.for_judge, "rests on the judge", "rest on the judge"),
            (total.unchecked, "wrong one passes unchecked", "wrong ones pass unchecked"),
        )
    parts += _some(
        (_not_judged(report), "verifier is left to the judge, untested", "verifiers are left to the judge, untested")
    )
    print(f"{key}: {'; '.join(parts)}")
    if test and (total := test.total).runs:
        ruled = total.runs - total.for_judge
        parts = [f"it ruled rightly on {total.decided_rightly} of {counted(ruled, 'run')}"] if ruled else []
        parts += _some((total.for_judge, "run has no ruling yet", "runs have no ruling yet"))
        print(f"  The judge's test: {'; '.join(parts)}")
    for finding in [*report.findings, *(test.findings if test else [])]:
        reason = f" (accepted: {finding.reason})" if finding.reason else ""
        print(f"  {finding.severity} {finding.code}: {finding.message}{reason}")


def _some(*counts: tuple[int, str, str]) -> Iterable[str]:
    return (counted(number, one, many) for number, one, many in counts if number)
