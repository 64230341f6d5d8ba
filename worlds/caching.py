"""Keeps look-ups of stored versions in Django's cache. A version is never changed or deleted, so none goes stale."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.core.cache import cache
from django.db import transaction

from core.models import Project

P = ParamSpec("P")
Found = TypeVar("Found")


def cached_once_found(find: Callable[Concatenate[Project, P], Found]) -> Callable[Concatenate[Project, P], Found]:
    """Cache what `find` finds once it is committed. Finding nothing is not cached, since the row may yet arrive."""

    @wraps(find)
    def cached(project: Project, /, *arguments: P.args, **named: P.kwargs) -> Found:
        # The project's time is in the key because a database that is emptied gives out the same ids again.
        asked = repr((find.__name__, project.pk, project.created_at, arguments, named))
        key = hashlib.sha256(asked.encode()).hexdigest()
        found: Found = cache.get(key)
        if not found and (found := find(project, *arguments, **named)):
            transaction.on_commit(lambda: cache.set(key, found, timeout=None))
        return found

    return cached
