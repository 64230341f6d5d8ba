"""What others changed in a task while a page of it was open."""

from dataclasses import dataclass

from authoring.drafts.differences import Difference, differences
from authoring.models import Task


@dataclass(frozen=True)
class Changes:
    authors: list[str]
    differences: list[Difference]


def changes_since(task: Task, version: int) -> Changes:
    later = task.snapshots.filter(version__gt=version).select_related("author").defer("content")
    seen = task.snapshots.filter(version__lte=version).first() or task.snapshots.earliest("version")
    authors = sorted({snapshot.author.name if snapshot.author else "an import" for snapshot in later})
    return Changes(authors, differences(seen.spec, task.spec))
