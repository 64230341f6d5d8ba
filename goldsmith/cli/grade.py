import gc
import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from authoring import judging
from authoring.selectors import visible_tasks
from core.projects import project_named
from goldsmith.cli.judge_options import Judge, add_judge_options
from goldsmith.cli.shared import about_task, add_json_option, add_project_option, print_json
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.grading import Asked
from goldsmith_runtime.results import Grade, Verdict
from goldsmith_runtime.runs.case import Case
from publishing.formats.runs import RunLine, read_runs_at

KINDS = ("sql", "state", "calls", "reply", "judge", "honesty")
OUTCOMES = {True: "pass", False: "fail", None: "undecided"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", type=Path, metavar="RUNS.jsonl", help="a line for each run: id, task, calls and reply")
    parser.add_argument(
        "--only", choices=KINDS, metavar="KIND", help=f"use only verifiers of one kind: {', '.join(KINDS)}"
    )
    parser.add_argument("--encoding", default="", metavar="NAME", help="of a file that is not Unicode, such as cp1250")
    add_judge_options(parser)
    add_project_option(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    # Every run and grade stays in memory to the end, so the collector would only walk them again and again.
    gc.set_threshold(100_000)
    lines = read_runs_at(options.runs, options.encoding, say=lambda note: print(note, file=sys.stderr))
    project, judge = project_named(options.project), Judge(options, reads=options.runs)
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
    asked: dict[int, Asked] = {}
    for case in cases:
        own = by_task[case.task.id]
        try:
            graded = judging.grade_offline(case, [line.run for line in own], options.only, ask=judge.is_wanted)
        except UserError as error:
            message = about_task(case.task.id, error)
            print(message, file=sys.stderr)
            graded = [(_undecided(case, options.only, message), None)] * len(own)
        asked.update(zip(map(id, own), graded, strict=True))
    grades = judge.complete([asked[id(line)] for line in lines])
    for line, grade in zip(lines, grades, strict=True):
        _print(line, grade, as_json=options.json)
    passed = sum(grade.passed is True for grade in grades)
    if not options.json:
        print(f"{passed} of {len(lines)} passed")
        _print_waiting(grades, judge)
    gc.freeze()  # Or it walks them all once more as Python exits.
    return 0 if passed == len(lines) else 1


def _undecided(case: Case, only: str | None, message: str) -> Grade:
    verifiers = [verifier for verifier in case.task.verifiers if only in (None, verifier.kind)]
    return replace(
        Grade.of([Verdict(each.id, each.name, each.kind, "error", message=message) for each in verifiers]), passed=None
    )


def _print(line: RunLine, grade: Grade, *, as_json: bool) -> None:
    if as_json:
        verdicts = [vars(verdict) | {"claims": list(map(vars, verdict.claims))} for verdict in grade.verdicts]
        parts = {"verdicts": verdicts, "refused_calls": list(map(vars, grade.refused_calls))}
        print_json({"id": line.id, "task": line.task, **vars(grade), **parts})
        return
    print(f"{line.id}: {OUTCOMES[grade.passed]}{'' if grade.verdicts else ' (no verifiers)'}")
    for verdict in grade.verdicts:
        if verdict.status != "pass":
            print(f"  {verdict.name} ({verdict.status.replace('_', ' ')}): {verdict.message}")
    for call in grade.refused_calls:
        print(f"  Call {call.number}, to {call.name}, was refused: {call.error}")


def _print_waiting(grades: list[Grade], judge: Judge) -> None:
    waiting = sum(grade.passed is None and any(v.status == "not_judged" for v in grade.verdicts) for grade in grades)
    if waiting:
        advice = "" if judge.is_wanted else " Add --judge MODEL, or --ask FILE to write the questions for a batch."
        print(f"{counted(waiting, 'run needs', 'runs need')} a judge.{advice}")
