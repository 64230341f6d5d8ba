"""Has people take turns at a worker, so that one person's many or slow jobs never hold up another's.

The broker delivers in the order of sending. So its message only wakes a thread, which then chooses what to run.
"""

import threading
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from time import monotonic

from django.db.models import Min, QuerySet
from django.utils import timezone

from core.jobs.running import LONGEST_POSTPONEMENT_SECONDS, long_kinds
from core.models import Job

HEAD_START = timedelta(seconds=5)  # for a command that runs its own job

Person = int | None  # The jobs that nobody asked for take their turns as one person's.


class Turns:
    def __init__(self, queue: str, threads: int) -> None:
        self._queue = queue
        self._most_for_a_person = max(1, threads - 1)
        self._most_long = max(1, threads // 2)
        self._in_hand: dict[int, Person] = {}  # by job
        self._last_served: dict[Person, float] = {}
        self._is_stopping = False
        self._lock = threading.Lock()

    def serve(self, job_id: int, run: Callable[[int, Person], None]) -> None:
        """Answer the message about a job by running jobs until no more may begin."""
        for person in Job.objects.filter(pk=job_id, state=Job.State.QUEUED).values_list("actor", flat=True):
            if not self._open_to_choice().filter(pk=job_id).exists():
                run(job_id, person)
            elif self._running()[person] >= self._most_for_a_person:
                return  # The threads that run this person's jobs will come to it.
        tried: set[int] = set()  # One that could not be claimed is left until it is sent again.
        while not self._is_stopping and (chosen := self._choose(tried)):
            tried.add(chosen[0])
            try:
                run(*chosen)
            finally:
                with self._lock:
                    del self._in_hand[chosen[0]]

    def stop(self) -> None:
        self._is_stopping = True

    def _choose(self, tried: set[int]) -> tuple[int, Person] | None:
        """Take the oldest job of the person with the fewest running, and among equals of the one served longest ago."""
        with self._lock:
            running, long = self._running(), long_kinds()
            waiting = self._open_to_choice().exclude(pk__in=self._in_hand)
            if Job.objects.filter(pk__in=self._in_hand, kind__in=long).count() >= self._most_long:
                waiting = waiting.exclude(kind__in=long)
            choices = [
                (running[person], self._last_served.get(person, 0.0), job, person)
                for person, job in waiting.values_list("actor").annotate(Min("pk"))
                if running[person] < self._most_for_a_person and job not in tried
            ]
            if not choices:
                return None
            _, _, job, person = min(choices)
            self._in_hand[job], self._last_served[person] = person, monotonic()
            return job, person

    def _running(self) -> Counter[Person]:
        return Counter(self._in_hand.copy().values())

    def _open_to_choice(self) -> QuerySet[Job]:
        """Select the queued jobs, except those that only their own message may start, as after an outage."""
        now = timezone.now()
        return (
            Job.objects.filter(queue=self._queue, state=Job.State.QUEUED)
            .exclude(started_at__gt=now - timedelta(seconds=LONGEST_POSTPONEMENT_SECONDS))
            .exclude(actor=None, created_at__gt=now - HEAD_START)
        )
