import hashlib
import json
from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from publishing.formats.goldsmith.earlier_tasks import dropped_places
from publishing.formats.goldsmith.earlier_tasks import screened
from goldsmith_runtime.task_file.spec import TaskSpec

HAS_ORIGIN = '"origin": {"format"'


def screen_stored_tasks(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Take what an `origin` may no longer hold out of every stored task, and leave each in the state that it is in."""

    def rows(name: str) -> Any:
        return apps.get_model(name).objects.using(editor.connection.alias)

    for name in ("authoring.Snapshot", "attempts.Attempt"):
        for row, spec in _changed(rows(name)):
            rows(name).filter(pk=row.pk).update(content=json.dumps(spec.to_json()))
    imported = {
        *rows("authoring.Task").filter(content__contains=HAS_ORIGIN).values_list("pk", flat=True),
        *rows("authoring.Revision").filter(content__contains=HAS_ORIGIN).values_list("task", flat=True),
    }
    changed = [_screen_task(rows("authoring.Task").get(pk=pk)) for pk in sorted(imported)]
    if any(changed):
        _screen_trials(rows("core.Blob"), [rows("verification.Trial"), rows("verification.Sorting")])
        for job in rows("core.Job").filter(kind="export_tasks"):  # Their zips are kept for a day.
            if parcel := (job.result or {}).get("zip"):
                rows("transfer.Piece").filter(parcel=parcel["id"]).delete()


def _screened(content: str) -> TaskSpec | None:
    """Return the task without what it may not hold, or None if it holds nothing of the kind."""
    if HAS_ORIGIN not in content:
        return None
    spec = screened(task := json.loads(content))
    return spec if dropped_places(task) or spec.to_json().get("origin") != task.get("origin") else None


def _changed(rows: Any) -> Iterator[tuple[Any, TaskSpec]]:
    for pk in list(rows.filter(content__contains=HAS_ORIGIN).values_list("pk", flat=True)):
        if spec := _screened((row := rows.get(pk=pk)).content):
            yield row, spec


def _screen_task(task: Any) -> bool:
    """Give a draft and its revisions their new content and hashes, and say whether any changed.

    Versions that differed only in what is dropped become alike, but a task's revisions cannot share a hash. So the
    draft's version takes it, else an approved one, else the latest. The others keep hashes that no content has.
    """
    revisions = list(task.revisions.order_by("-number"))
    approved = set(task.revisions.filter(submissions__reviews__decision="approved").values_list("pk", flat=True))
    revisions.sort(key=lambda revision: revision.pk not in approved)
    digests, specs = {}, {}  # by the old hash
    for row in (task, *revisions):
        if spec := _screened(row.content):
            specs[row.digest] = spec
        digests[row.digest] = spec.digest() if spec else row.digest
    if not specs:
        return False
    takers: dict[str, str] = {}
    for old, new in digests.items():
        if takers.setdefault(new, old) != old:
            digests[old] = takers[new] if old == new else old
    for revision in revisions:  # Two may be about to swap theirs.
        task.revisions.filter(pk=revision.pk).update(digest=str(revision.pk))
    if spec := specs.get(task.digest):
        _relabel(task, spec)
    for row in (task, *revisions):
        row.content = json.dumps(specs[row.digest].to_json()) if row.digest in specs else row.content
        row.digest = digests[row.digest]
        row.save(update_fields=["content", "digest"])
    return True


def _relabel(task: Any, spec: TaskSpec) -> None:
    for before, use in zip(json.loads(task.content)["worlds"], spec.worlds, strict=True):
        task.labels.filter(kind="world", value=before["world"][:400]).update(value=use.world[:400])
        of_seed = task.labels.filter(kind="seed", value=f"{before['world']}/{before.get('seed')}"[:400])
        if use.seed:
            of_seed.update(value=f"{use.world}/{use.seed}"[:400])
        else:
            of_seed.delete()


def _screen_trials(blobs: Any, holders: list[Any]) -> None:
    for old in {digest for rows in holders for digest in rows.values_list("spec_blob", flat=True).distinct()}:
        if (blob := blobs.filter(digest=old).first()) and (spec := _screened(bytes(blob.content).decode())):
            content = json.dumps(spec.to_json()).encode()
            new = hashlib.sha256(content).hexdigest()
            blobs.get_or_create(digest=new, defaults={"content": content})
            for rows in holders:
                rows.filter(spec_blob=old).update(spec_blob=new)
            blob.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("transfer", "0001_initial"),
        ("attempts", "0001_initial"),
        ("authoring", "0008_searched_without_accents"),
        ("verification", "0001_initial"),
    ]

    operations = [migrations.RunPython(screen_stored_tasks, migrations.RunPython.noop)]
