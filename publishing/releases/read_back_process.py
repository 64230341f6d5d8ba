"""The process that reads a release back. Its home is new, so it knows only what the files say.

It is given the folder, and prints each `Line` as JSON.
"""

import json
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import django
from django.core.management import call_command

from core.outages import Outage, outage_of
from goldsmith_runtime.agent.setup import digest_of
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging import grading
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import Call, Run, TaskSpec
from publishing.formats.goldsmith.writer import SEEDS_FOLDER
from publishing.formats.reading.files import InputFile, files_at
from publishing.formats.stock_runs import stock_runs

TASKS_FOLDER = "tasks"
SEED_BYTES_AT_ONCE = 10_000_000  # An import holds its seeds in memory, at several times their size.


class Line(TypedDict, total=False):
    """One line of output: a task with either its `fault` or how idle agents did, or why the whole import failed."""

    task: str
    digest: str
    fault: str
    idle_passed: bool | None
    stock_passed_rules: bool
    refusal: str
    disk_full: bool


def content_digest(spec: TaskSpec) -> str:
    """Hash a task without its worlds' versions, since an import moves a task to the versions that it has."""
    return digest_of(spec.model_dump(mode="json", exclude={"worlds": {"__all__": {"world_hash"}}}))


@sandboxed()
def tried(case: Case) -> Line:
    """Grade a task's gold, an idle agent and stock replies, by the rules alone."""
    task = case.task
    with open_stage(case) as stage:
        grader = Grader(stage, case.policy)
        calls = []
        for number, (step, played) in enumerate(zip(task.gold, grader.gold.steps, strict=True), 1):
            if played.answer.ok == step.expect_refusal:
                return {"fault": f"Step {number} of its gold: {played.answer.error or 'it should have been refused.'}"}
            calls.append(Call(name=step.name, world=step.world, arguments=played.arguments, exchanges=step.exchanges))
        runs = [grading.packed(Run(calls=calls, reply=task.reply)), grading.packed(Run()), *stock_runs(grader)]
        gold, idle, *stock = grading.grades(grader, runs, task.verifiers)
    if failed := next((verdict for verdict in gold.verdicts if verdict.status in ("fail", "error")), None):
        return {"fault": f"Its gold fails the verifier “{failed.name}”. {failed.message}"}
    return {"idle_passed": idle.passed, "stock_passed_rules": any(grade.rules_passed for grade in stock)}


def _lines(folder: Path) -> Iterator[Line]:
    # Here, since models cannot be imported before Django is set up.
    from authoring.judging import cases_of
    from authoring.validation.variants import variants_of
    from core.projects import project_named
    from publishing.imports.importing import import_files

    project, files = project_named(None), list(files_at([folder]))
    tables = [file for file in files if Path(file.name).parent == folder / TASKS_FOLDER]
    seeds = [file for file in files if Path(file.name).is_relative_to(folder / SEEDS_FOLDER)]
    rest = [file for file in files if file not in tables and file not in seeds]
    for some in _in_lots(seeds):  # A seed is read by its entry in the manifest, and by its version of its world.
        import_files(actor=None, project=project, files=[*rest, *some])
    for table in tables:
        specs = [line.task.spec for line in import_files(actor=None, project=project, files=[table]).tasks]
        for case in cases_of(project, specs):
            try:
                result = tried(case)
                for name, variant in variants_of(project, case.task).items():
                    if fault := tried(cases_of(project, [variant])[0]).get("fault"):
                        result.setdefault("fault", f"In its variant “{name}”: {fault}")
            except UserError as error:
                result = {"fault": str(error)}
            yield {"task": case.task.id, "digest": content_digest(case.task), **result}


def _in_lots(seeds: list[InputFile]) -> Iterator[list[InputFile]]:
    lot: list[InputFile] = []
    for seed in seeds:
        if lot and seed.size + sum(file.size for file in lot) > SEED_BYTES_AT_ONCE:
            yield lot
            lot = []
        lot.append(seed)
    yield lot


def main() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):  # A worker that is told to stop finishes its jobs first.
        signal.signal(stop, signal.SIG_IGN)
    django.setup()
    try:
        call_command("migrate", verbosity=0)
        for line in _lines(Path(sys.argv[1])):
            print(json.dumps(line), flush=True)
    except UserError as error:
        print(json.dumps({"refusal": str(error)}))
    except Exception as error:
        if outage_of(error) is not Outage.DISK_FULL:
            raise
        print(json.dumps({"disk_full": True}))
