"""The sandbox's child process: reads requests from standard input and answers on standard output."""

import gc
import importlib
import os
import pickle
import pkgutil
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from math import inf
from queue import SimpleQueue
from typing import BinaryIO

import apsw

from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.sql import guard
from goldsmith_runtime.errors import UserError

MAX_MEMORY_BYTES = 3 * 1024**3
MAX_SQLITE_BYTES = 1024**3
GRACE_SECONDS = 0.5
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000  # at the usual 700, collecting takes a tenth of a validation


class _Work:
    slow_at = inf  # the processor time at which the parent is told that the work in hand is slow
    replying = threading.RLock()  # Keeps a late "slow" from following the answer, as if about the next work.


def main() -> None:
    # Ctrl-C and a service manager signal every process. The parent finishes its work, and its end is ours too.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not land in a reply
    _cap_memory()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    sandbox.is_inside = True
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    threading.Thread(target=_watch, args=[replies], daemon=True).start()
    for module in sys.argv[1:]:
        importlib.import_module(module)
    while True:
        _send(replies, _answer(requests.get()))


def _cap_memory() -> None:
    apsw.hard_heap_limit(MAX_SQLITE_BYTES)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS refuses, as does a system whose limit is lower already
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))


def _answer(request: bytes) -> bytes:
    reply: tuple[str, object]
    try:
        name, arguments, named, slow_seconds, guard.stuck = pickle.loads(request)
        function = pkgutil.resolve_name(name)
        _Work.slow_at = time.process_time() + slow_seconds  # after the imports that a new child needs
        return pickle.dumps(("returned", function(*arguments, **named)))
    except UserError as error:
        reply = ("refused", error)
    except (MemoryError, apsw.NoMemError, apsw.FullError):
        reply = ("memory", None)
    except Exception:  # raised again in the parent
        reply = ("crashed", traceback.format_exc())
    return pickle.dumps(reply)


def _send(replies: BinaryIO, reply: bytes) -> None:
    try:
        with _Work.replying:
            _Work.slow_at = inf
            replies.write(reply)
            replies.flush()
    except OSError:  # the parent has gone
        os._exit(0)


def _listen(requests: SimpleQueue[bytes]) -> None:
    """Queue the parent's requests, and exit when the pipe closes, which it does however the parent ends."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _watch(replies: BinaryIO) -> None:
    while True:
        time.sleep(GRACE_SECONDS / 2)
        with _Work.replying:
            if time.process_time() > _Work.slow_at:
                _send(replies, pickle.dumps(("slow", None)))
        if (running := guard.running) and time.process_time() > running[1] + GRACE_SECONDS:
            _send(replies, pickle.dumps(("stuck", running[0])))
            os._exit(0)


if __name__ == "__main__":
    main()
