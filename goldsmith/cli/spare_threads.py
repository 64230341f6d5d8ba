"""Adds a web thread for each one that slow work holds up, so that other requests always find one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from worlds.engine import sandbox_turns

MAX_SPARE = 64
HELD_UP_SECONDS = 0.25
LOOK_EVERY_SECONDS = 0.1


@contextmanager
def spare_threads(set_count: Callable[[int], None], usual: int) -> Iterator[None]:
    ended = threading.Event()

    def keep_up() -> None:
        spare = 0
        while not ended.wait(LOOK_EVERY_SECONDS):
            needed = min(sandbox_turns.count_held_up(HELD_UP_SECONDS), MAX_SPARE)
            if needed != spare:
                spare = needed
                set_count(usual + spare)

    threading.Thread(target=keep_up, name="spare-threads", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
