"""Reports the progress of long work, at most a few times a second."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

from core.jobs.running import report_progress
from core.models import Job


@dataclass
class Progress:
    report: Callable[[int, int, str], None] = lambda done, total, note: None
    every_seconds: float = 0.3
    done: int = 0
    total: int = 0  # 0 while it is unknown
    note: str = ""
    _reported_at: float = field(default_factory=monotonic)

    def begin(self, note: str, *, total: int | None = None) -> None:
        """Start a stage of the work. With a `total`, the count starts again."""
        self.note = note
        if total is not None:
            self.done, self.total = 0, total
        self._report()

    def step(self, count: int = 1) -> None:
        self.done += count
        if monotonic() - self._reported_at > self.every_seconds:
            self._report()

    def _report(self) -> None:
        self.report(self.done, self.total, self.note)
        self._reported_at = monotonic()


def progress_of(job: Job) -> Progress:
    return Progress(partial(report_progress, job))
