import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("authoring", "0004_task_submission_id"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.CharField(max_length=64)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="review",
            name="one_review_a_person",
        ),
        migrations.AddField(
            model_name="review",
            name="lapsed_because",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="review",
            name="trials_answer",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="submission",
            name="held_up_in",
            field=models.CharField(default="", max_length=20),
        ),
        migrations.AddField(
            model_name="submission",
            name="solve_waiver",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="submission",
            name="waived_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(
                condition=models.Q(("lapsed_because", "")),
                fields=("submission", "reviewer"),
                name="one_review_a_person",
            ),
        ),
        migrations.AddField(
            model_name="mark",
            name="task",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="authoring.task"
            ),
        ),
        migrations.AddIndex(
            model_name="mark",
            index=models.Index(fields=["value", "task"], name="tasks_by_mark"),
        ),
        migrations.AddConstraint(
            model_name="mark",
            constraint=models.UniqueConstraint(fields=("task", "value"), name="one_mark_of_a_value"),
        ),
    ]
