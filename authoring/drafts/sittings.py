"""Typing is saved every few words, and the saves of one sitting share an entry in the history."""

from datetime import timedelta
from itertools import takewhile
from operator import eq

from authoring.models import Snapshot, Task
from core.access import Actor

TYPING_PAUSE = timedelta(minutes=5)
LONGEST_CORRECTION = 12  # characters


def joins_last_entry(entry: Snapshot, actor: Actor, summary: str, before: Task, after: Task) -> bool:
    """Say whether a save continues the last entry. One that deletes much does not, so Undo can bring that back."""
    return (
        (entry.author_id, entry.summary) == (actor and actor.pk, summary)
        and after.updated_at - entry.saved_at < TYPING_PAUSE
        and _deleted(before.content, after.content) <= LONGEST_CORRECTION
    )


def _deleted(old: str, new: str) -> int:
    start = _shared_start(old, new)
    return len(old) - start - _shared_start(old[start:][::-1], new[start:][::-1])


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
