import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('authoring', '0012_tasks_by_request'),
        ('transfer', '0002_harmless_origins'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    # `authoring` made the tables, so only Django's record of the models changes.
    models_taken_over = [
        migrations.CreateModel(
            name='HubToken',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='core.project')),
                ('sealed', models.TextField()),
            ],
            options={
                'db_table': 'authoring_hubtoken',
            },
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.CharField(max_length=40)),
                ('title', models.CharField(max_length=200)),
                ('licence', models.CharField(max_length=30)),
                ('layouts', models.JSONField(default=list)),
                ('canary', models.CharField(max_length=36)),
                ('hold_out_tag', models.CharField(blank=True, max_length=400)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('built_at', models.DateTimeField(null=True)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='core.job')),
                ('previous', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='publishing.release')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='core.project')),
            ],
            options={
                'db_table': 'authoring_release',
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='ReleaseSplit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(choices=[('public', 'Public'), ('held-out', 'Held out')], max_length=10)),
                ('trials_blob', models.CharField(blank=True, max_length=64)),
                ('built_blob', models.CharField(blank=True, max_length=64)),
                ('release', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='splits', to='publishing.release')),
            ],
            options={
                'db_table': 'authoring_releasesplit',
                'ordering': ['-name'],
            },
        ),
        migrations.CreateModel(
            name='ReleasedTask',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('approvals', models.PositiveSmallIntegerField()),
                ('solved_blind', models.BooleanField()),
                ('revision', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='authoring.revision')),
                ('split', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='publishing.releasesplit')),
            ],
            options={
                'db_table': 'authoring_releasedtask',
            },
        ),
        migrations.CreateModel(
            name='Push',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('dataset', models.CharField(max_length=200)),
                ('private', models.BooleanField()),
                ('cancelled', models.BooleanField(default=False)),
                ('may_have_sent', models.BooleanField(default=False)),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='core.job')),
                ('split', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='pushes', to='publishing.releasesplit')),
            ],
            options={
                'db_table': 'authoring_push',
                'ordering': ['-pk'],
            },
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('project', 'version'), name='one_release_a_version'),
        ),
        migrations.AddConstraint(
            model_name='releasesplit',
            constraint=models.UniqueConstraint(fields=('release', 'name'), name='one_split_of_a_name'),
        ),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=models_taken_over)]
