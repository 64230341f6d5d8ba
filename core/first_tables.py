"""Gives an empty database its tables straight from the models.

The migrations lead to the same place, which a test holds, but Django spends seconds on building every model again after
each step. A new home would pay that on its first command, and a release on each read-back.
"""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.db import connection

from core.audit_guard import add_guard


def migrations_on_disk() -> set[tuple[str, str]]:
    """Goes by file names: importing the migrations, as Django's loader does, would slow every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


def create_tables() -> None:
    """In one transaction, which also records every migration as applied."""
    from django.db.migrations.recorder import MigrationRecorder  # Slow to import, and needed once in a site's life.

    record = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(record)
        for model in apps.get_models():
            editor.create_model(model)
        add_guard(connection)
        record.objects.bulk_create(record(app=app, name=name) for app, name in sorted(migrations_on_disk()))
