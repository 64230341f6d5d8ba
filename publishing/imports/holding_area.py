"""Stores many tasks at once without keeping others from saving.

They are written a few at a time into a hidden project, the holding area. One short transaction then moves them to the
real project. A task that is there already gets a stand-in, whose content and history it takes over.
"""

import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Self

from django.db import DatabaseError, connection
from django.db.models import Case, Exists, F, IntegerField, Max, Model, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, JSONObject
from django.utils import timezone

from authoring.drafts import states, withdrawing
from authoring.drafts.labels import labels_of
from authoring.drafts.services import columns_of
from authoring.models import Label, Mark, Revision, Snapshot, State, Task
from authoring.secrecy.kinship import marks_of
from core.access import Actor
from core.models import HOLDING, AuditEntry, Job, Project
from core.writing import in_turn
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import TaskSpec
from publishing.imports import regrading

ABANDONED_AFTER = timedelta(minutes=5)
ABANDONED = "abandoned"
TASKS_AT_ONCE = 200
_FROM_CONTENT = (
    "version",
    "content",
    "digest",
    "title",
    "request",
    "request_mark",
    "searched",
    "tier",
    "step_count",
    "verifier_count",
)

Editor = Task.editors.through


@dataclass
class Existing:
    """A task that may be replaced, with what its stand-in needs to know."""

    task: Task
    last_snapshot: int | None
    editors: list[int] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


class HoldingArea:
    """A context manager for one import's hidden project. Tasks that are still in it at the end are discarded."""

    def __init__(self, actor: Actor, project: Project) -> None:
        self._actor, self._project = actor, project
        self._unsaved: dict[type[Model], list[Model]] = {}

    def __enter__(self) -> Self:
        self._place = Project.with_holdings.create(slug=f"{HOLDING}{secrets.token_hex(12)}")
        self._held = Task.objects.filter(project=self._place)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(DatabaseError):  # The import's own outcome stands, and what is left is cleared away later.
            _discard(self._place)

    def add(self, spec: TaskSpec, summary: str, *, by: Actor, replacing: Existing | None = None) -> Task:
        """Prepare the rows of a task, which `save` then writes."""
        version = replacing.task.version + 1 if replacing else 1
        task = Task(project=self._place, key=spec.id, version=version, author=by, **columns_of(spec))
        entry = Snapshot(
            task=task, version=version, content=task.content, author=by, summary=summary, saved_at=task.updated_at
        )
        if replacing:
            entry.undo_to_id = replacing.last_snapshot
            entry.editors_before = replacing.editors
            entry.took_task = by is not None and replacing.task.author_id is None
        labels = labels_of(task, spec)
        if replacing and _meanings(labels) == _meanings(replacing.labels):
            labels = []
        rows: list[Model] = [task, entry, Revision(task=task, number=1, digest=task.digest, content=task.content)]
        rows += [*labels, *marks_of(task, spec), *([Editor(task=task, user=by)] if by else [])]
        for row in rows:
            self._unsaved.setdefault(type(row), []).append(row)
        return task

    def save(self) -> None:
        with in_turn():
            self._keep()
            for model, rows in self._unsaved.items():
                model._default_manager.bulk_create(rows)
        self._unsaved = {}

    def keys_among(self, keys: Collection[str]) -> set[str]:
        return set(self._held.filter(key__in=keys).values_list("key", flat=True))

    def remove(self, keys: Collection[str]) -> None:
        with in_turn():
            self._held.filter(key__in=keys).only("pk").delete()

    def read_ahead(self) -> None:
        """Bring the rows that `move` rewrites into the system's cache, so that SQLite's lock never waits for reads."""
        if connection.vendor == "sqlite":
            history = [model._default_manager.filter(task__project=self._place) for model in (Snapshot, Revision)]
            for rows in (self._replaced(), self._held, *history):
                rows.aggregate(Max("content"))

    def overtaken(self) -> list[str]:
        """Lock the tasks to be replaced, and return the ids of those that others have made or changed meanwhile."""
        self._keep()
        if connection.features.has_select_for_update:
            list(self._replaced().select_for_update().order_by("pk").values_list("pk"))
        changed = self._real().exclude(version=OuterRef("version") - 1, archived_at=None)
        return list(self._held.filter(Exists(changed)).values_list("key", flat=True))

    def move(self) -> Job | None:
        """Move the tasks to the real project, and return the job that grades their trials again, if any.

        Call this in the transaction in which `overtaken` found nothing, and run the job after that transaction.
        """
        self._audit()
        regrade = None
        if self._replaced().exists():
            self._replace()
            regrade = regrading.job_for(self._project, self._replaced())
        self._held.exclude(Exists(self._real())).update(project=self._project, updated_at=timezone.now())
        return regrade

    def _replace(self) -> None:
        """Give each existing task its stand-in's content and history, as `drafts` does for a single edit."""
        stand_in = self._held.filter(key=OuterRef("key"))
        withdrawing.withdraw_imported(self._actor, self._project, self._replaced())
        self._replaced().update(
            **{column: Subquery(stand_in.values(column)) for column in _FROM_CONTENT},
            author=Coalesce(F("author"), Subquery(stand_in.values("author"))),
            state=State.DRAFT,
            submission_id=None,
            updated_at=timezone.now(),
        )
        relabelled = self._held.filter(Exists(Label.objects.filter(task=OuterRef("pk")))).values("key")
        Label.objects.filter(task__in=self._project.tasks.filter(key__in=relabelled)).delete()
        same_content = Revision.objects.filter(task=OuterRef("pk"), digest=OuterRef("digest"))
        states.settle(self._replaced().filter(Exists(same_content)))
        key = Subquery(Task.objects.filter(pk=OuterRef(OuterRef("task"))).values("key"))
        real = Subquery(self._project.tasks.filter(key=key).values("pk"))
        stand_ins = self._held.filter(Exists(self._real()))

        def of_real(model: type[Model]) -> QuerySet[Model]:
            return model._default_manager.filter(task__project=self._project, task__key=key)

        def lacked(model: type[Model], column: str) -> QuerySet[Model]:
            there = of_real(model).filter(**{column: OuterRef(column)})
            return model._default_manager.filter(~Exists(there), task__in=stand_ins)

        Snapshot.objects.filter(task__in=stand_ins).update(task=real)
        Label.objects.filter(task__in=stand_ins).update(task=real)
        lacked(Mark, "value").update(task=real)
        lacked(Editor, "user").update(task=real)
        last = Subquery(of_real(Revision).order_by("-number").values("number")[:1])
        lacked(Revision, "digest").update(task=real, number=Coalesce(last, 0) + 1)

    def _audit(self) -> None:
        """Log every task in one statement. This waits for the move, since an entry can never be taken back."""
        columns: dict[str, Combinable] = {
            "at": Value(timezone.now()),
            "actor_id": F("author"),
            "project_id": Value(self._project.pk, IntegerField()),
            "action": Case(When(version=1, then=Value("task.created")), default=Value("task.edited")),
            "subject": F("task__key"),
            "details": JSONObject(summary="summary", digest="task__digest"),
        }
        entries = Snapshot.objects.filter(task__project=self._place).order_by("task_id").values_list(*columns.values())
        select, parameters = entries.query.sql_with_params()
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {AuditEntry._meta.db_table} ({', '.join(columns)}) {select}", parameters)

    def _real(self) -> QuerySet[Task]:
        return self._project.tasks.filter(key=OuterRef("key"))

    def _replaced(self) -> QuerySet[Task]:
        return self._project.tasks.filter(key__in=self._held.values("key"))

    def _keep(self) -> None:
        """Mark the area as in use by renewing its date, or refuse if it has been given up as abandoned."""
        ours = Project.with_holdings.filter(pk=self._place.pk).exclude(name=ABANDONED)
        if not ours.update(created_at=timezone.now()):
            raise UserError("The import stood still for minutes and was given up. Nothing was imported. Try again.")


def existing(tasks: QuerySet[Task]) -> list[Existing]:
    """Load the tasks to replace. Prefetching would make reference cycles, which pile up in a worker's memory."""
    latest = Snapshot.objects.filter(task=OuterRef("pk")).order_by("-version").values("pk")[:1]
    found = {task.pk: Existing(task, task.last_snapshot) for task in tasks.annotate(last_snapshot=Subquery(latest))}
    for task, person in Editor.objects.filter(task__in=list(found)).values_list("task", "user"):
        found[task].editors.append(person)
    for label in Label.objects.filter(task__in=list(found)):
        found[label.task_id].labels.append(label)
    return list(found.values())


def discard_abandoned() -> None:
    """Delete the holding areas of imports that were killed."""
    idle = Project.with_holdings.filter(slug__startswith=HOLDING, created_at__lt=timezone.now() - ABANDONED_AFTER)
    for place in idle:
        if idle.filter(pk=place.pk).update(name=ABANDONED, created_at=timezone.now()):
            _discard(place)


def _meanings(labels: Iterable[Label]) -> set[tuple[str, str, str]]:
    return {(label.kind, label.value, label.digest) for label in labels}


def _discard(place: Project) -> None:
    while some := list(place.tasks.values_list("pk", flat=True)[:TASKS_AT_ONCE]):
        with in_turn():
            Task.objects.filter(pk__in=some).only("pk").delete()
    Project.with_holdings.filter(pk=place.pk).delete()
