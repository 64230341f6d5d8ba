import gc
import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path

from authoring import judging
from authoring.selectors import visible_tasks
from core.projects import project_named
from goldsmith.cli.shared import about_task, add_json_option, add_project_option, print_json
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import Grade, Verdict
from goldsmith_runtime.runs.case import Case
from publishing.formats.runs import RunLine, read_runs_at

KINDS = ("sql", "state", "calls", "reply", "judge")
OUTCOMES = {True: "pass", False: "fail", None: "undecided"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", type=Path, metavar="RUNS.jsonl", help="a line for each run: id, task, calls and reply")
    parser.add_argument(
        "--only", choices=KINDS, metavar="KIND", help=f"use only verifiers of one kind: {', '.join(KINDS)}"
    )
    parser.add_argument("--encoding", default="", metavar="NAME", help="of a file that is not Unicode, such as cp1250")
    add_project_option(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    # Every run and grade stays in memory to the end, so the collector would only walk them again and again.
    gc.set_threshold(100_000)
    lines = read_runs_at(options.runs, options.encoding, say=lambda note: print(note, file=sys.stderr))
    project = project_named(options.project)
    by_task: dict[str, list[RunLine]] = defaultdict(list)
    for line in lines:
        by_task[line.task].append(line)
    tasks = {task.key: task for task in visible_tasks(None, project).filter(key__in=by_task)}
    for line in lines:
        if line.task not in tasks:
            raise UserError(
                f"{options.runs}, line {line.number}: the project {project.slug} has no task called {line.task}."
            )
    cases = judging.cases_of(project, [task.spec for task in tasks.values()])
    gc.freeze()
    grades: dict[int, Grade] = {}
    for case in cases:
        own = by_task[case.task.id]
        try:
            graded = judging.grade_offline(case, [line.run for line in own], options.only)
        except UserError as error:
            message = about_task(case.task.id, error)
            print(message, file=sys.stderr)
            graded = [_undecided(case, options.only, message)] * len(own)
        grades.update(zip(map(id, own), graded, strict=True))
    for line in lines:
        _print(line, grades[id(line)], as_json=options.json)
    passed = sum(grade.passed is True for grade in grades.values())
    if not options.json:
        print(f"{passed} of {len(lines)} passed")
    gc.freeze()  # Or it walks them all once more as Python exits.
    return 0 if passed == len(lines) else 1


def _undecided(case: Case, only: str | None, message: str) -> Grade:
    verifiers = [verifier for verifier in case.task.verifiers if only in (None, verifier.kind)]
    return Grade(None, [Verdict(each.id, each.name, each.kind, "error", message=message) for each in verifiers])


def _print(line: RunLine, grade: Grade, *, as_json: bool) -> None:
    if as_json:
        print_json(
            {"id": line.id, "task": line.task, "passed": grade.passed, "verdicts": list(map(vars, grade.verdicts))}
        )
        return
    print(f"{line.id}: {OUTCOMES[grade.passed]}{'' if grade.verdicts else ' (no verifiers)'}")
    for verdict in grade.verdicts:
        if verdict.status != "pass":
            print(f"  {verdict.name} ({verdict.status.replace('_', ' ')}): {verdict.message}")
