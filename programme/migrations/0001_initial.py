import django.db.models.deletion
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
            name='Target',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('world', models.CharField(blank=True, max_length=200)),
                ('tier', models.CharField(blank=True, max_length=20)),
                ('tag', models.CharField(blank=True, max_length=200)),
                ('count', models.PositiveIntegerField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='targets', to='core.project')),
            ],
            options={
                'db_table': 'authoring_target',
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('count', models.PositiveIntegerField()),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('target', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='programme.target')),
            ],
            options={
                'db_table': 'authoring_assignment',
                'ordering': ['pk'],
                'constraints': [models.UniqueConstraint(fields=('target', 'person'), name='one_share_a_person')],
            },
        ),
    ]
    operations = [migrations.SeparateDatabaseAndState(state_operations=models_taken_over)]
