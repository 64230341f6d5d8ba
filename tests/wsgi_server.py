"""Waitress, in a thread of the test's own process."""

import threading
from contextlib import contextmanager

from waitress import wasyncore
from waitress.server import create_server


@contextmanager
def running(application, **options):
    sockets, stopped = {}, threading.Event()
    server = create_server(application, sockets, host="127.0.0.1", port=0, **options)

    def serve():
        while not stopped.is_set():
            wasyncore.loop(timeout=0.05, map=sockets, count=1)

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield server
    finally:
        # Waitress's threads wake each other through a pipe, so nothing is closed until all of them have ended.
        server.task_dispatcher.shutdown()
        stopped.set()
        thread.join()
        wasyncore.close_all(sockets)
