"""Times the validation of golds that add many identical incidents, which other rows refer to.

Run it from the project's root: python -m benchmarks.alike_rows [--rows N] [SHAPE ...]
"""

import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from time import process_time

from goldsmith_runtime.judging import grading
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.task_file.spec import Run
from goldsmith_runtime.validation import validate
from tests.runtime.judging.alike import SHAPES, alike_task, shuffled
from tests.runtime.judging.cases import case_maker
from tests.runtime.judging.tasks import as_sql

MOST_SECONDS = 30.0  # half of what a validation may take


def measure(case: Case, right: Run, wrong: Run) -> float:
    """Prints and returns the processor time of a whole validation, and checks the verdicts on the two runs."""
    began = process_time()
    report = validate.validate.here(case)
    validated = process_time()
    grades = grading.grade.here(case, [grading.packed(right), grading.packed(wrong)])
    graded = process_time()
    assert report.ready, report.findings
    assert [grade.passed for grade in grades] == [True, False]
    runs = sum(kind.runs for kind in report.assay)
    print(f" {validated - began:6.1f} s ({runs} runs) {graded - validated:6.2f} s", end="", flush=True)
    return validated - began


def main() -> bool:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--rows", type=int, default=100)
    options, seconds = parser.parse_args(), []
    print("To validate, and to grade a shuffled right run and a wrong one: by `state`, and then by suggested SQL")
    with tempfile.TemporaryDirectory() as folder:
        case_of = case_maker(Path(folder))
        for name in options.shapes or SHAPES:
            gold, wrong = SHAPES[name](options.rows)
            case = case_of(alike_task(options.rows, gold))
            runs = [Run.model_validate({"calls": shuffled(options.rows, links)}) for links in (gold, wrong)]
            print(f"{name:16}", end="")
            seconds += [measure(case, *runs), measure(as_sql(case), *runs)]
            print()
    return max(seconds) < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
