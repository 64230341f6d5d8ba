"""Decides whose work gets a sandbox next, so that nobody waits for another person's slow work."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from math import inf
from time import monotonic
from typing import Any

# Slow work gives up its place but is still a process, so it is limited too. Half is kept for owners with none running.
RUNNING_FOR_EACH_PLACE = 4

Outcome = tuple[str, Any]

_asking: ContextVar[tuple[Callable[[], Hashable], float]] = ContextVar("asking", default=(lambda: None, inf))


class Busy(Exception):
    """The work was not put in line. It can be asked for again in a moment."""


@contextmanager
def working_for(find_owner: Callable[[], Hashable], *, most_in_line: float = inf) -> Iterator[None]:
    """Count the work asked for inside as one owner's, such as a person's. Work outside any such block shares an owner.

    It takes a function, since the API learns late who is asking.
    """
    token = _asking.set((find_owner, most_in_line))
    try:
        yield
    finally:
        _asking.reset(token)


@dataclass(eq=False)
class Lane:
    """A line of work. Work in one lane never waits for work in another."""

    places: int
    most_for_an_owner: int  # running at once
    waits: bool = True  # If not, work that cannot begin at once raises Busy.
    # Work that has used this much processor time goes on, but gives its place to the next in line. By the clock, all
    # work would be slow on a busy machine, and the processes started for the next would make it busier still.
    slow_seconds: float = 0.5


@dataclass(eq=False)
class _Turn:
    lane: Lane
    owner: Hashable
    content: Hashable
    asked_at: float = field(default_factory=monotonic)
    has_begun: bool = False
    is_slow: bool = False
    outcome: Outcome | None = None
    is_called: threading.Event = field(default_factory=threading.Event)  # to begin, or to take another's outcome

    def is_same_work(self, other: "_Turn") -> bool:
        return self.content is not None and (self.lane, self.content) == (other.lane, other.content)


_turns: list[_Turn] = []  # running or waiting, in the order of asking
_lock = threading.Lock()


def in_lane(lane: Lane, content: Hashable, work: Callable[[Callable[[], None]], Outcome]) -> Outcome:
    """Do the work when its turn comes, or take the outcome of another thread's work with the same content.

    The work is handed a function, to call if it turns out slow.
    """
    turn = _join(lane, content)
    try:
        turn.is_called.wait()
        turn.outcome = turn.outcome or work(partial(_give_up_place, turn))
        return turn.outcome
    finally:
        _leave(turn)


def count_held_up(seconds: float) -> int:
    """Count the threads that have been running or waiting here for this long."""
    with _lock:
        return sum(monotonic() > turn.asked_at + seconds for turn in _turns)


def _join(lane: Lane, content: Hashable) -> _Turn:
    find_owner, most_in_line = _asking.get()
    turn = _Turn(lane, find_owner(), content)
    with _lock:
        if sum((other.lane, other.owner) == (lane, turn.owner) for other in _turns) >= most_in_line:
            raise Busy
        _turns.append(turn)
        _call_next(lane)
        if not (lane.waits or turn.has_begun or any(map(turn.is_same_work, _running_in(lane)))):
            _turns.remove(turn)
            raise Busy
    return turn


def _give_up_place(turn: _Turn) -> None:
    with _lock:
        turn.is_slow = True
        _call_next(turn.lane)


def _leave(turn: _Turn) -> None:
    with _lock:
        _turns.remove(turn)
        for other in _turns:
            if turn.outcome and turn.is_same_work(other) and not other.is_called.is_set():
                other.outcome = turn.outcome
                other.is_called.set()
        _call_next(turn.lane)


def _call_next(lane: Lane) -> None:
    while turn := _next_in(lane):
        turn.has_begun = True
        turn.is_called.set()


def _running_in(lane: Lane) -> list[_Turn]:
    return [turn for turn in _turns if turn.lane is lane and turn.has_begun]


def _next_in(lane: Lane) -> _Turn | None:
    """Return the turn that may begin now. Whoever has the least work running goes first."""
    running, most = _running_in(lane), RUNNING_FOR_EACH_PLACE * lane.places
    if sum(not turn.is_slow for turn in running) >= lane.places or len(running) >= most:
        return None
    own = Counter(turn.owner for turn in running)
    most_for_an_owner = lane.most_for_an_owner if len(running) < most // 2 else 1
    waiting = (turn for turn in _turns if turn.lane is lane and not turn.is_called.is_set())
    ready = (t for t in waiting if own[t.owner] < most_for_an_owner and not any(map(t.is_same_work, running)))
    return min(ready, key=lambda turn: own[turn.owner], default=None)
