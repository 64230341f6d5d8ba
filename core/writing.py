"""Writing much without keeping others from saving. SQLite has one writer at a time, and no queue for the next."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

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


def another_is_writing() -> bool:
    """Say, without waiting, whether someone else holds SQLite's lock."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return False
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as probe:
        try:
            probe.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
