"""Telling trouble that passes, such as a full disk or a database that is restarting, from a bug.

Errors are known by their codes, so that this needs neither Django nor a database's driver.
"""

import errno
import sqlite3
from enum import Enum

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
# SQLite reports a full disk as the second when it cannot grow the index of its write-ahead log.
_SQLITE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
_POSTGRESQL_NO_ROOM = "53100"
_POSTGRESQL_REFUSES_FOR_ROOM = ("could not write init file", "No space left on device")
_POSTGRESQL_AWAY = ("08", "57P", "53300", "25006")  # No connection, shutting down, no free connection, a standby.
_POSTGRESQL_BUSY = ("40001", "40P01")  # It undid one of two transactions that were in each other's way.


class Outage(Enum):
    DISK_FULL = "The disk is full"
    DATABASE_AWAY = "The database does not answer"
    DATABASE_BUSY = "The database is busy"

    @property
    def message(self) -> str:
        if self is Outage.DISK_FULL:
            return f"{self.value}. Nothing is half-written. Try again once whoever runs Goldsmith has made room."
        return f"{self.value}. Try again in a moment."


class DiskFull(Exception):
    """A full disk, raised where an OSError would be caught and taken for something else."""


def outage_of(error: BaseException | None) -> Outage | None:
    """Find the outage behind an error. Its causes count too, since cleaning up often raises another error."""
    while error is not None:
        if outage := _told_by(error):
            return outage
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return None


def _told_by(error: BaseException) -> Outage | None:
    if isinstance(error, DiskFull) or (isinstance(error, OSError) and error.errno in _NO_ROOM):
        return Outage.DISK_FULL
    if code := getattr(error, "sqlite_errorcode", None):
        if code in _SQLITE_NO_ROOM:
            return Outage.DISK_FULL
        return Outage.DATABASE_BUSY if code & 0xFF == sqlite3.SQLITE_BUSY else None
    if not type(error).__module__.startswith("psycopg"):
        return None
    state = getattr(error, "sqlstate", None)
    if state is None:  # The connection broke or was refused, and a refusal comes without its code.
        if any(words in str(error) for words in _POSTGRESQL_REFUSES_FOR_ROOM):
            return Outage.DISK_FULL
        lost = any(kind.__name__ == "OperationalError" for kind in type(error).__mro__)
        return Outage.DATABASE_AWAY if lost else None
    if state == _POSTGRESQL_NO_ROOM:
        return Outage.DISK_FULL
    if state.startswith(_POSTGRESQL_AWAY):
        return Outage.DATABASE_AWAY
    return Outage.DATABASE_BUSY if state in _POSTGRESQL_BUSY else None
