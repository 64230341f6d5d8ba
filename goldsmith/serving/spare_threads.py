"""Adds a web thread for each one that slow work holds up, so that other requests always find one."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connections
from waitress.task import ThreadedTaskDispatcher

from goldsmith_runtime.engine.sandbox import turns

MAX_SPARE = 24  # Each has a connection, and PostgreSQL allows 100 unless told otherwise.
HELD_UP_SECONDS = 0.25
LOOK_EVERY_SECONDS = 0.1
KEPT_SECONDS = 60  # after it was last needed, since each new thread has to connect to the database


@contextmanager
def spare_threads(dispatcher: ThreadedTaskDispatcher, usual: int) -> Iterator[None]:
    """Start the threads of a dispatcher that has none yet, and keep their number in step with the need."""
    ended, handle = threading.Event(), dispatcher.handler_thread

    def handle_then_disconnect(thread_no: int) -> None:
        handle(thread_no)
        connections.close_all()  # Or every thread that ends would leave a connection open.

    def keep_up() -> None:
        spare, needs = 0, deque[int](maxlen=round(KEPT_SECONDS / LOOK_EVERY_SECONDS))
        while not ended.wait(LOOK_EVERY_SECONDS):
            needs.append(min(turns.count_held_up(HELD_UP_SECONDS), MAX_SPARE))
            if max(needs) != spare:
                spare = max(needs)
                dispatcher.set_thread_count(usual + spare)

    dispatcher.handler_thread = handle_then_disconnect  # type: ignore[method-assign]
    dispatcher.set_thread_count(usual)
    threading.Thread(target=keep_up, name="spare-threads", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
