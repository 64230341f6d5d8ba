"""Shows that the checks can fail: each is given the harm that it looks for, which is then undone."""

import signal
import sys
from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from dataclasses import replace

from django.db import transaction
from django.db.models import F, Model, QuerySet

from authoring.models import Notification, Submission, Task
from benchmarks.faults import checks
from benchmarks.faults.clients import Record
from benchmarks.faults.servers import Process
from benchmarks.faults.stage import Stage
from core.models import AuditEntry, Blob, Job
from publishing.models import Release
from tests.site import wait_for
from verification.models import SavedTurn, Trial

LEAVES_A_CHILD = (
    "import subprocess, sys, time; subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']); "
    "print('started', flush=True); time.sleep(60)"
)


def _one(rows: QuerySet[Model]) -> QuerySet[Model]:
    return rows.filter(pk=rows.earliest("pk").pk)


def _double(rows: QuerySet[Model], **changes: object) -> None:
    rows.model._default_manager.create(**rows.values().earliest("pk") | {"id": None, **changes})


def _lose_an_edit(stage: Stage, record: Record) -> None:
    task = Task.objects.get(key="edited")
    Task.objects.filter(pk=task.pk).update(content=task.snapshots.earliest("version").content)


def _lose_a_file(stage: Stage, record: Record) -> None:
    Blob.objects.filter(digest=checks.built_of(Release.objects.earliest("pk").splits.get()).files["README.md"]).delete()


def _leave_a_child(stage: Stage, record: Record) -> None:
    stage.web = Process("careless", [sys.executable, "-c", LEAVES_A_CHILD], stage.web.log.parent)
    stage.web.start()
    wait_for(lambda: stage.web.log.exists() and stage.web.log.read_text())
    stage.web.end(signal.SIGKILL)


def _doubled_entry(action: str) -> Callable[[Stage, Record], object]:
    return lambda *_: _double(AuditEntry.objects.filter(action=action))


HARMS: dict[str, tuple[checks.Check, Callable[[Stage, Record], object]]] = {
    "a lost edit": (checks.edits, _lose_an_edit),
    "half an import": (checks.imports, lambda *_: _one(Task.objects.filter(key__startswith="import")).update(key="x")),
    "a stuck job": (checks.jobs, lambda *_: _one(Job.objects.all()).update(state=Job.State.RUNNING)),
    "no verdict": (checks.validations, lambda *_: _one(Submission.objects.all()).update(accepted=None)),
    "a doubled notification": (
        checks.validations,
        lambda *_: _double(Notification.objects.filter(task__key__startswith="unsound")),
    ),
    "a doubled sort": (checks.validations, _doubled_entry("task.sorted")),
    "a doubled trial": (checks.trials, lambda *_: _double(Trial.objects.all())),
    "a doubled turn": (
        checks.trials,
        lambda *_: _double(SavedTurn.objects.filter(content__contains="usage"), number=99),
    ),
    "a doubled cost": (checks.trials, lambda *_: _one(Trial.objects.all()).update(cost=F("cost") * 2)),
    "half a release": (checks.releases, _lose_a_file),
    "a commit with no tag": (checks.pushes, lambda stage, _: next(iter(stage.hub.repos.values())).tags.clear()),
    "a doubled push": (checks.pushes, _doubled_entry("release.pushed")),
    "an orphan": (checks.processes, _leave_a_child),
}


def unnoticed(stage: Stage, record: Record) -> Iterator[str]:
    for name, (check, harm) in HARMS.items():
        harmed = replace(stage, hub=copy(stage.hub))
        harmed.hub.repos = deepcopy(stage.hub.repos)
        before = set(check(stage, record))
        with transaction.atomic():
            harm(harmed, record)
            if set(check(harmed, record)) <= before:
                yield name
            transaction.set_rollback(True)
        if harmed.web is not stage.web:
            harmed.web.clear_away()
