from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import asdict

from authoring import judging
from authoring.validation import thresholds
from core.projects import project_named
from goldsmith.cli.shared import add_json_option, add_task_arguments, chosen_tasks, print_json
from goldsmith_runtime.english import counted
from goldsmith_runtime.results import Finding, Report


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    project, tasks, ready = project_named(options.project), chosen_tasks(options), 0
    cases = judging.cases_of(project, [task.spec for task in tasks])
    with closing(thresholds.validate_all(project, cases)) as reports:
        for task, report in zip(tasks, reports, strict=True):
            ready += report.ready
            if options.json:
                line = {"task": task.key, "ready": report.ready, "findings": list(map(_finding, report.findings))}
                print_json(line | {"not_judged": _not_judged(report), "assay": list(map(asdict, report.assay))})
            else:
                _print(task.key, report)
    if ready and not options.json:
        print("Validation cannot tell whether a gold does all that its request asks. A reviewer decides that.")
    return 0 if ready == len(tasks) else 1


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
    return sum(verdict.status == "not_judged" for verdict in report.after)


def _print(key: str, report: Report) -> None:
    parts = ["the verifiers match this gold" if report.ready else "has errors"]
    if waiting := _not_judged(report):
        parts.append(f"{counted(waiting, 'check needs', 'checks need')} a model")
    if report.assay:
        runs, misjudged = sum(count.runs for count in report.assay), sum(count.misjudged for count in report.assay)
        parts.append(f"{runs - misjudged} of {runs} derived runs judged rightly")
    print(f"{key}: {'; '.join(parts)}")
    for finding in report.findings:
        reason = f" (accepted: {finding.reason})" if finding.reason else ""
        print(f"  {finding.severity} {finding.code}: {finding.message}{reason}")
