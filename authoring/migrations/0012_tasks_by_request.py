from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("authoring", "0011_push_may_have_sent")]

    operations = [
        migrations.AddIndex(model_name="task", index=models.Index(fields=["request_mark"], name="tasks_by_request")),
    ]
