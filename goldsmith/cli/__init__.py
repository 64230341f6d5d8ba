"""The `goldsmith` command.

Each command is a module here with `add_arguments(parser)` and `run(options) -> int`. Only the chosen one is imported.
"""

import argparse
import gc
import io
import keyword
import os
import sys
import traceback
from contextlib import ExitStack
from importlib import import_module

from core.outages import Outage, outage_of
from goldsmith_runtime.errors import UserError

COMMANDS = {
    "serve": "Start the site and a worker",
    "import": "Import tasks, seeds and policies from files or folders",
    "replay": "Play each task's gold run",
    "grade": "Grade runs against their tasks' verifiers",
    "validate": "Check that each task's verifiers match its gold",
    "suggest": "Write SQL verifiers from the gold's changes",
    "new-world": "Make a world from a workbook, a SQLite file or SQL",
    "read-rows": "Show how a spreadsheet would be read, storing nothing",
    "trial": "Run a model on tasks",
    "export": "Write tasks out as a dataset",
    "hold-out": "Keep tasks out of everything public, or lift that",
    "release": "Make, download and publish releases",
    "backup": "Write the whole site to one file, while it runs",
    "restore": "Bring the whole site back from a backup",
    "gym": "Serve the worlds over MCP and EnterpriseOps-Gym's routes",
    "worlds": "List the worlds and their tools",
    "worker": "Start a worker without the site",
    "health": "Check that this machine's workers are alive",
    "setup-link": "Print the link that creates the first account",
    "password-link": "Print a link with which someone chooses a new password",
}
SERVERS = {"serve", "worker"}  # They stop for a restore, and start again after it.
UNGUARDED = {"backup", "restore", "health"}  # They take the database as it is, and any locks for themselves.
COULD_NOT = 2
INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Users' text must not stop a command on an ASCII terminal.
    command = _main_parser().parse_args(arguments[:1] or ["--help"]).command
    try:
        status = _run(command, arguments[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return COULD_NOT
    except Exception as error:
        if cause := _describe(error):
            print(f"goldsmith {command}: {cause}", file=sys.stderr)
        else:
            traceback.print_exc()  # A bug. Python's own status, 1, would read as "a task fell short".
        return COULD_NOT
    return status


def _main_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:15}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="goldsmith",
        usage="goldsmith COMMAND [options]",
        description=f"Write, prove and publish tasks that test AI agents.\n\ncommands:\n{listing}",
        epilog="`goldsmith COMMAND --help` lists a command's options. Data lives in GOLDSMITH_HOME (~/.goldsmith).",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    return parser


def _run(command: str, arguments: list[str]) -> int:
    # Imports make many objects and no garbage, so collecting during them only costs time.
    gc.disable()
    import django
    from django.conf import settings

    from goldsmith.database import OPTIONAL_APPS, migrate_if_needed, plain_errors
    from goldsmith.serving.restarting import as_command, as_server

    os.environ["DJANGO_SETTINGS_MODULE"] = "goldsmith.settings"
    if command != "serve":
        os.environ.pop("GOLDSMITH_OIDC_ISSUER", None)  # Only the site signs people in, and that is slow to import.
    if command in ("backup", "restore"):
        settings.INSTALLED_APPS = list(dict.fromkeys([*settings.INSTALLED_APPS, *OPTIONAL_APPS.values()]))
    django.setup(set_prefix=False)
    module = import_module(f"goldsmith.cli.{command.replace('-', '_')}{'_' if keyword.iskeyword(command) else ''}")
    gc.freeze()
    gc.enable()

    parser = argparse.ArgumentParser(prog=f"goldsmith {command}", description=f"{COMMANDS[command]}.")
    module.add_arguments(parser)
    options = parser.parse_intermixed_args(arguments)
    with ExitStack() as turn:
        if command not in UNGUARDED:
            with plain_errors():
                attached = getattr(options, "attached", False)
                turn.enter_context(as_server(attached=attached) if command in SERVERS else as_command())
                migrate_if_needed()
        if command == "gym":
            turn.close()  # It runs for days, on worlds that no restore changes.
        status: int = module.run(options)
    return status


def _describe(error: Exception) -> str | None:
    """Describe an error for the user, or return None if it is a bug."""
    outage = outage_of(error)
    place = f"{error.filename}: " if isinstance(error, OSError) and error.filename else ""
    if outage is Outage.DISK_FULL or (outage and not isinstance(error, UserError)):
        return place + outage.message
    if isinstance(error, OSError) and place:
        return f"{place}{error.strerror}."
    return str(error) if isinstance(error, UserError | OSError) else None
