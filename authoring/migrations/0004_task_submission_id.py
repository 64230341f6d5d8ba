from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery


def copy_ids(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    task, submission = (
        apps.get_model("authoring", name).objects.using(editor.connection.alias) for name in ("Task", "Submission")
    )
    current = submission.filter(revision__task=OuterRef("pk"), revision__digest=OuterRef("digest")).order_by("-pk")
    task.update(submission_id=Subquery(current.values("pk")[:1]))


class Migration(migrations.Migration):
    dependencies = [("authoring", "0003_task_searched")]

    operations = [
        migrations.RemoveIndex(model_name="task", name="tasks_by_state"),
        migrations.AddField(model_name="task", name="submission_id", field=models.BigIntegerField(null=True)),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                fields=["project", "state", "archived_at", "author", "id", "submission_id"], name="tasks_by_state"
            ),
        ),
        migrations.AlterField(model_name="claim", name="expires_at", field=models.DateTimeField(db_index=True)),
        migrations.RunPython(copy_ids, migrations.RunPython.noop),
    ]
