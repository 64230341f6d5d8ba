from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from goldsmith_runtime.letters import folded


def fold_accents(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    tasks = apps.get_model("authoring", "Task").objects.using(editor.connection.alias)
    for pk, searched in list(tasks.values_list("pk", "searched")):
        if folded(searched) != searched:
            tasks.filter(pk=pk).update(searched=folded(searched))


class Migration(migrations.Migration):
    dependencies = [("authoring", "0007_snapshot_editors")]

    operations = [migrations.RunPython(fold_accents, migrations.RunPython.noop)]
