"""Asking a model until it gives a usable answer, and keeping a record of every attempt."""

import random
from collections.abc import Callable
from decimal import Decimal
from itertools import count
from typing import Protocol

from verification.trials.calls import call_model
from verification.trials.endpoint import Endpoint
from verification.trials.prompts import ModelFault, Part, Prompt
from verification.trials.transcript import Turn

ATTEMPTS = 6
ATTEMPTS_WHEN_TOLD_TO_WAIT = 12
ATTEMPTS_AT_A_READABLE_ANSWER = 3
FIRST_WAIT = 0.5  # seconds, doubled each time
LONGEST_WAIT = 600
# Fewer than real text has, so that what is set aside for a call is more than it will cost.
FEWEST_CHARACTERS_IN_A_TOKEN = 2


class Journal(Protocol):
    """Where a trial is written down. `begin_call` and `pause` raise when the trial has to stop."""

    turns: list[Turn]

    def endpoint(self, part: Part) -> Endpoint: ...

    def begin_call(self, part: Part, most: Decimal) -> None:
        """Saves any new turns, and waits until a call that costs up to `most` may be made."""

    def end_call(self, turn: Turn) -> None:
        """Adds the turn and saves it."""

    def pause(self, seconds: float) -> None: ...


class Unreadable(Exception):
    """An answer is not of the form that was asked for."""


class GaveUp(Exception):
    def __init__(self, part: Part, message: str) -> None:
        super().__init__(message)
        self.part = part


def ask(journal: Journal, part: Part, prompt: Prompt, read: Callable[[Turn], Turn] = lambda turn: turn) -> Turn:
    """`read` makes the turn to save from the model's answer, or raises Unreadable."""
    endpoint = journal.endpoint(part)
    longest = prompt.characters // FEWEST_CHARACTERS_IN_A_TOKEN
    most = endpoint.price.of(longest, endpoint.max_tokens) if endpoint.price else Decimal(0)
    for attempt in count(1):
        journal.begin_call(part, most)
        try:
            answer = call_model(endpoint, prompt)
            turn = read(answer)
        except ModelFault as fault:
            message, usage, wait = str(fault), fault.usage, _wait_after(fault, attempt)
        except Unreadable as fault:
            message, usage, wait = str(fault), answer.usage, 0 if attempt < ATTEMPTS_AT_A_READABLE_ANSWER else None
        else:
            journal.end_call(turn)
            break
        sequel = "" if wait is None else f" Trying again in {wait:.0f} s." if wait >= 1 else " Trying again."
        journal.end_call(Turn(role="note", text=f"The {part}'s call failed. {message}{sequel}", usage=usage))
        if wait is None:
            raise GaveUp(part, message)
        journal.pause(wait)
    return turn


def _wait_after(fault: ModelFault, attempt: int) -> float | None:
    """Seconds until the next attempt, or None for no more. Jitter keeps trials from all coming back at once."""
    jitter = random.uniform(0, FIRST_WAIT)
    if not fault.passing:
        return None
    if fault.wait:
        return fault.wait + jitter if attempt < ATTEMPTS_WHEN_TOLD_TO_WAIT and fault.wait <= LONGEST_WAIT else None
    return FIRST_WAIT * 2.0 ** (attempt - 1) + jitter if attempt < ATTEMPTS else None
