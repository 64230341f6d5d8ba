"""Asking a model until it gives a usable answer, and keeping a record of every attempt."""

import random
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import Protocol

from goldsmith_runtime.errors import Unreadable
from goldsmith_runtime.providers.calls import call_model, shortest_answer
from goldsmith_runtime.providers.endpoint import MILLION, Endpoint
from goldsmith_runtime.providers.prompts import Busy, CutOff, ModelFault, Part, Prompt, characters_in
from goldsmith_runtime.providers.transcript import Turn

ATTEMPTS = 6
ATTEMPTS_WHEN_BUSY = 12  # Rate limits are counted by the minute, and these waits add up to nearly two.
ATTEMPTS_AT_A_READABLE_ANSWER = 3
FIRST_WAIT = 0.5  # seconds, doubled each time
MOST_DOUBLINGS = 5
LONGEST_WAIT = 600
# Fewer than real text has, so that what is set aside for a call is more than it will cost.
FEWEST_CHARACTERS_IN_A_TOKEN = 2


class Journal(Protocol):
    """Where a trial is written down. `begin_call` and `pause` raise when the trial has to stop."""

    turns: list[Turn]

    def endpoint(self, part: Part) -> Endpoint: ...

    def begin_call(self, part: Part, least: Decimal, most: Decimal) -> Decimal:
        """Save any new turns, wait until a call may be made, and return what it may cost: `least` to `most`."""

    def end_call(self, turn: Turn) -> None:
        """Add the turn and save it."""

    def pause(self, seconds: float) -> None: ...


class OverBudget(Exception):
    pass


class GaveUp(Exception):
    def __init__(self, part: Part, message: str) -> None:
        super().__init__(message)
        self.part = part


def ask(journal: Journal, part: Part, prompt: Prompt, read: Callable[[Turn], Turn] = lambda turn: turn) -> Turn:
    """Ask a model, trying again after a fault. `read` makes a turn of its answer, or raises Unreadable."""
    endpoint = journal.endpoint(part)
    failures = Counter[type[Exception]]()
    fault: ModelFault | Unreadable
    while True:
        max_tokens = _begin_call(journal, part, endpoint, prompt)
        try:
            answer = call_model(endpoint, prompt, max_tokens)
            turn = read(answer)
        except ModelFault as error:
            fault, usage = error, error.usage
        except Unreadable as error:
            fault, usage = error, answer.usage
        else:
            journal.end_call(turn)
            return turn
        failures[type(fault)] += 1
        wait = _wait_after(fault, failures[type(fault)])
        sequel = "" if wait is None else f" Trying again in {wait:.0f} s." if wait >= 1 else " Trying again."
        journal.end_call(Turn(role="note", text=f"The {part}'s call failed. {fault}{sequel}", usage=usage))
        if isinstance(fault, CutOff) and max_tokens < endpoint.max_tokens:
            raise OverBudget("What is left of the project's budget is too little for the next answer.")
        if wait is None:
            raise GaveUp(part, str(fault))
        journal.pause(wait)


def _begin_call(journal: Journal, part: Part, endpoint: Endpoint, prompt: Prompt) -> int:
    """Wait until the call may be made, and return the tokens that the budget allows its answer."""
    if (price := endpoint.price) is None:
        journal.begin_call(part, Decimal(0), Decimal(0))
        return endpoint.max_tokens
    read, shortest = _most_tokens_in(prompt), shortest_answer(endpoint)
    least, most = price.most_for(read, shortest), price.most_for(read, endpoint.max_tokens)
    allowed = journal.begin_call(part, least, most)
    return endpoint.max_tokens if allowed == most else shortest + int((allowed - least) * MILLION / price.output)


def _most_tokens_in(prompt: Prompt) -> int:
    """Overestimate a prompt's tokens, using the provider's own count up to the agent's last answer."""
    since = 0
    for turn in reversed(prompt.turns):
        since += characters_in(turn)
        if turn.role == "agent" and turn.usage and not turn.usage.estimated:
            return turn.usage.input_tokens + turn.usage.output_tokens + since // FEWEST_CHARACTERS_IN_A_TOKEN
    return prompt.characters // FEWEST_CHARACTERS_IN_A_TOKEN


def _wait_after(fault: Exception, attempt: int) -> float | None:
    """Return the seconds until the next attempt, or None to give up. Jitter keeps trials from retrying together."""
    if not isinstance(fault, ModelFault):
        return 0 if attempt < ATTEMPTS_AT_A_READABLE_ANSWER else None
    named, attempts = (fault.wait or 0, ATTEMPTS_WHEN_BUSY) if isinstance(fault, Busy) else (0, ATTEMPTS)
    if not fault.passing or attempt >= attempts or named > LONGEST_WAIT:
        return None
    return max(named, FIRST_WAIT * 2.0 ** min(attempt - 1, MOST_DOUBLINGS)) + random.uniform(0, FIRST_WAIT)
