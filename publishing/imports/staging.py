"""Decides what an import does to each task, and puts the new content in the holding area."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from authoring.models import Revision, Task
from authoring.pins import Pins, is_waiting
from authoring.selectors import HANDED_IN, visible_tasks
from core.access import Actor
from core.files.limits import BrokenFile
from core.jobs.progress import Progress
from goldsmith_runtime.errors import UserError
from publishing.formats.reading.contents import FoundTask, FoundTasks
from publishing.imports.holding_area import TASKS_AT_ONCE, Existing, HoldingArea, existing
from publishing.imports.pinning import Arrivals, joined, rejoined, shortfalls
from publishing.imports.results import ImportedTask, Outcome

Item = TypeVar("Item")


class Staging:
    def __init__(
        self, actor: Actor, pins: Pins, holding: HoldingArea, found: FoundTasks, arrivals: Arrivals, progress: Progress
    ) -> None:
        self._actor, self._project, self._pins = actor, pins.project, pins
        self._holding, self._found, self._arrivals, self._progress = holding, found, arrivals, progress
        self.lines: dict[str, ImportedTask] = {}
        self.joined: dict[str, ImportedTask] = {}  # earlier drafts that got what they waited for
        self._with_waiting = False

    @property
    def count(self) -> int:
        return len(self.lines) + len(self.joined)

    def stage_all(self, *, with_waiting: bool) -> None:
        """Stage every task. `with_waiting` also pins the project's drafts to data that they were waiting for."""
        self._with_waiting = with_waiting
        self._progress.begin("Storing the tasks", total=len(self._found))
        for some in _in_batches(self._found):
            self._stage_found(some)
            self._progress.step(len(some))
        if with_waiting:
            keys = list(self._project.tasks.order_by("pk").values_list("key", flat=True))
            self._progress.begin("Looking for drafts that waited for these files", total=len(keys))
            for some_keys in _in_batches(keys):
                self._stage_waiting(some_keys)
                self._progress.step(len(some_keys))

    def stage_again(self, keys: list[str]) -> None:
        for some in _in_batches(keys):
            self._holding.remove(some)
            for key in some:
                self.joined.pop(key, None)
            self._stage_found([found for key in some if (found := self._found.with_id(key))])
            if self._with_waiting:
                self._stage_waiting(some)

    def _stage_found(self, some: list[FoundTask]) -> None:
        keys = [found.spec.id for found in some]
        here = {old.task.key: old for old in existing(self._project.tasks.filter(key__in=keys))}
        visible, revisions = self._visible(list(here)), defaultdict(list)
        for revision in Revision.objects.filter(task__in=[old.task for old in here.values()]).order_by("number"):
            revisions[revision.task_id].append(revision)
        decided = []
        for found in some:
            old = here.get(found.spec.id)
            try:
                if old and old.task.key not in visible:
                    raise UserError("Its id is taken by a task that you cannot open. Give it another.")
                decided.append(self._decide(found, old, revisions[old.task.pk] if old else []))
            except UserError as error:
                raise BrokenFile(found.file, str(error), f"task {found.spec.id}") from None
        self._holding.save()
        for task, outcome, notes in decided:
            pk = here[task.key].task.pk if task.key in here else task.pk
            self.lines[task.key] = ImportedTask(pk, task.key, task.title, outcome, list(map(sys.intern, notes)))

    def _decide(
        self, found: FoundTask, old: Existing | None, revisions: list[Revision]
    ) -> tuple[Task, Outcome, list[str]]:
        """Stage one task. Content that was imported before is left alone, so that importing again undoes no edits."""
        spec, remarks = joined(self._pins, found, self._arrivals, revisions)
        notes = [*found.notes, *remarks]
        if old is None:
            return self._holding.add(spec, "Imported", by=self._actor), "created", [*shortfalls(spec), *notes]
        task, digest = old.task, spec.digest()
        once_joined = rejoined(self._pins, task) if self._with_waiting else None
        present = once_joined.digest() if once_joined else task.digest
        if digest == present or any(digest == revision.digest for revision in revisions):
            if task.archived_at:
                notes.append("It was imported before and has been archived since. Restore it on its page.")
            elif digest != present:
                notes.append("It was imported before and has been changed here since. Those changes were kept.")
            return task, "unchanged", [*shortfalls(once_joined or (spec if digest == present else task.spec)), *notes]
        if task.archived_at:
            raise UserError("This task is archived. Restore it first.")
        notes.append("It replaced a different task with the same id, which is kept in the task's history.")
        if task.state in HANDED_IN:
            notes.append("It was handed in or approved, and is a draft again.")
        stand_in = self._holding.add(spec, "Imported again", by=self._actor, replacing=old)
        return stand_in, "updated", [*shortfalls(spec), *notes]

    def _stage_waiting(self, keys: list[str]) -> None:
        tasks = self._project.tasks.filter(key__in=set(keys) - self._holding.keys_among(keys))
        waiting = [key for key, content in tasks.values_list("key", "content") if is_waiting(content)]
        visible = self._visible(waiting)
        for old in existing(tasks.filter(key__in=waiting).order_by("pk")):
            if spec := rejoined(self._pins, task := old.task):
                self._holding.add(spec, "Joined to what it was waiting for", by=None, replacing=old)
                if task.key in visible:
                    self.joined[task.key] = ImportedTask(task.pk, task.key, task.title, "updated", [])
        self._holding.save()

    def _visible(self, keys: list[str]) -> set[str]:
        tasks = visible_tasks(self._actor, self._project, archived=None)
        return set(tasks.filter(key__in=keys).values_list("key", flat=True))


def _in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while some := list(islice(rest, TASKS_AT_ONCE)):
        yield some
