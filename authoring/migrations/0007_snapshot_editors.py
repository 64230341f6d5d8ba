from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0006_marks_of_stored_tasks"),
    ]

    operations = [
        migrations.AddField(
            model_name="snapshot",
            name="editors_before",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="took_task",
            field=models.BooleanField(default=False),
        ),
    ]
