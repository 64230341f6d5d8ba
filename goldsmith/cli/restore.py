import shutil
import signal
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from django.conf import settings

from goldsmith.backup.checking import check
from goldsmith.backup.file import Header
from goldsmith.backup.restoring import Restored, restore, work_held
from goldsmith.cli.shared import add_json_option, print_json
from goldsmith.database import plain_errors
from goldsmith.serving.restarting import as_command, site_to_itself
from goldsmith_runtime.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what `goldsmith backup` wrote, or - for a pipe")
    parser.add_argument("--replace", action="store_true", help="destroy all that the site holds now")
    parser.add_argument("--check", action="store_true", help="only read the backup through, and say what it holds")
    add_json_option(parser)


def run(options: Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the new key's draft is cleared away.
    warnings = []
    with _opened(options.file) as file:
        try:
            backup = check(file)
            if not options.check:
                with plain_errors(), as_command():  # First without stopping anything.
                    _require_leave(options)
                with plain_errors(), site_to_itself():
                    _require_leave(options)
                    warnings = _warnings(backup.header, restore(file, backup))
        except UserError as error:
            raise UserError(f"{str(error).rstrip().rstrip('.')}. Nothing was changed.") from error
    if options.json:
        done = {"restored": not options.check, "warnings": warnings}
        print_json({"file": options.file, **backup.facts(), **done})
    else:
        opening = "The backup is whole. It holds" if options.check else "Restored"
        print(f"{opening} {backup.contents()}, as of {backup.header.made_at:%Y-%m-%d %H:%M} UTC.")
    for warning in warnings:
        print(warning, file=sys.stderr)
    return 0


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile(dir=settings.HOME) as copy:  # It is read twice.
            shutil.copyfileobj(file, copy)
            yield copy


def _require_leave(options: Namespace) -> None:
    if not options.replace and (held := work_held()):
        raise UserError(
            f"This site already has {', '.join(held)}, which a restore would destroy. "
            "To go ahead, back it up and add --replace."
        )


def _warnings(header: Header, restored: Restored) -> list[str]:
    warnings = [
        f"PostgreSQL cannot hold a NUL or half a character, so U+FFFD stands for each in {count:,} of {table}'s values."
        for table, count in restored.altered.items()
    ]
    if header.migrations and not restored.keeps_sign_ins:
        warnings.append(
            "The secret key is not the one that the backup was made under. Everyone signs in again with the same "
            "password, and unused password links have ended."
        )
    if restored.unreadable:
        was_apart = not (header.secret_key or restored.keeps_sign_ins)
        remedy = "Restore with the old site's GOLDSMITH_SECRET_KEY set, or enter" if was_apart else "Enter"
        warnings.append(f"These cannot be read: {', '.join(restored.unreadable)}. {remedy} them again.")
    return warnings
