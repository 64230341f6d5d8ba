"""Putting a backup in the place of whatever the database holds, in one transaction.

The tables are made again as they were when the backup was taken, and filled. The migrations since then run on them,
just as they would have on the site itself.
"""

import re
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import IO, Any

from django.db import DatabaseError, DataError, IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from core import audit
from core.audit_guard import drop_guard, unguarded
from core.models import Job
from core.writing import refresh_statistics
from goldsmith.backup import secret_key
from goldsmith.backup.checking import typed
from goldsmith.backup.dialects import dialect
from goldsmith.backup.file import Damaged, Reader, Table
from goldsmith.backup.schema import Shape, known_migrations, shapes_after
from goldsmith.backup.summary import Summary
from goldsmith.database import Migration, migrations_applied
from goldsmith_runtime.errors import UserError

# All else that a site holds hangs from one of these, or comes back by itself. In SQL, as the tables may be of any age.
WORK = {
    "accounts": ("core_user", "TRUE"),
    "tasks": ("authoring_task", "TRUE"),
    "seeds": ("worlds_seedversion", "NOT bundled"),
    "policies": ("worlds_policyversion", "NOT bundled"),
    "worlds": ("worlds_ownworld", "TRUE"),
}
AUDIT_GUARD = ("core", "0003_audit_guard")


@dataclass
class Restored:
    altered: dict[str, int]  # By table, how many values had a character that the database cannot hold.
    unreadable: list[str]
    keeps_sign_ins: bool


def work_held() -> list[str]:
    """Name what a restore would destroy, which is nothing if the site is empty."""
    held = ["records of another version"] if migrations_applied() - known_migrations() else []
    with connection.cursor() as cursor:
        present = connection.introspection.table_names(cursor)
        for what, (table, condition) in WORK.items():
            if table in present:
                cursor.execute(f"SELECT 1 FROM {table} WHERE {condition} LIMIT 1")
                held += [what] if cursor.fetchone() else []
    return held


def restore(file: IO[bytes], backup: Summary) -> Restored:
    """Replace the database with the backup. The caller must have the site to itself."""
    header = backup.header
    with secret_key.adopting(header.secret_key), dialect().rebuilding():
        _drop_everything()
        _migrate(set(header.migrations))
        with unguarded(connection) if AUDIT_GUARD in header.migrations else nullcontext():
            altered = _fill(file, backup.shapes)
        _migrate(known_migrations())
        refresh_statistics()

        # No worker has them now. Nor do they wait for a message, which went to another broker or was used up.
        unfinished = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
        unfinished.update(state=Job.State.QUEUED, overdue_at=timezone.now())
        unreadable = secret_key.unreadable_secrets(header.secret_key)
        audit.record(actor=None, project=None, action="site.restored", subject=f"{header.made_at:%Y-%m-%d %H:%M} UTC")
        return Restored(altered, unreadable, keeps_sign_ins=header.key_fingerprint == secret_key.fingerprint())


def _drop_everything() -> None:
    """Drop Goldsmith's tables, and leave those of other programs that share the database."""
    applied, known = migrations_applied(), known_migrations()
    ours = {"django_migrations", *connection.introspection.django_table_names(), *shapes_after(applied & known)}
    newer = tuple(f"{app}_" for app, _ in applied - known)  # What their tables are called is not known here.
    drop_guard(connection)
    if tables := [name for name in connection.introspection.table_names() if name in ours or name.startswith(newer)]:
        dialect().drop(tables)


def _migrate(migrations: set[Migration]) -> None:
    def progress(event: str, *_: object) -> None:
        if event == "apply_success":
            dialect().settle()

    if wanted := migrations - migrations_applied():
        executor = MigrationExecutor(connection, progress)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        executor.migrate([], [(step, back) for step, back in plan if (step.app_label, step.name) in wanted])


def _fill(file: IO[bytes], shapes: dict[str, Shape]) -> dict[str, int]:
    altered = {}
    for table, rows in Reader(file).tables():
        shape = shapes[table.table]
        in_file_order = sorted(shape.fields, key=lambda field: list(table.columns).index(str(field.column)))
        try:
            if count := _fill_table(replace(shape, fields=in_file_order), table, typed(table, rows)):
                altered[table.table] = count
        except (DataError, IntegrityError, ValueError, OverflowError) as error:
            raise UserError(f"The table {table.table} does not fit this database: {_cause(error)}.") from error
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise Damaged(f"a row refers to one that is missing ({_cause(error)})") from error
    return altered


def _fill_table(shape: Shape, table: Table, rows: Iterator[list[Any]]) -> int:
    name, key = map(connection.ops.quote_name, (shape.name, shape.key))
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {name}")  # A migration may have put rows there.
        altered = dialect().insert(shape, rows)
        if shape.counts_ids:
            cursor.execute(f"SELECT max({key}) FROM {name}")
            if last := max(cursor.fetchone()[0] or 0, table.last_id or 0):
                dialect().count_on_from(shape, last)
    return altered


def _cause(error: DatabaseError | ValueError | OverflowError) -> str:
    """Say where a row failed to fit, without the row itself, which PostgreSQL quotes and which may hold a secret."""
    cause = str(error).partition("\n")[0].rstrip(".")
    place = re.search(r"^CONTEXT: +COPY \w+, line (\d+)(, column \w+)?", str(error), re.MULTILINE)
    return f"{cause}, in row {place[1]}{place[2] or ''}" if place else cause
