import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('authoring', '0013_models_of_other_apps'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='submission',
            name='grader',
            field=models.CharField(db_index=True, default='', max_length=40),
        ),
        migrations.AddField(
            model_name='submission',
            name='was_approved_without_honesty',
            field=models.BooleanField(db_index=True, default=False),
        ),
        migrations.CreateModel(
            name='NewFinding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.CharField(max_length=60)),
                ('severity', models.CharField(max_length=10)),
                ('is_announced', models.BooleanField(default=False)),
                ('accepted_at', models.DateTimeField(null=True)),
                ('reason', models.TextField(default='')),
                ('key', models.TextField()),
                ('message', models.TextField()),
                ('accepted_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('submission', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='new_findings', to='authoring.submission')),
            ],
            options={
                'ordering': ['severity', 'pk'],
            },
        ),
        migrations.CreateModel(
            name='Recheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('report', models.TextField()),
                ('submission', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='recheck', to='authoring.submission')),
            ],
        ),
    ]
