"""Options and output that several commands have in common."""

import json
import sys
from argparse import ArgumentParser, Namespace
from time import monotonic

from authoring.models import Task
from authoring.selectors import tasks_named
from core.jobs.progress import Progress
from core.models import Project
from core.projects import project_named
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.results import json_safe

PROGRESS_EVERY_SECONDS = 5


def add_project_option(parser: ArgumentParser) -> None:
    parser.add_argument("--project", help="the short name in the project's address (default: default)")


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line, and nothing else")


def add_task_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="a task's id (default: every task)")
    add_project_option(parser)


def chosen_tasks(options: Namespace) -> list[Task]:
    project = project_named(options.project)
    if not (tasks := tasks_named(project, options.tasks)):
        others = ", ".join(Project.objects.exclude(pk=project.pk).order_by("slug").values_list("slug", flat=True))
        advice = f" --project can name another: {others}." if others else ""
        print(f"The project {project.slug} has no tasks.{advice}", file=sys.stderr)
    return tasks


def about_task(key: str, error: UserError) -> str:
    """Return the error's message with the task named in it, since a command goes on to the other tasks."""
    return str(error) if str(error).startswith(f"{key} ") else f"{key}: {error}"


def print_json(line: object) -> None:
    try:
        text = json.dumps(line, allow_nan=False)
    except ValueError:
        text = json.dumps(json_safe(line))
    print(text)


def shown_progress() -> Progress:
    """Return a Progress that prints a line to standard error now and then. Short work prints none."""
    printed_at = monotonic()

    def report(done: int, total: int, note: str) -> None:
        nonlocal printed_at
        if monotonic() - printed_at >= PROGRESS_EVERY_SECONDS:
            count = f": {done:,} of {total:,}" if total else f": {done:,}" if done else ""
            print(f"{note}{count}…", file=sys.stderr)
            printed_at = monotonic()

    return Progress(report)
