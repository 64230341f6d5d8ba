"""Keeps look-ups of stored versions in Django's cache. A version is never changed or deleted, so none goes stale."""

import hashlib
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from django.core.cache import cache
from django.db import transaction

from core.models import Project

P = ParamSpec("P")
Found = TypeVar("Found")


def cached_once_found(find: Callable[P, Found]) -> Callable[P, Found]:
    """Cache what `find` finds once it is committed. Finding nothing is not cached, since the row may yet arrive."""

    @wraps(find)
    def cached(*arguments: P.args, **named: P.kwargs) -> Found:
        # A project's time is in the key because a database that is emptied gives out the same ids again.
        parts = [(one.pk, one.created_at) if isinstance(one, Project) else one for one in arguments]
        key = hashlib.sha256(ascii((find.__name__, parts, named)).encode()).hexdigest()
        found: Found = cache.get(key)
        if not found and (found := find(*arguments, **named)):
            transaction.on_commit(lambda: cache.set(key, found, timeout=None))
        return found

    return cached
