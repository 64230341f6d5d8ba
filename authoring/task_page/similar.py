"""Finds tasks whose request is nearly the same. Each pause in typing asks, so a process keeps an index."""

import math
import re
import sys
import threading
from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from authoring.models import Task
from authoring.selectors import visible_tasks
from core.access import Actor
from core.models import Project

# The share of all their words that two requests have in common.
NEARLY_THE_SAME = 0.7
SHOWN = 3
LOOKED_UP_AT_ONCE = 30
# An edit is seen only once it is committed, which is after the time that it bears.
COMMIT_DELAY = timedelta(seconds=5)
# Rebuilding forgets words that have gone, and picks up the edits of a transaction that took longer.
REBUILT_AFTER = timedelta(minutes=15)


class _Index:
    def __init__(self) -> None:
        self.begun_at = timezone.now()
        self.read_at: datetime | None = None
        self.last_task = 0
        self.words_of: dict[int, tuple[str, ...]] = {}
        self.tasks_with: dict[str, list[int]] = defaultdict(list)

    def catch_up(self, project: Project) -> None:
        now, tasks = timezone.now(), project.tasks.all()
        if self.read_at:
            tasks = tasks.filter(Q(updated_at__gte=self.read_at - COMMIT_DELAY) | Q(pk__gt=self.last_task))
        for pk, request in tasks.values_list("pk", "request"):
            words = _words(request)
            for word in words.difference(self.words_of.get(pk, ())):
                self.tasks_with[word].append(pk)
            self.words_of[pk], self.last_task = tuple(map(sys.intern, words)), max(pk, self.last_task)
        self.read_at = now

    def closest(self, words: set[str]) -> list[int]:
        """List the tasks that are nearly the same. Each lacks only a few of the words, so has one of the rarest."""
        may_lack = len(words) - math.floor(NEARLY_THE_SAME * len(words))
        rarest = sorted((self.tasks_with.get(word, []) for word in words), key=len)[: may_lack + 1]
        scored = []
        for pk in set().union(*rarest):
            common = len(words.intersection(other := self.words_of[pk]))
            if (share := common / (len(words) + len(other) - common)) >= NEARLY_THE_SAME:
                scored.append((share, pk))
        return [pk for _, pk in sorted(scored, reverse=True)]


_indexes: dict[tuple[int, datetime], _Index] = {}
_lock = threading.Lock()


def similar_tasks(actor: Actor, task: Task) -> list[Task]:
    """List a few visible tasks whose request is nearly the same, the closest first."""
    if not (words := _words(task.request)):
        return []
    with _lock:
        closest = [pk for pk in _index_of(task.project).closest(words) if pk != task.pk]
    found: list[Task] = []
    while closest and len(found) < SHOWN:
        some, closest = closest[:LOOKED_UP_AT_ONCE], closest[LOOKED_UP_AT_ONCE:]
        titles = dict(visible_tasks(actor, task.project).filter(pk__in=some).values_list("pk", "title"))
        found += [Task(pk=pk, title=titles[pk]) for pk in some if pk in titles]
    return found[:SHOWN]


def _index_of(project: Project) -> _Index:
    for key in [key for key, index in _indexes.items() if timezone.now() - index.begun_at > REBUILT_AFTER]:
        del _indexes[key]
    index = _indexes.setdefault((project.pk, project.created_at), _Index())
    index.catch_up(project)
    return index


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
