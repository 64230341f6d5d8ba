import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fold_words(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    tasks = apps.get_model("authoring", "Task").objects.using(editor.connection.alias)
    for pk, *texts in list(tasks.values_list("pk", "key", "title", "request")):
        tasks.filter(pk=pk).update(searched="\n".join(texts).casefold())


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0002_task_state"),
        ("core", "0004_job_attempts"),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="searched",
            field=models.TextField(default=""),
        ),
        migrations.AlterField(
            model_name="standards",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="standards", to="core.project"
            ),
        ),
        migrations.RunPython(fold_words, migrations.RunPython.noop),
    ]
