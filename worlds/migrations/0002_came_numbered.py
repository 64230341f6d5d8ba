from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('worlds', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='ownworldversion',
            name='came_numbered',
            field=models.BooleanField(default=False),
        ),
    ]
