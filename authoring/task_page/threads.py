"""A task's comments as its page shows them."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from authoring.models import Comment, Task
from goldsmith_runtime.task_file.spec import TaskSpec
from worlds.inputs.fields import label_of


@dataclass(frozen=True)
class Thread:
    anchor: str
    subject: str
    is_gone: bool  # what it is about has been deleted
    comments: list[Comment] = field(default_factory=list)

    @property
    def id(self) -> str:
        """The element's id. It is a hash, since a row's key can be any text."""
        return f"thread-{hashlib.sha256(self.anchor.encode(errors='replace')).hexdigest()[:12]}"

    @property
    def open(self) -> list[Comment]:
        return [comment for comment in self.comments if comment.resolved_by is None]

    @property
    def section(self) -> str:
        return {"step": "gold", "verifier": "verifiers", "row": "data"}[self.anchor.partition("/")[0]]

    @property
    def route(self) -> str:
        return f"task-{self.section}"


class Threads:
    def __init__(self, task: Task) -> None:
        self._subjects = subjects(task.spec)
        self._by_anchor: dict[str, Thread] = {}
        for comment in task.comments.select_related("author", "resolved_by"):
            subject = self._subjects.get(comment.anchor)
            new = Thread(comment.anchor, subject or comment.subject, is_gone=subject is None)
            self._by_anchor.setdefault(comment.anchor, new).comments.append(comment)

    def on(self, anchor: str) -> Thread:
        return self._by_anchor.get(anchor) or Thread(anchor, self._subjects.get(anchor, ""), is_gone=False)

    @property
    def all(self) -> list[Thread]:
        return list(self._by_anchor.values())

    @property
    def open(self) -> list[Thread]:
        return [thread for thread in self.all if thread.open]


def subjects(spec: TaskSpec) -> dict[str, str]:
    """Name each part that can be commented on, by its anchor."""
    return {anchor: subject for anchor, subject, _ in parts_of(spec)}


def parts_of(spec: TaskSpec) -> Iterator[tuple[str, str, object]]:
    """Yield each part's anchor, name and content."""
    for number, step in enumerate(spec.gold, 1):
        yield f"step/{step.id}", f"Step {number}, {label_of(step.name)}", step
    for verifier in spec.verifiers:
        yield f"verifier/{verifier.id}", f"Verifier “{verifier.name or verifier.id}”", verifier
    for use in spec.worlds:
        for table, rows in use.changes.items():
            for key, change in rows.items():
                yield f"row/{use.world}/{table}/{key}", f"{label_of(table)} {key}", change
