"""Times grading beside Enterprise-Worlds, the validation of its tasks, and derived runs on a seed 100 times the size.

Run it from the project's root:
    python -m benchmarks.judging --checkout ENTERPRISE_WORLDS --python ITS_PYTHON --runs RUNS.jsonl
"""

import argparse
import hashlib
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter, process_time
from typing import NamedTuple

import django

from goldsmith_runtime.engine.definition import Row, Table
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.session import start_rows
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.task_file.spec import StateVerifier
from goldsmith_runtime.validation import validate
from goldsmith_runtime.validation.assay.running import run_assay
from tests.site import COMMAND

REPEATS = 5
TURNS = 10
SCALE = 100
SCALED_TASKS = 5


class Timing(NamedTuple):
    wall: float
    cpu: float


def timed(command: list[str], **variables: str) -> Timing:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall_before, cpu_before = perf_counter(), cpu()
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return Timing(perf_counter() - wall_before, cpu() - cpu_before)


def mean(times: Sequence[Timing]) -> Timing:
    return Timing(*map(statistics.fmean, zip(*times, strict=True)))


def compare_grading(options: argparse.Namespace, folder: Path) -> None:
    lines = options.runs.read_text().splitlines()
    first = folder / "first.jsonl"
    first.write_text(lines[0])

    def ours(runs: Path) -> Timing:
        return timed([*COMMAND, "grade", str(runs), "--only", "state", "--json"])

    def theirs(runs: Path) -> Timing:
        script = Path(__file__).with_name("enterprise_worlds_side.py")
        # litellm would otherwise fetch its price list when it is imported.
        variables = {"PYTHONPATH": str(options.checkout / "src"), "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        return timed([options.python, str(script), str(runs)], **variables)

    for side in (theirs, ours):
        side(first)  # Each side has its bytecode and the files cached before it is timed.
    # The sides take turns, so that a slow minute falls on both. Enterprise-Worlds grades a part of the runs in each.
    turns = []
    for number in range(TURNS):
        (part := folder / "part.jsonl").write_text("\n".join(lines[number::TURNS]))
        turns.append((theirs(part), theirs(first), ours(options.runs), ours(first)))
    their_part, their_start, our_whole, our_start = (mean(times) for times in zip(*turns, strict=True))
    their_whole = Timing(*(TURNS * a - (TURNS - 1) * b for a, b in zip(their_part, their_start, strict=True)))
    sides = {"Enterprise-Worlds": (their_whole, their_start), "Goldsmith": (our_whole, our_start)}
    print(f"Grading {len(lines):,} runs on one core")
    each = {}
    for name, (whole, one) in sides.items():
        each[name] = 1000 * (whole.cpu - one.cpu) / max(1, len(lines) - 1)
        print(
            f"  {name}: {whole.wall:.2f} s ({whole.cpu:.2f} s of CPU); one run alone {one.cpu:.2f} s of CPU,", end=" "
        )
        print(f"each further run {each[name]:.2f} ms")
    slow, fast = sides["Enterprise-Worlds"][0], sides["Goldsmith"][0]
    print(f"  Whole command: {slow.wall / fast.wall:.0f} times faster ({slow.cpu / fast.cpu:.0f} by CPU time)")
    print(f"  Each further run: {each['Enterprise-Worlds'] / each['Goldsmith']:.0f} times faster")


def time_validation() -> list[Case]:
    django.setup()
    from authoring import judging
    from authoring.models import Task

    tasks = list(Task.objects.select_related("project").order_by("pk"))
    cases, walls, cpus = [], [], []
    for task in [tasks[0], *tasks]:
        started = perf_counter()
        cases.append(judging.case_of(task.project, task.spec))
        runs = sum(count.runs for count in judging.validate(cases[-1]).assay)
        walls.append((1000 * (perf_counter() - started), runs))
    for case in cases:
        started = process_time()
        validate.validate.here(case)
        cpus.append(1000 * (process_time() - started))
    times, counts = zip(*walls[1:], strict=True)
    print(f"Validating {len(tasks)} tasks in a started sandbox, median {statistics.median(counts):.0f} derived runs")
    print(f"  median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms", end=" ")
    print(f"(median {statistics.median(cpus[1:]):.0f} ms of CPU)")
    return cases[1:]


def copied(table: Table, row: Row, number: int) -> Row:
    """The row in a copy of the whole seed, with ids of its own that leave the world's numbering as it was."""
    copy = dict(row)
    for name, column in table.columns.items():
        is_unique = column.pattern or column.references or any(name in names for names in table.unique)
        if is_unique and not column.choices and isinstance(row.get(name), str):
            copy[name] = f"copy{number}.{row[name]}"
    return copy


def scaled(case: Case, times: int, folder: Path) -> Case:
    ((name, start),) = case.starts.items()
    world, rows = load_world(start.world_file), start_rows(start)
    more = {
        table: held + [copied(world.tables[table], row, number) for number in range(1, times) for row in held]
        for table, held in rows.items()
    }
    packed = pack_seed(world, more)
    seed_file = folder / hashlib.sha256(packed).hexdigest()
    seed_file.write_bytes(packed)
    task = case.task.model_copy(update={"verifiers": [StateVerifier(id="v1")]})
    return replace(case, task=task, starts={name: replace(start, seed_file=seed_file, tenants=None, changes={})})


def derived_run_milliseconds(case: Case) -> float:
    """Time one derived run, including the work of deriving it, such as the search for a look-alike."""
    with open_stage(case) as stage:
        grader, times = Grader(stage, case.policy), []
        if not all(step.answer.ok for step in grader.gold.steps):
            sys.exit(f"The gold of {case.task.id} does not play on the copied seed.")
        for _ in range(REPEATS):
            started = process_time()
            runs = len(run_assay(grader))
            times.append(1000 * (process_time() - started) / runs)
        return statistics.median(times)


def compare_sizes(cases: list[Case], folder: Path) -> None:
    print(f"CPU time of a derived run under a state verifier, with {SCALE} times the rows in every table")
    for case in cases[:: -(-len(cases) // SCALED_TASKS)]:
        small, large = (derived_run_milliseconds(scaled(case, times, folder)) for times in (1, SCALE))
        print(f"  {case.task.id}: {small:.2f} ms, then {large:.2f} ms ({large / small:.1f} times)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--checkout", type=Path, required=True, help="a checkout of Enterprise-Worlds")
    parser.add_argument("--python", help="a Python with its requirements (without it, grading is not compared)")
    parser.add_argument("--runs", type=Path, help="runs of its tasks, as `goldsmith grade` reads them")
    options = parser.parse_args()
    if bool(options.python) != bool(options.runs):
        parser.error("--python and --runs go together")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for variable in ("PYTHONDONTWRITEBYTECODE", "DATABASE_URL"):
            os.environ.pop(variable, None)
        os.environ.update(GOLDSMITH_HOME=str(folder / "home"), PYTHONPYCACHEPREFIX=str(folder / "bytecode"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "goldsmith.settings"
        timed([*COMMAND, "import", str(options.checkout / "data" / "itsmbench")])
        if options.python:
            compare_grading(options, folder)
        compare_sizes(time_validation(), folder)


if __name__ == "__main__":
    main()
