"""Taking turns with a restore, which has the site to itself.

A process that outlived a restore would go on with ids, caches, jobs and a secret key from the site that was replaced.
So a restore waits for other commands to end, and web processes and workers stop, start again and wait for it.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import NoReturn

from django.conf import settings
from django.db import Error

from goldsmith.home import secret_key
from goldsmith.locks import AdvisoryLocks, Lock, Locks, open_locks
from goldsmith.serving.listening import hand_over
from goldsmith_runtime.errors import UserError

LOOK_EVERY = 0.5  # Seconds, as are the rest.
WAIT_FOR_COMMANDS = 10
TIME_TO_STOP = 25
WAIT_FOR_SERVERS = 60


@contextmanager
def site_to_itself() -> Iterator[None]:
    with closing(open_locks()) as locks:
        if not locks.take(Lock.COMMANDS, seconds=WAIT_FOR_COMMANDS):
            raise UserError("Another goldsmith command is using the site. Let it end, then try again.")
        if not locks.take(Lock.SERVERS, seconds=WAIT_FOR_SERVERS):
            raise UserError(f"A web process or worker did not stop within {WAIT_FOR_SERVERS} s. Stop it and try again.")
        _read_secret_key_again()
        yield


@contextmanager
def as_command() -> Iterator[None]:
    with closing(open_locks()) as locks:
        _wait_for_restore(locks)
        yield


@contextmanager
def as_server(*, attached: bool) -> Iterator[None]:
    """Run a server that restarts for a restore. An attached one stops with the process that started it instead."""
    watcher = Watcher(attached)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Until the command sets its own.
    try:
        watcher.start()
        yield
    finally:
        watcher.ending.set()
        if watcher.restarting:
            _start_again()
        watcher.join()
        watcher.locks.close()


class Watcher(threading.Thread):
    def __init__(self, attached: bool) -> None:
        super().__init__(daemon=True)
        self.attached = attached
        self.restarting = False
        self.ending = threading.Event()
        self.locks = open_locks()
        if attached:  # It must not wait for a restore that is waiting for its parent to stop it.
            self.locks.take(Lock.SERVERS, shared=True)
            _read_secret_key_again()
        else:
            _wait_for_restore(self.locks)
            self.locks.take(Lock.SERVERS, shared=True)
            self.locks.release(Lock.COMMANDS, shared=True)
            _collect_former_children()
        self.tables: int | None = None
        self.connected = True
        self.looking = threading.Lock()
        if os.name == "posix":  # A process forked in the middle of a look could find SQLite's own locks held for ever.
            done = self.looking.release
            os.register_at_fork(before=self.looking.acquire, after_in_parent=done, after_in_child=done)

    def run(self) -> None:
        while not self.ending.is_set():
            try:
                with self.looking:
                    is_restoring = self._is_restoring()
                if is_restoring and not (self.attached or self.ending.is_set()):
                    self._restart()
            except Error:
                self.connected = False
            self.ending.wait(LOOK_EVERY)

    def _is_restoring(self) -> bool:
        if not self.connected:
            self.locks.close()
            self.locks = open_locks()
            if not self.locks.try_take(Lock.SERVERS, shared=True):
                return True
            self.connected = True
            if self.tables not in (None, self._tables_now()):  # A whole restore went by while it was cut off.
                return True
        self.tables = self.tables or self._tables_now()
        # More than one try, since a restore that fails to take a file lock still holds it for an instant.
        if not self.locks.take(Lock.COMMANDS, shared=True, seconds=LOOK_EVERY / 2):
            return True
        self.locks.release(Lock.COMMANDS, shared=True)
        return False

    def _tables_now(self) -> int | None:
        """Return a number that changes when PostgreSQL's tables are made anew. SQLite's locks are never lost."""
        query = "SELECT to_regclass('django_migrations')::oid"
        return self.locks.ask(query) if isinstance(self.locks, AdvisoryLocks) else None

    def _restart(self) -> NoReturn:
        self.restarting = True
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(TIME_TO_STOP)
        _start_again()


def _wait_for_restore(locks: Locks) -> None:
    if not locks.take(Lock.COMMANDS, shared=True, seconds=LOOK_EVERY):
        print("Waiting for a restore to end.", file=sys.stderr, flush=True)
        locks.take(Lock.COMMANDS, shared=True)
    _read_secret_key_again()


def _read_secret_key_again() -> None:
    """Read the home's secret key, which a restore may have replaced since the settings were read."""
    if not os.environ.get("GOLDSMITH_SECRET_KEY"):
        settings.SECRET_KEY = secret_key(settings.HOME)


def _start_again() -> NoReturn:
    """Start the command again in this process, so that a terminal or a supervisor notices nothing."""
    hand_over()
    os.environ["GOLDSMITH_RESTARTED"] = "1"
    sys.stdout.flush()
    os.execv(sys.executable, sys.orig_argv)


def _collect_former_children() -> None:
    if os.environ.pop("GOLDSMITH_RESTARTED", None) and os.name == "posix":
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
