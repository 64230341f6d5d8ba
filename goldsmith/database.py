"""Bringing the database up to date before a command runs."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from goldsmith.locks import Lock, alone
from goldsmith_runtime.errors import UserError

Migration = tuple[str, str]  # An app's label, and the migration's name.

# Apps with tables that only some sites install, by label. A backup has them whatever the settings say.
OPTIONAL_APPS = {"socialaccount": "allauth.socialaccount"}


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn a database's error into a message for the operator, who can mend a wrong password or a damaged file."""
    try:
        yield
    except DatabaseError as error:
        raise UserError(f"Cannot use the database: {error}") from error


def migrate_if_needed() -> None:
    with alone(Lock.MIGRATE):
        if not (applied := migrations_applied()):
            # One transaction, so that an interrupted first command leaves no table whose migration is unrecorded.
            with connection.constraint_checks_disabled(), transaction.atomic():
                call_command("migrate", verbosity=0, interactive=False)
        elif migrations_on_disk() - applied:
            call_command("migrate", verbosity=0, interactive=False)


def migrations_on_disk() -> set[Migration]:
    """List the migrations by their file names. Importing them, as Django's loader does, would slow every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


def migrations_applied() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())
