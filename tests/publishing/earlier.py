"""Tasks as they were stored when `origin` kept everything, and the migrations that upgrade a stored site."""

import importlib
from contextlib import contextmanager
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from goldsmith_runtime.task_file import spec as task_file

SECRET = "hunter2"
OLD_ORIGIN = {
    "format": "enterpriseops-gym",
    "fields": {
        "settings": {"number_of_runs": 3},
        "servers": {"itsm": {"mcp_server_name": "gym-itsm-mcp", "context": {"Authorization": SECRET}}},
    },
}


@contextmanager
def as_before(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(task_file, "harmless_fields", lambda layout, fields: fields)
        yield


def migrate():
    migration = importlib.import_module("publishing.job_files.migrations.0002_harmless_origins")
    migration.screen_stored_tasks(apps, SimpleNamespace(connection=connection))


def fill_in(migration):
    """Run a data migration of `authoring` on the models of its time, which include the releases."""
    models = MigrationLoader(None).project_state(("authoring", migration)).apps
    importlib.import_module(f"authoring.migrations.{migration}").fill_in(models, SimpleNamespace(connection=connection))
