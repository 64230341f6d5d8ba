"""Caches counts over a large project, which are slow and which a few minutes' work hardly moves."""

import hashlib
import threading
from collections.abc import Callable
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from django.core.cache import cache
from django.db.models import QuerySet

from authoring import selectors
from authoring.models import Task
from core.models import Project, User

LARGE = 2_000  # tasks
KEPT_SECONDS = 300

Counted = TypeVar("Counted")

_counting: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()


def recently(
    user: User, project: Project, name: str, tasks: QuerySet[Task], count: Callable[[QuerySet[Task]], Counted]
) -> Counted:
    """Return `count(tasks)`, cached for minutes if there are many. `name` says what is counted, and of which tasks."""
    sees = user.pk if selectors.sees_only_own(user, project) else "all", sorted(selectors.being_solved_by(user))
    key = "recently:" + hashlib.sha256(ascii((project.pk, sees, name)).encode()).hexdigest()
    counted: Counted | None = cache.get(key)
    if counted is not None:
        return counted
    if tasks.count() <= LARGE:
        return count(tasks)
    with _counting.setdefault(key, threading.Lock()):  # Those who ask meanwhile wait for the one answer.
        return cast(Counted, cache.get_or_set(key, lambda: count(tasks), KEPT_SECONDS))
