"""More web processes on one socket. Python runs one thread at a time, so a process uses one core at most."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait

from django.db import connection

from goldsmith_runtime.errors import UserError


@contextmanager
def web_processes(count: int, serve: Callable[[], None]) -> Iterator[None]:
    """Fork web processes that live and die with this one. Enter this before any request is served."""
    if not count:
        yield
        return
    if "fork" not in multiprocessing.get_all_start_methods():
        raise UserError("This system cannot run more than one web process on a port. Leave out --processes.")
    connection.close()  # Or they would all talk over it.
    children = [multiprocessing.get_context("fork").Process(target=_child, args=[serve]) for _ in range(count)]
    for child in children:
        child.start()
    stopping, one_died = threading.Event(), threading.Event()

    def stop_if_one_dies() -> None:
        wait([child.sentinel for child in children])
        if not stopping.is_set():
            one_died.set()
            signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=stop_if_one_dies, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        for child in children:
            child.terminate()
        for child in children:
            child.join()
    if one_died.is_set():
        raise UserError("One of the web processes stopped, so the others have stopped too.")


def _child(serve: Callable[[], None]) -> None:
    os.setsid()  # Ctrl-C is for the parent, which passes it on.
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        serve()


def _stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
