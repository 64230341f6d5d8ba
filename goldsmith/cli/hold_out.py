from argparse import ArgumentParser, Namespace

from django.db import transaction

from authoring.held_out import services
from authoring.held_out.selectors import is_held_out
from authoring.selectors import tasks_named, visible_tasks
from core.projects import project_named
from goldsmith.cli.shared import add_json_option, add_project_option, print_json
from goldsmith_runtime.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="a task's id (default: only list the held-out tasks)")
    parser.add_argument("--lift", metavar="REASON", help="end a task's own hold, or free it from another's")
    add_project_option(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    project = project_named(options.project)
    if options.lift is not None and not options.tasks:
        raise UserError("Name the tasks whose hold is to be lifted.")
    held_out = visible_tasks(None, project, archived=None).filter(is_held_out()).values_list("key", flat=True)
    before = set(held_out.all())
    with transaction.atomic():
        for task in tasks_named(project, options.tasks) if options.tasks else ():
            if options.lift is None:
                services.hold_out(actor=None, task=task)
            else:
                services.lift(actor=None, task=task, reason=options.lift)
    after = set(held_out.all())
    for key in sorted({*options.tasks, *(before ^ after)} or after):  # with the copies that share the change
        if options.json:
            print_json({"task": key, "held_out": key in after})
        else:
            print(f"{key}: {'held out' if key in after else 'not held out'}")
    return 0
