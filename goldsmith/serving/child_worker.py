"""A worker that lives and dies with the process that starts it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

import goldsmith
from goldsmith_runtime.errors import UserError


@contextmanager
def child_worker(*arguments: str) -> Iterator[None]:
    """Start a worker. It stops when its standard input closes, so it goes with this process however that ends."""
    worker = subprocess.Popen(
        [sys.executable, "-m", "goldsmith", "worker", "--attached", *arguments],
        stdin=subprocess.PIPE,
        cwd=Path(goldsmith.__file__).parents[1],  # With -m, a `core` folder in the user's directory would hide ours.
        env={**os.environ, "GOLDSMITH_HOME": str(settings.HOME)},
        start_new_session=True,
    )
    stopping = threading.Event()

    def stop_if_it_dies() -> None:
        worker.wait()
        if not stopping.is_set():
            signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=stop_if_it_dies, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        status = worker.returncode
        worker.communicate()
    if status is not None:
        raise UserError(f"The worker stopped with status {status}, so what started it has stopped too.")
