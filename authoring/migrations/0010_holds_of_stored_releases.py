import hashlib
import json
import re

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F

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
        release, tasks = split.release, dict(split.tasks.values_list("revision__task", "revision"))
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
            made = [publications.model(task_id=pk, revision_id=revision, **left) for pk, revision in tasks.items()]
            publications.bulk_create(made, batch_size=150)
    _mark(apps, editor)


def _mark(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Note each present and each published request, and free the published tasks from the holds of their kin."""
    tasks, marks, publications, public_marks = (
        apps.get_model("authoring", name).objects.using(editor.connection.alias)
        for name in ("Task", "Mark", "Publication", "PublicMark")
    )
    requests = tasks.values_list("pk", "request").iterator()
    marked = [tasks.model(pk=pk, request_mark=_mark_of(request)) for pk, request in requests]
    tasks.bulk_update(marked, ["request_mark"], batch_size=200)
    made = [
        public_marks.model(publication_id=pk, value=value)
        for pk, task, content in publications.values_list("pk", "task", "revision__content").iterator()
        for value in (f"task {task}", _mark_of(json.loads(content).get("request", "")))
        if value
    ]
    public_marks.bulk_create(made, batch_size=400)
    published = publications.filter(task__hold=None).values("task")
    marks.filter(task__in=published).update(freed=True)
    tasks.filter(pk__in=published).update(freed_request=F("request_mark"))


def _mark_of(request: str) -> str:
    words = " ".join(request.replace("\0", "").casefold().split())
    return hashlib.sha256(words.encode()).hexdigest() if words else ""


class Migration(migrations.Migration):
    dependencies = [("authoring", "0009_holds_and_publications"), ("core", "0005_sent_forms_and_links")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
