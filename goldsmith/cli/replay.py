import sys
from argparse import ArgumentParser, Namespace

from authoring import judging
from goldsmith.cli.shared import about_task, add_json_option, add_task_arguments, chosen_tasks, print_json
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.tables.changes import as_task_changes
from goldsmith_runtime.english import counted
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import PlayedStep, Replay
from goldsmith_runtime.runs.case import Case


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    clean = True
    for task in chosen_tasks(options):
        case = judging.case_of(task.project, task.spec)
        try:
            replay = Episode.of_gold(case).state()
        except UserError as error:
            clean = False
            print(about_task(task.key, error), file=sys.stderr)
            if options.json:
                print_json({"task": task.key, "steps": [], "changes": {}, "error": str(error)})
            continue
        pairs = zip(case.task.gold, replay.steps, strict=True)
        clean &= all(played.answer.ok != step.expect_refusal for step, played in pairs)
        if options.json:
            print_json(_line(case, replay))
        else:
            _print(case, replay)
    return 0 if clean else 1


def _line(case: Case, replay: Replay) -> dict[str, object]:
    changes = {
        name: as_task_changes(load_world(case.starts[name].world_file), rows) for name, rows in replay.changes.items()
    }
    line = {"task": case.task.id, "steps": list(map(_step, replay.steps)), "changes": next(iter(changes.values()))}
    by_world = {"changes_by_world": changes} if len(changes) > 1 else {}
    return {**line, **by_world}


def _step(step: PlayedStep) -> dict[str, object]:
    outcome = {"result": step.answer.result} if step.answer.ok else {"error": step.answer.error}
    return {"name": step.name, "arguments": step.arguments, "ok": step.answer.ok, **outcome}


def _print(case: Case, replay: Replay) -> None:
    changes = [(world, change) for world, rows in replay.changes.items() for change in rows]
    print(f"{case.task.id}: {counted(len(replay.steps), 'step')}, {counted(len(changes), 'row')} changed")
    for number, (step, played) in enumerate(zip(case.task.gold, replay.steps, strict=True), 1):
        if not played.answer.ok:
            outcome = f"refused{', as expected' if step.expect_refusal else ''}: {played.answer.error}"
        else:
            outcome = "accepted, but a refusal was expected" if step.expect_refusal else "ok"
        print(f"  {number}. {played.name}: {outcome}")
    for world, change in changes:
        table = f"{world}.{change.table}" if len(replay.changes) > 1 else change.table
        print(f"  {change.operation} {table} {change.key} ({replay.titles[world][change.table][change.key]})")
