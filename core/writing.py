"""Writing much without keeping others from saving. SQLite has one writer at a time, and no queue for the next."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


class _Pause(threading.local):
    until = 0.0


_pause = _Pause()


@contextmanager
def in_turn() -> Iterator[None]:
    """Runs one short transaction of many. On SQLite it first leaves the lock free for as long as the last one took."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(max(0.0, _pause.until - time.monotonic()))
    with transaction.atomic():
        began = time.monotonic()
        yield
    ended = time.monotonic()
    _pause.until = ended + (ended - began)
