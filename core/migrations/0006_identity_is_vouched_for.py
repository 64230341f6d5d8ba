from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('core', '0005_sent_forms_and_links'),
    ]

    operations = [
        migrations.AddField(
            model_name='identity',
            name='is_vouched_for',
            field=models.BooleanField(default=True),
        ),
    ]
