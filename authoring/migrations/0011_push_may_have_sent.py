from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# What a push said when it was refused before it sent a file.
REFUSED = (
    "Nothing was sent|not from Goldsmith|was edited on Hugging Face|does not accept the token|has no permission"
    "|has no dataset|token cannot be read|not a Hugging Face token"
)


def fill_in(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    pushes = apps.get_model("authoring.Push").objects.using(editor.connection.alias)
    pushes.filter(job__attempts__gt=0).exclude(job__error__regex=REFUSED).update(may_have_sent=True)


class Migration(migrations.Migration):
    dependencies = [("authoring", "0010_holds_of_stored_releases")]

    operations = [
        migrations.AddField(model_name="push", name="may_have_sent", field=models.BooleanField(default=False)),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
