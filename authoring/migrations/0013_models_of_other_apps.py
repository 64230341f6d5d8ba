from django.db import migrations

MOVED = ["Assignment", "Target", "HubToken", "Push", "ReleasedTask", "ReleaseSplit", "Release"]


class Migration(migrations.Migration):
    """Hand these models over to `programme` and `publishing`. Their tables stay as they are."""

    dependencies = [
        ("authoring", "0012_tasks_by_request"),
        ("programme", "0001_initial"),
        ("publishing", "0001_initial"),
        ("transfer", "0002_harmless_origins"),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel(name) for name in MOVED])]
