"""A small pool of child processes for work that holds users' SQL. A child can be killed; a thread cannot."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from core.errors import UserError

SECONDS = 60.0
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MAX_CHILDREN = max(2, min(4, _CORES))
LOWEST_PRIORITY = 19
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX")

Result = TypeVar("Result")

is_inside = False  # whether this process is one of the children


class SandboxError(UserError):
    """The work took too long or too much memory, or its process died."""


def bare_environment() -> dict[str, str]:
    """For a child that imports what this process can, and inherits none of its keys and passwords."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return environment | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "TZ": "UTC0"}


class _Child:
    def __init__(self, unhurried: bool, modules: tuple[str, ...] = ()) -> None:
        # A new interpreter rather than multiprocessing, which would import the parent's main module, and so Django.
        environment = bare_environment()
        command = [sys.executable, "-P", "-m", "worlds.engine.sandbox_child", *modules]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=unhurried
        )
        if unhurried:
            _give_way(self.process.pid)

    def ask(self, request: bytes, seconds: float) -> tuple[str, Any]:
        assert self.process.stdin and self.process.stdout
        timer = threading.Timer(seconds, self.process.kill)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            reply: tuple[str, Any] = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return "died", None
        finally:
            timer.cancel()
        return reply

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes its pipes and waits
            pass


def _give_way(pid: int) -> None:
    """The process then gets only what the pages leave over. A system that refuses leaves it as it was."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))
        # Outside containers, Linux shares the cores among sessions first, whatever their processes' priorities.
        with suppress(OSError):
            Path(f"/proc/{pid}/autogroup").write_text(str(LOWEST_PRIORITY))
    elif sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, pid, LOWEST_PRIORITY)


class _Pool:
    def __init__(self, unhurried: bool) -> None:
        self.unhurried = unhurried
        self.idle: list[_Child] = []
        self.places = threading.BoundedSemaphore(MAX_CHILDREN)


_prompt, _unhurried = _Pool(unhurried=False), _Pool(unhurried=True)
_lock = threading.Lock()


def run(function: Callable[..., Result], *arguments: Any, seconds: float = SECONDS, unhurried: bool = False) -> Result:
    """Calls a module-level function in a child. It must be safe to call again.

    One SQLite function on long text can run far past any deadline. The child then names that query and ends, and the
    work starts again in another, where the query fails at once like any other that is too slow.

    `unhurried` work has children of its own, at a low priority, so that it never holds up a page.
    """
    pool = _unhurried if unhurried else _prompt
    stuck: frozenset[str] = frozenset()
    with pool.places:
        deadline = monotonic() + seconds
        while True:
            outcome, value = _attempt(pool, pickle.dumps((function, arguments, stuck)), deadline - monotonic())
            if outcome != "stuck":
                break
            stuck |= {value}
    if outcome == "returned":
        result: Result = value
        return result
    if outcome == "refused":
        raise value
    if outcome == "crashed":
        raise RuntimeError(f"{function.__name__} failed in the sandbox:\n{value}")
    if outcome == "memory":
        raise SandboxError("The work needed more memory than it may use, and was stopped.")
    if monotonic() >= deadline:
        raise SandboxError(f"The work took more than {seconds:g} seconds, and was stopped.")
    raise SandboxError("The process that did the work ended unexpectedly. It may have run out of memory.")


def favour_throughput() -> None:
    """Call it before any work. On one core, a second child lets quick work pass slow work, but slows them both."""
    _prompt.places = threading.BoundedSemaphore(min(MAX_CHILDREN, _CORES))


def warm_up(*modules: str) -> None:
    """Starts a child that imports the modules while the caller gets on with something else."""
    with _lock:
        if not _prompt.idle:
            _prompt.idle.append(_Child(_prompt.unhurried, modules))


@atexit.register
def shut_down() -> None:
    """Ends the idle children. Busy ones end by themselves when this process does."""
    with _lock:
        for pool in (_prompt, _unhurried):
            while pool.idle:
                pool.idle.pop().end()


def _attempt(pool: _Pool, request: bytes, seconds: float) -> tuple[str, Any]:
    child, outcome = _take(pool), "died"
    try:
        outcome, value = child.ask(request, seconds)
    finally:
        if outcome in ("returned", "refused"):
            with _lock:
                pool.idle.append(child)
        else:
            child.end()
    return outcome, value


def _take(pool: _Pool) -> _Child:
    """The child that was used last, whose caches are the warmest."""
    with _lock:
        while pool.idle:
            child = pool.idle.pop()
            if child.process.poll() is None:
                return child
            child.end()
    return _Child(pool.unhurried)
