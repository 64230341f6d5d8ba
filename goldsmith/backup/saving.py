"""Writing the site, as it is at one instant, into a backup."""

import gzip
from contextlib import ExitStack, closing
from importlib.metadata import version
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.utils import timezone

from goldsmith.backup import secret_key
from goldsmith.backup.dialects import dialect
from goldsmith.backup.file import Header, Table, Writer, is_backup
from goldsmith.backup.schema import LEFT_OUT, known_migrations, shapes_after
from goldsmith.backup.summary import Summary
from goldsmith.database import migrations_applied
from goldsmith.locks import Lock, alone
from goldsmith_runtime.errors import UserError

COMPRESSION = 3  # Twice as quick as gzip's usual level, for a file that is little larger.


def save(file: IO[bytes]) -> Summary:
    """Write a backup. The database is not migrated first, so this can come between an upgrade and its first run."""
    database = dialect()
    with ExitStack() as stack:
        with alone(Lock.MIGRATE):
            stack.enter_context(database.snapshot())
            migrations = sorted(migrations_applied())
            if unknown := sorted(set(migrations) - known_migrations()):
                raise UserError(
                    f"A newer Goldsmith has used this database (migration {'.'.join(unknown[0])}). Back up with that."
                )
            shapes = {name: shape for name, shape in shapes_after(migrations).items() if name not in LEFT_OUT}
            database.keep(shapes)
        header = Header(
            made_at=timezone.now(),
            made_by=version("goldsmith"),
            database=connection.vendor,
            migrations=migrations,
            secret_key=settings.SECRET_KEY if secret_key.is_in_home() else None,
            key_fingerprint=secret_key.fingerprint(),
        )
        stream = stack.enter_context(gzip.GzipFile("", "wb", COMPRESSION, file, mtime=0))
        writer, counts = Writer(stream, header), {}
        for name, shape in shapes.items():
            last_id = database.last_id(shape) if shape.counts_ids else None
            with closing(database.rows(shape)) as rows:
                counts[name] = writer.table(Table(table=name, columns=shape.columns, last_id=last_id), rows)
        writer.finish()
    return Summary(header, shapes, counts)


def check_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file. Name one, such as site.backup, or - for standard output.")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if not is_backup(file):
                raise UserError(f"{path} exists and is not a backup, so it was not replaced. Choose another name.")
