"""Large writes that hold nobody up. SQLite has one writer at a time, and no queue for the next."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import OperationalError, connection, transaction

from core.outages import Outage, outage_of

A_MOMENT_SECONDS = 0.3


class _Pause(threading.local):
    until = 0.0


_pause = _Pause()


@contextmanager
def in_turn() -> Iterator[None]:
    """Run one short transaction of many. On SQLite, first leave the lock free for as long as the last one took."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(max(0.0, _pause.until - time.monotonic()))
    with transaction.atomic():
        began = time.monotonic()
        yield
    ended = time.monotonic()
    _pause.until = ended + (ended - began)


@contextmanager
def unless_held_up() -> Iterator[None]:
    """Give up the block's writes if another keeps SQLite's lock. Use it for bookkeeping that must not delay a read."""
    if connection.vendor != "sqlite":
        yield
        return
    _wait_for_lock(A_MOMENT_SECONDS)
    try:
        yield
    except OperationalError as error:
        if outage_of(error) is not Outage.DATABASE_BUSY:
            raise
    finally:
        _wait_for_lock(connection.settings_dict["OPTIONS"]["timeout"])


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


def _wait_for_lock(seconds: float) -> None:
    connection.ensure_connection()
    connection.connection.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")


def refresh_statistics() -> None:
    """Update PostgreSQL's statistics after adding many rows. With old ones, a query of a second can take an hour."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE (SKIP_LOCKED)")
