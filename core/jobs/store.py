"""The one thread through which a process records its jobs and its trials' turns, whatever happens to the database.

A hundred trials then share one connection, hold none while they wait, and never fight each other for SQLite's lock.
"""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, ParamSpec, TypeVar

from django.db import connection, transaction

from core.outages import Outage, outage_of

logger = logging.getLogger(__name__)

COMMAND_WAITS_SECONDS = 60
RETRY_SECONDS = 1.0
IDLE_SECONDS = 2.0  # after which the connection is closed. Opening one costs PostgreSQL more than a whole job does.

P = ParamSpec("P")
Result = TypeVar("Result")

waits_for_ever = False  # A worker waits out any outage. A command gives up, since a person is waiting for it.

_requests: SimpleQueue[tuple[Callable[[], Any], float, Future[Any]]] = SimpleQueue()
_started = threading.Lock()


def stored(work: Callable[P, Result], *arguments: P.args, **keywords: P.kwargs) -> Result:
    """Do the work in a transaction, and repeat it during an outage, or a paid turn or a result would be lost.

    An outage can swallow the answer to a commit, so the work must be safe to repeat.
    """
    if connection.in_atomic_block:  # No other thread could see the caller's transaction.
        return work(*arguments, **keywords)
    if _started.acquire(blocking=False):
        threading.Thread(target=_serve, name="job-store", daemon=True).start()
    future: Future[Result] = Future()
    _requests.put((partial(work, *arguments, **keywords), time.monotonic(), future))
    return future.result()


def _serve() -> None:
    while True:
        try:
            work, asked_at, future = _requests.get(timeout=IDLE_SECONDS)
        except Empty:
            connection.close()
            work, asked_at, future = _requests.get()
        try:
            future.set_result(_transact(work, asked_at))
        except Exception as error:  # Raised again in the thread that asked.
            future.set_exception(error)


def _transact(work: Callable[[], Result], asked_at: float) -> Result:
    reported = None
    while True:
        try:
            with transaction.atomic():
                return work()
        except Exception as error:
            if (outage := outage_of(error)) is None:
                raise
            connection.close()
            patience = 0 if outage is Outage.DISK_FULL else COMMAND_WAITS_SECONDS
            if not waits_for_ever and time.monotonic() >= asked_at + patience:
                raise
            if outage is not reported:
                logger.warning("%s. Waiting to try again: %s", outage.value, error)
                reported = outage
            time.sleep(RETRY_SECONDS)
