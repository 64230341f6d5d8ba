from django.db import migrations

from core.audit_guard import add_guard, drop_guard


class Migration(migrations.Migration):
    dependencies = [("core", "0002_access")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: add_guard(editor.connection), lambda apps, editor: drop_guard(editor.connection)
        )
    ]
