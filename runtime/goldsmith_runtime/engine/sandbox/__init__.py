"""A small pool of child processes for work that holds users' SQL. A child can be killed; a thread cannot."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Generic, ParamSpec, TypeVar

from goldsmith_runtime.engine.sandbox.turns import Lane, Outcome, in_lane
from goldsmith_runtime.errors import UserError

SECONDS = 60.0
SECONDS_FOR_A_FILE = 300.0  # A workbook or a seed at the limits takes minutes.
UNHURRIED_SECONDS = 15.0
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MAX_CHILDREN = max(2, min(4, _CORES))
MAX_IDLE = 3 * MAX_CHILDREN  # for all three lanes, or a busy machine would keep ending children and starting others
LOWEST_PRIORITY = 19
_INHERITED = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX")

P = ParamSpec("P")
Result = TypeVar("Result")

is_inside = False  # whether this process is one of the children


class SandboxError(UserError):
    """The work took too long or too much memory, or its process died."""


def bare_environment() -> dict[str, str]:
    """Return an environment in which a child imports what this process can, but has none of its keys or passwords."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return environment | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "TZ": "UTC0"}


class _Child:
    def __init__(self, unhurried: bool, modules: tuple[str, ...] = ()) -> None:
        # A new interpreter rather than multiprocessing, which would import the parent's main module, and so Django.
        environment = bare_environment()
        command = [sys.executable, "-P", "-m", "goldsmith_runtime.engine.sandbox.child", *modules]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=unhurried
        )
        if unhurried:
            _give_way(self.process.pid)

    def ask(self, request: bytes, seconds: float, on_slow: Callable[[], None]) -> Outcome:
        assert self.process.stdin and self.process.stdout
        deadline = monotonic() + seconds
        timer = threading.Timer(seconds, self.process.kill)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            reply: Outcome
            while (reply := pickle.load(self.process.stdout))[0] == "slow":
                on_slow()
        except (EOFError, OSError, pickle.UnpicklingError):
            return "died", None
        finally:
            timer.cancel()
        # The timer may have killed it just after it answered, and then it must not be handed to the next caller.
        return reply if monotonic() < deadline else ("died", None)

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:  # closes its pipes and waits
            pass


def _give_way(pid: int) -> None:
    """Give the process only the processor time that pages leave over, if the system allows that."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))
        # Outside containers, Linux shares the cores among sessions first, whatever their processes' priorities.
        with suppress(OSError):
            Path(f"/proc/{pid}/autogroup").write_text(str(LOWEST_PRIORITY))
    elif sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, pid, LOWEST_PRIORITY)


PAGES = Lane(MAX_CHILDREN, most_for_an_owner=MAX_CHILDREN)  # quick work, which someone is waiting for
LENGTHY = Lane(MAX_CHILDREN, most_for_an_owner=MAX_CHILDREN)
UNHURRIED = Lane(MAX_CHILDREN, most_for_an_owner=2, waits=False)  # starts at a low priority, or raises Busy

_idle: dict[bool, list[_Child]] = {False: [], True: []}  # by whether they are unhurried
_lock = threading.Lock()


@dataclass(frozen=True)
class Request(Generic[P, Result]):
    """A module-level function that runs in a child when it is called. It must be safe to run twice."""

    here: Callable[P, Result]  # the function itself, which runs in the caller's process
    lane: Lane
    seconds: Callable[P, float]
    content: Callable[P, Hashable]

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> Result:
        return self.here(*arguments, **named) if is_inside else send(self, *arguments, **named)


def sandboxed(
    lane: Lane = PAGES,
    *,
    seconds: float | Callable[..., float] = SECONDS,
    content: Callable[..., Hashable] = lambda *_, **__: None,
) -> Callable[[Callable[P, Result]], Request[P, Result]]:
    """Declare that a function runs users' SQL or reads their files, so that each call of it goes to a child.

    `seconds` may be a function of the call's arguments, and `content` is one. Calls that are made at the same time
    with the same content, unless it is None, share one result, so no caller may change that result.
    """
    limit = seconds if callable(seconds) else lambda *_, **__: seconds
    return lambda function: Request(function, lane, limit, content)


def send(request: Request[P, Result], /, *arguments: P.args, **named: P.kwargs) -> Result:
    name = f"{request.here.__module__}:{request.here.__qualname__}"
    seconds, content = request.seconds(*arguments, **named), request.content(*arguments, **named)

    def work(on_slow: Callable[[], None]) -> Outcome:
        call = (name, arguments, named, request.lane.slow_seconds)
        if request.lane is UNHURRIED:
            outcome = _finish(call, min(seconds, UNHURRIED_SECONDS), on_slow, unhurried=True)
            # A machine that is never idle would never get to it, so it gets another go at the usual priority.
            if outcome[0] not in ("late", "died"):
                return outcome
        return _finish(call, seconds, on_slow)

    outcome, value = in_lane(request.lane, None if content is None else (name, content), work)
    if outcome == "returned":
        result: Result = value
        return result
    if outcome == "refused":
        raise value
    if outcome == "crashed":
        raise RuntimeError(f"{request.here.__name__} failed in the sandbox:\n{value}")
    if outcome == "memory":
        raise SandboxError("The work needed more memory than it may use, and was stopped.")
    if outcome == "late":
        raise SandboxError(f"The work took more than {seconds:g} seconds, and was stopped.")
    raise SandboxError("The process that did the work ended unexpectedly. It may have run out of memory.")


def favour_throughput() -> None:
    """Run no more children at once than there are cores. Call it before any work.

    On one core, a second child lets quick work pass slow work, but slows them both.
    """
    PAGES.places = LENGTHY.places = min(MAX_CHILDREN, _CORES)
    # A child's first validations load the worlds. If those counted as slow, each would start yet another cold child.
    LENGTHY.slow_seconds = 3


def warm_up(*modules: str) -> None:
    """Start a child that imports the modules while the caller gets on with something else."""
    with _lock:
        if not _idle[False]:
            _idle[False].append(_Child(unhurried=False, modules=modules))


@atexit.register
def shut_down() -> None:
    """End the idle children. Busy ones end by themselves when this process does."""
    with _lock:
        for children in _idle.values():
            while children:
                children.pop().end()


def _finish(call: tuple[object, ...], seconds: float, on_slow: Callable[[], None], unhurried: bool = False) -> Outcome:
    """Get an answer from a child, or the reason why there is none.

    One SQLite function on long text can run far past any deadline. The child then names that query and ends, and the
    work starts again in another, where the query fails at once like any other that is too slow.
    """
    stuck: frozenset[str] = frozenset()
    deadline = monotonic() + seconds
    while True:
        outcome, value = _attempt(pickle.dumps((*call, stuck)), deadline - monotonic(), on_slow, unhurried)
        if outcome != "stuck":
            return ("late" if outcome == "died" and monotonic() >= deadline else outcome), value
        stuck |= {value}


def _attempt(request: bytes, seconds: float, on_slow: Callable[[], None], unhurried: bool) -> Outcome:
    child, outcome = _take(unhurried), "died"
    try:
        outcome, value = child.ask(request, seconds, on_slow)
    finally:
        with _lock:
            is_kept = outcome in ("returned", "refused") and len(_idle[unhurried]) < MAX_IDLE
            if is_kept:
                _idle[unhurried].append(child)
        if not is_kept:
            child.end()
    return outcome, value


def _take(unhurried: bool) -> _Child:
    """Take the idle child that was used last, whose caches are the warmest, or start one."""
    with _lock:
        while _idle[unhurried]:
            child = _idle[unhurried].pop()
            if child.process.poll() is None:
                return child
            child.end()
    return _Child(unhurried)
