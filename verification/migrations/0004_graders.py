from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def judge_every_batch(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Without this flag, key words used to stand in for the judge. Now it would leave trials undecided."""
    apps.get_model("verification", "Batch").objects.using(schema_editor.connection.alias).update(judge_prose=True)


class Migration(migrations.Migration):

    dependencies = [
        ('verification', '0003_judge_answers'),
    ]

    operations = [
        migrations.AddField(
            model_name='sorting',
            name='grader',
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name='sorting',
            name='upgraded_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='trial',
            name='grader',
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name='trial',
            name='needs_judge',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='trial',
            name='cause',
            field=models.CharField(blank=True, choices=[('agent', 'The provider failed'), ('simulator', 'The simulated user failed'), ('planner', 'The planner failed'), ('judge', 'The judge failed'), ('no_judge', 'A judge is missing'), ('task', 'The task is at fault'), ('budget', 'Stopped at the budget'), ('cancelled', 'Cancelled'), ('worker', 'The worker failed')], max_length=10),
        ),
        migrations.RunPython(judge_every_batch, migrations.RunPython.noop),
    ]
