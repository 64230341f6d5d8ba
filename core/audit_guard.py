"""Triggers that keep the audit log append-only, also for whoever writes SQL."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper

REFUSAL = "'The audit log is append-only.'"
ABORT = f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
ADD = {
    "sqlite": [
        f"CREATE TRIGGER audit_no_update BEFORE UPDATE ON core_auditentry {ABORT}",
        f"CREATE TRIGGER audit_no_delete BEFORE DELETE ON core_auditentry {ABORT}",
        # INSERT OR REPLACE deletes without firing the trigger above.
        "CREATE TRIGGER audit_no_replace BEFORE INSERT ON core_auditentry "
        f"WHEN EXISTS (SELECT 1 FROM core_auditentry WHERE id = NEW.id) {ABORT}",
    ],
    "postgresql": [
        "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {REFUSAL}; END $$",
        "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON core_auditentry "
        "EXECUTE FUNCTION audit_refuse()",
    ],
}
DROP = {
    "sqlite": [f"DROP TRIGGER IF EXISTS audit_no_{what}" for what in ("update", "delete", "replace")],
    "postgresql": ["DROP FUNCTION IF EXISTS audit_refuse() CASCADE"],
}


def add_guard(connection: BaseDatabaseWrapper) -> None:
    """Add the triggers. A migration that alters the table must call this again, since SQLite then loses them."""
    _execute(connection, ADD)


def drop_guard(connection: BaseDatabaseWrapper) -> None:
    _execute(connection, DROP)


@contextmanager
def unguarded(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """Drop the triggers for one transaction, which empties or fills the whole database."""
    with transaction.atomic(using=connection.alias):
        drop_guard(connection)
        yield
        add_guard(connection)


def _execute(connection: BaseDatabaseWrapper, statements: dict[str, list[str]]) -> None:
    with connection.cursor() as cursor:
        for statement in statements[connection.vendor]:
            cursor.execute(statement)
