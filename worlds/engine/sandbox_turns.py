"""Decides whose work gets a sandbox next, so that nobody waits for another person's slow work."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

# Work that has run for this long goes on, but gives its place to the next in line.
SLOW_SECONDS = 1.0
# A caller that has been here for this long is held up: its thread serves nobody else.
HELD_UP_SECONDS = 0.25
RUNNING_FOR_EACH_PLACE = 3  # Each running piece of work is a process, so even slow ones are limited.
_LOOK_AGAIN_SECONDS = 0.1

Outcome = tuple[str, Any]

_find_person: ContextVar[Callable[[], Hashable]] = ContextVar("find_person", default=lambda: None)


class Busy(Exception):
    """The person already has as much work running and waiting as they may. They can ask again in a moment."""


@contextmanager
def working_for(find_person: Callable[[], Hashable]) -> Iterator[None]:
    """Counts the work asked for inside as one person's. It takes a function, as the API learns late who is asking."""
    token = _find_person.set(find_person)
    try:
        yield
    finally:
        _find_person.reset(token)


@dataclass(eq=False)
class Lane:
    """A line of work. Work in one lane never waits for a place in another."""

    places: int
    most_for_a_person: int  # running and waiting together
    gives_way: bool = False  # Its work runs at a low priority, and is refused if it cannot begin at once.


@dataclass(eq=False)
class Turn:
    lane: Lane
    person: Hashable  # None for a command, a trial or the gym, which simply wait in line
    content: Hashable  # Turns with the same content share one outcome. None shares with nothing.
    asked_at: float = field(default_factory=monotonic)
    began_at: float | None = None
    outcome: Outcome | None = None
    is_called: threading.Event = field(default_factory=threading.Event)  # to begin, or to take another's outcome
    hurry: Callable[[], None] | None = None  # Makes work at a low priority start again at the usual one.

    @property
    def holds_a_place(self) -> bool:
        return self.began_at is not None and (self.person is None or monotonic() < self.began_at + SLOW_SECONDS)


_turns: list[Turn] = []  # in the order of asking
_lock = threading.Lock()


def in_turn(lane: Lane, content: Hashable, work: Callable[[Turn], Outcome]) -> Outcome:
    """Does the work when its turn comes, unless another thread does the same work meanwhile."""
    turn = Turn(lane, _find_person.get()(), content)
    _join(turn)
    try:
        while not turn.is_called.wait(_LOOK_AGAIN_SECONDS):
            _look_again(turn)
        turn.outcome = turn.outcome or work(turn)
        return turn.outcome
    finally:
        _leave(turn)


def held_up() -> int:
    """Returns how many threads have been here for more than a moment."""
    with _lock:
        return sum(monotonic() > turn.asked_at + HELD_UP_SECONDS for turn in _turns)


def _join(turn: Turn) -> None:
    with _lock:
        theirs = sum(other.lane is turn.lane and other.person == turn.person for other in _turns)
        if turn.person is not None and theirs >= turn.lane.most_for_a_person:
            raise Busy
        _turns.append(turn)
        _call_next(turn.lane)
        if turn.lane.gives_way and not (turn.began_at or _doing_the_same(turn)):
            _turns.remove(turn)
            raise Busy


def _look_again(turn: Turn) -> None:
    with _lock:
        _call_next(turn.lane)  # Some work may have become slow, and given up its place.
        is_impatient = not turn.lane.gives_way and monotonic() > turn.asked_at + HELD_UP_SECONDS
        if is_impatient and (doing := _doing_the_same(turn)) and (hurry := doing.hurry):
            hurry()


def _leave(turn: Turn) -> None:
    with _lock:
        _turns.remove(turn)
        for other in _turns if turn.content is not None and turn.outcome else ():
            if other.content == turn.content and not other.is_called.is_set():
                other.outcome = turn.outcome
                other.is_called.set()
        _call_next(turn.lane)


def _call_next(lane: Lane) -> None:
    while turn := _next_in(lane):
        turn.began_at = monotonic()
        turn.is_called.set()


def _doing_the_same(turn: Turn) -> Turn | None:
    if turn.content is None:
        return None
    return next((other for other in _turns if other.began_at and other.content == turn.content), None)


def _next_in(lane: Lane) -> Turn | None:
    """Returns the turn that may begin now. Whoever has the least work running goes first."""
    running = [turn for turn in _turns if turn.lane is lane and turn.began_at]
    if len(running) >= RUNNING_FOR_EACH_PLACE * lane.places:
        return None
    own = Counter(turn.person for turn in running)
    holders = [turn.person for turn in running if turn.holds_a_place]

    def may_begin(turn: Turn) -> bool:
        if turn.person is not None and own[turn.person] >= max(2, lane.places):
            return False
        # One person may fill every place, since anyone else who asks is then given one more.
        return len(holders) < lane.places or (not own[turn.person] and len(set(holders)) == 1)

    waiting = (turn for turn in _turns if turn.lane is lane and not turn.is_called.is_set())
    ready = (turn for turn in waiting if may_begin(turn) and not _doing_the_same(turn))
    return min(ready, key=lambda turn: own[turn.person], default=None)
