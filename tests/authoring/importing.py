"""Imports one task file by the plain edits of a draft. The real importer, which writes in bulk, must agree with it."""

from django.db import transaction

from authoring import judging
from authoring.drafts import services as drafts


@transaction.atomic
def import_task(*, actor, project, spec):
    """Return the task, and whether it was created, updated or unchanged."""
    task = project.tasks.select_for_update().filter(key=spec.id).first()
    if task is None:
        return drafts.import_task(actor=actor, project=project, spec=spec), "created"
    spec = judging.pin(project, spec)
    if task.digest == spec.digest() or task.revisions.filter(digest=spec.digest()).exists():
        return task, "unchanged"
    task = drafts.store(drafts.Draft(actor, task, task.version), spec, "Imported again")
    drafts.freeze(task)
    return task, "updated"
