"""Shows a command's progress in the terminal."""

import sys
from time import monotonic

from core.jobs.progress import Progress

EVERY_SECONDS = 5


def shown_progress() -> Progress:
    """Return a Progress that prints a line to standard error now and then. Short work prints none."""
    printed_at = monotonic()

    def report(done: int, total: int, note: str) -> None:
        nonlocal printed_at
        if monotonic() - printed_at >= EVERY_SECONDS:
            count = f": {done:,} of {total:,}" if total else f": {done:,}" if done else ""
            print(f"{note}{count}…", file=sys.stderr)
            printed_at = monotonic()

    return Progress(report)
