import re

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# What a push said when it was refused before its commit. After any other failure, its files may have arrived.
REFUSED = re.compile(
    r"Nothing was sent|not from Goldsmith|was edited on Hugging Face|does not accept the token|has no permission"
    r"|has no dataset|token cannot be read|not a Hugging Face token"
)


def fill_in(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Hold out every task that a release held out, and mark those of each public split that left as published."""
    splits, holds, publications, entries = (
        apps.get_model(name).objects.using(editor.connection.alias)
        for name in ("authoring.ReleaseSplit", "authoring.Hold", "authoring.Publication", "core.AuditEntry")
    )
    for split in splits.select_related("release").order_by("release"):
        release, tasks = split.release, list(split.tasks.values_list("revision__task", flat=True))
        if split.name == "held-out":
            made = [holds.model(task_id=pk, by_id=release.created_by_id, at=release.created_at) for pk in tasks]
            holds.bulk_create(made, batch_size=200, ignore_conflicts=True)
            continue
        downloads = entries.filter(project=release.project_id, action="release.downloaded", subject=release.version)
        times = [
            entry.at
            for entry in downloads.filter(at__gte=release.created_at)  # A deleted release may have had its version.
            if entry.details.get("split") == "public"
        ]
        pushes = split.pushes.filter(job__attempts__gt=0).values_list("job__created_at", "job__error")
        times += [at for at, error in pushes if not REFUSED.search(error)]
        if times:
            left = {"version": release.version, "means": "before the upgrade", "at": min(times)}
            publications.bulk_create([publications.model(task_id=pk, **left) for pk in tasks], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("authoring", "0009_holds_and_publications"), ("core", "0005_sent_forms_and_links")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
