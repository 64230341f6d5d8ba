"""Locks among a site's processes, on whichever machines they run. Each ends with its process, however that ends."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import IntEnum
from typing import Any

from django.conf import settings
from django.db import connection


class Lock(IntEnum):
    """The site's locks. The numbers mean nothing, but all of a site's processes must agree on them."""

    MIGRATE = 0x601D
    COMMANDS = 0x601E  # Shared by the commands that end by themselves. A restore holds it alone.
    SERVERS = 0x601F  # Shared by the web processes and workers. A restore holds it alone.


class Locks:
    def try_take(self, lock: Lock, *, shared: bool = False) -> bool:
        raise NotImplementedError

    def release(self, lock: Lock, *, shared: bool = False) -> None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def take(self, lock: Lock, *, shared: bool = False, seconds: float = float("inf")) -> bool:
        """Poll until the lock is taken. A blocking wait would hold up the processes that only want to share it."""
        deadline = time.monotonic() + seconds
        while not self.try_take(lock, shared=shared):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True


def open_locks() -> Locks:
    return AdvisoryLocks() if connection.vendor == "postgresql" else FileLocks()


@contextmanager
def alone(lock: Lock) -> Iterator[None]:
    with closing(open_locks()) as locks:
        locks.take(lock)
        yield


class FileLocks(Locks):
    """Locks made of empty SQLite databases, which work as file locks on every system."""

    def __init__(self) -> None:
        self.held: dict[Lock, sqlite3.Connection] = {}

    def try_take(self, lock: Lock, *, shared: bool = False) -> bool:
        path = settings.HOME / f"{lock.name.lower()}.lock"
        with connection.wrap_database_errors:
            file = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
            try:
                file.execute("PRAGMA journal_mode=MEMORY")  # So that it can be taken on a full disk.
                file.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
                file.execute("SELECT count(*) FROM sqlite_master").fetchall()
            except sqlite3.Error as error:
                file.close()
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    return False
                raise
        self.held[lock] = file
        return True

    def release(self, lock: Lock, *, shared: bool = False) -> None:
        self.held.pop(lock).close()

    def close(self) -> None:
        for lock in list(self.held):
            self.release(lock)


class AdvisoryLocks(Locks):
    """PostgreSQL's advisory locks, on a connection of their own, since Django closes and reopens its ones."""

    def __init__(self) -> None:
        import psycopg

        with connection.wrap_database_errors:
            self.session = psycopg.connect(**connection.get_connection_params(), autocommit=True)

    def try_take(self, lock: Lock, *, shared: bool = False) -> bool:
        return bool(self.ask(f"SELECT pg_try_advisory_lock{'_shared' if shared else ''}({lock.value})"))

    def release(self, lock: Lock, *, shared: bool = False) -> None:
        self.ask(f"SELECT pg_advisory_unlock{'_shared' if shared else ''}({lock.value})")

    def close(self) -> None:
        self.session.close()

    def ask(self, query: str) -> Any:
        with connection.wrap_database_errors:
            return self.session.execute(query.encode()).fetchall()[0][0]
