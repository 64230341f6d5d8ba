"""Bringing the database up to date before a command runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection

from core.first_tables import create_tables, migrations_on_disk
from goldsmith.locks import Lock, alone
from goldsmith_runtime.errors import UserError

Migration = tuple[str, str]  # An app's label, and the migration's name.

# Apps with tables that only some sites install, by label. A backup has them whatever the settings say.
OPTIONAL_APPS = {"socialaccount": "allauth.socialaccount"}


@contextmanager
def plain_errors() -> Iterator[None]:
    """For where an error of the database is the operator's to mend, such as a wrong password or a damaged file."""
    try:
        yield
    except DatabaseError as error:
        raise UserError(f"Cannot use the database: {error}") from error


def migrate_if_needed() -> None:
    with alone(Lock.MIGRATE):
        if not connection.introspection.table_names():
            create_tables()
        elif migrations_on_disk() - migrations_applied():
            from django.core.management import call_command

            call_command("migrate", verbosity=0, interactive=False)


def migrations_applied() -> set[Migration]:
    with connection.cursor() as cursor:
        if "django_migrations" not in connection.introspection.table_names(cursor):
            return set()
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())
