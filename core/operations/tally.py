"""Counts of requests. Each web process adds its own to the database, so any of them can report the whole site's."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import Error, connection, transaction
from django.db.models import F

from core.operations.models import RequestCount

logger = logging.getLogger(__name__)

BUCKETS_MS = (10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000, 60_000)
SAVE_EVERY_SECONDS = 5


class Sort(NamedTuple):
    route: str
    method: str
    status: int
    within_ms: int


_unsaved: defaultdict[Sort, tuple[int, float]] = defaultdict(lambda: (0, 0.0))
_lock = threading.Lock()


def add(route: str, method: str, status: int, seconds: float) -> None:
    within_ms = next((bound for bound in BUCKETS_MS if seconds * 1000 <= bound), 0)
    _add(Sort(route, method, status, within_ms), 1, seconds)


def save() -> None:
    with _lock:
        taken = sorted(_unsaved.items())  # In one order everywhere, or two processes could each wait for the other.
        _unsaved.clear()
    if not taken:
        return
    try:
        with transaction.atomic():
            empty = (RequestCount(**sort._asdict(), count=0, seconds=0) for sort, _ in taken)
            RequestCount.objects.bulk_create(empty, ignore_conflicts=True)
            for sort, (count, seconds) in taken:
                total = RequestCount.objects.filter(**sort._asdict())
                total.update(count=F("count") + count, seconds=F("seconds") + seconds)
    except Error as error:
        for sort, amounts in taken:
            _add(sort, *amounts)
        logger.warning("The counts of requests will be saved later: %s", error)


@contextmanager
def saving() -> Iterator[None]:
    """Save the counts every few seconds, and once more at the end."""
    stopping = threading.Event()

    def keep_saving() -> None:
        is_last = False
        while not is_last:
            is_last = stopping.wait(SAVE_EVERY_SECONDS)
            connection.close_if_unusable_or_obsolete()
            save()
        connection.close()

    thread = threading.Thread(target=keep_saving, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(SAVE_EVERY_SECONDS)


def _add(sort: Sort, count: int, seconds: float) -> None:
    with _lock:
        count_so_far, seconds_so_far = _unsaved[sort]
        _unsaved[sort] = (count_so_far + count, seconds_so_far + seconds)
