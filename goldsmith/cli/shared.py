"""Options and output that several commands have in common."""

import json
from argparse import ArgumentParser, Namespace

from authoring.models import Task
from authoring.selectors import tasks_named
from core.projects import project_named
from verification.results import json_safe


def add_project_option(parser: ArgumentParser) -> None:
    parser.add_argument("--project", help="the short name in the project's address (default: default)")


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, and nothing else")


def add_task_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="a task's id (default: every task)")
    add_project_option(parser)


def chosen_tasks(options: Namespace) -> list[Task]:
    return tasks_named(project_named(options.project), options.tasks)


def print_json(line: object) -> None:
    try:
        text = json.dumps(line, allow_nan=False)
    except ValueError:
        text = json.dumps(json_safe(line))
    print(text)
