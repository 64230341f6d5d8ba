import signal
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, connection

from core.operations import site_key
from goldsmith.backup import secret_key
from goldsmith.backup.disk import written_whole
from goldsmith.backup.saving import check_replaceable, save
from goldsmith.backup.summary import Summary
from goldsmith.cli.shared import add_json_option, print_json
from goldsmith.database import OPTIONAL_APPS, migrations_on_disk, plain_errors
from goldsmith.serving.restarting import as_command
from goldsmith_runtime.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a new file, an earlier backup to replace, or - for a pipe")
    add_json_option(parser)


def run(options: Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that half a file is cleared away.
    piped = options.file == "-"
    if piped and (options.json or sys.stdout.isatty()):
        raise UserError("With -, standard output is the backup itself. Send it to a file, and leave out --json.")
    with plain_errors(), as_command():
        saved = save(sys.stdout.buffer) if piped else _save_to(Path(options.file).resolve())
        warnings = _warnings(saved)
    if options.json:
        print_json({"file": options.file, **saved.facts(), "warnings": warnings})
    else:
        notes = sys.stderr if piped else sys.stdout
        print(f"Backed up {saved.contents()}{'' if piped else f' to {options.file}'}.", file=notes)
        print("Keep it private: it holds everyone's work and what they sign in with.", file=notes)
    for warning in warnings:
        print(warning, file=sys.stderr)
    return 0


def _save_to(path: Path) -> Summary:
    check_replaceable(path)
    try:
        with written_whole(path) as file:
            return save(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error  # By its own name, and not its draft's.


def _warnings(saved: Summary) -> list[str]:
    warnings = []
    if not any(saved.rows.get(table) for table in ("core_user", "authoring_task")):
        warnings.append(f"The site in {settings.HOME} has no people or tasks. Check GOLDSMITH_HOME and DATABASE_URL.")
    if not saved.header.secret_key:
        warnings.append(
            "GOLDSMITH_SECRET_KEY is not in the backup. Keep it too: without it, stored model keys and Hugging Face "
            "tokens cannot be read after a restore."
        )
    is_up_to_date = all(app in OPTIONAL_APPS for app, _ in migrations_on_disk() - set(saved.header.migrations))
    if is_up_to_date and site_key.is_different():
        warnings.append("This secret key is not the site's. Back up again with the site's GOLDSMITH_SECRET_KEY set.")
    elif is_up_to_date and (unreadable := secret_key.unreadable_secrets()):
        warnings.append(f"The secret key cannot read {', '.join(unreadable)}, now or after a restore.")
    try:
        connection.check_constraints()  # SQLite's own shell lets someone delete a row that others refer to.
    except IntegrityError as error:
        warnings.append(f"Mend this and back up again, or the backup cannot be restored: {error}")
    return warnings
