import sys
import textwrap
from argparse import ArgumentParser, Namespace

from authoring import judging
from authoring.drafts.services import Draft
from authoring.drafts.withdrawing import Unconfirmed
from authoring.models import Task
from authoring.verifiers.edits import add_suggested
from goldsmith.cli.shared import about_task, add_json_option, add_task_arguments, chosen_tasks, print_json
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.judging.describe import COMPARISONS
from goldsmith_runtime.task_file.spec import SqlVerifier


def add_arguments(parser: ArgumentParser) -> None:
    add_task_arguments(parser)
    add_json_option(parser)
    parser.add_argument("--apply", action="store_true", help="add them to the task, in place of earlier suggestions")


def run(options: Namespace) -> int:
    status = 0
    for task in chosen_tasks(options):
        try:
            verifiers = judging.suggest(judging.case_of(task.project, task.spec))
            if options.apply:
                _apply(task, verifiers, is_named=bool(options.tasks))
        except UserError as error:
            status = 1
            print(about_task(task.key, error), file=sys.stderr)
            if options.json:
                print_json({"task": task.key, "verifiers": [], "error": str(error)})
            continue
        if options.json:
            written = [verifier.model_dump(exclude={"id"}, exclude_none=True) for verifier in verifiers]
            print_json({"task": task.key, "verifiers": written})
        else:
            _print(task, verifiers)
    return status


def _apply(task: Task, verifiers: list[SqlVerifier], *, is_named: bool) -> None:
    """A sweep over the whole project leaves what is handed in or approved as it is."""
    try:
        add_suggested(Draft(None, task, task.version, may_withdraw=is_named), verifiers)
    except Unconfirmed:
        print(f"{task.key}: It is handed in or approved, so it was left. Name it to change it.", file=sys.stderr)


def _print(task: Task, verifiers: list[SqlVerifier]) -> None:
    print(task.key)
    for verifier in verifiers:
        result = f"{COMPARISONS[verifier.comparison]} {verifier.expected}"
        print(f"  {verifier.name} ({verifier.category}): the result {result}")
        print(textwrap.indent(verifier.query, "    "))
