import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def name_the_filters_helper(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    named, rules = (
        apps.get_model("verification", name).objects.using(schema_editor.connection.alias)
        for name in ("NamedExaminers", "FilterRule")
    )
    for rule in rules.exclude(helper=None):
        named.create(project_id=rule.pk, judge_id=rule.helper_id, simulator_id=rule.helper_id)


class Migration(migrations.Migration):

    dependencies = [
        ('core', '0005_sent_forms_and_links'),
        ('verification', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='model',
            name='base_model',
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name='model',
            name='cached_input_price',
            field=models.DecimalField(blank=True, decimal_places=4, max_digits=10, null=True),
        ),
        migrations.AddField(
            model_name='model',
            name='max_tools',
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name='NamedExaminers',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='core.project')),
                ('judge', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='verification.model')),
                ('simulator', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='verification.model')),
            ],
        ),
        migrations.RunPython(name_the_filters_helper, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name='filterrule',
            name='helper',
        ),
    ]
