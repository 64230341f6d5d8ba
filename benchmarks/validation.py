"""Times the validation of 1,150 submitted tasks by one worker on one core, and by two workers on a core each.

Run it from the project's root, on Linux with two cores or more, and with DATABASE_URL and REDIS_URL set:
python -m benchmarks.validation [TASKS]
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from benchmarks.scratch import scratch_site
from tests.site import Site

if TYPE_CHECKING:
    from authoring.models import Task

MOST_SECONDS = 180
PATIENCE_SECONDS = 1800
ROUNDS = 3  # Few, since in each the workers start cold and end unevenly, which one long run does only once.


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """Keep each process that starts in the block on one core, with its threads and its sandboxes."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def seconds_in_workers(site: Site, tasks: list["Task"], cores: list[int]) -> float:
    """Time the jobs from the start of the first to the end of the last. All are queued before the workers start."""
    from django.db.models import Max, Min

    from authoring.models import Submission
    from core.models import Job
    from programme.review.services import submit

    submitted = [submit(actor=task.author, task=task, version=task.version).pk for task in tasks]
    submissions = Submission.objects.filter(pk__in=submitted)
    waiting, deadline = Job.objects.filter(finished_at=None), time.monotonic() + PATIENCE_SECONDS
    for core in cores:
        with on_core(core):
            site.spawn("worker", "--queue", "validation")
    while waiting.exists():
        assert time.monotonic() < deadline and site.processes[-1].poll() is None, site.log()
        time.sleep(1)
    site.stop()
    assert submissions.filter(accepted=True).count() == len(tasks), "Every task should have passed."
    span = submissions.aggregate(began=Min("job__started_at"), ended=Max("job__finished_at"))
    seconds: float = (span["ended"] - span["began"]).total_seconds()
    return seconds


def seconds_by_turns(site: Site, for_one: list["Task"], for_two: list["Task"]) -> tuple[float, float]:
    """Time one worker and two. They take turns, so that a slow minute of the machine's falls on both alike."""
    cores = sorted(os.sched_getaffinity(0))
    one = two = 0.0
    for number in range(ROUNDS):
        part = slice(number * len(for_one) // ROUNDS, (number + 1) * len(for_one) // ROUNDS)
        alone = seconds_in_workers(site, for_one[part], cores[:1])
        together = seconds_in_workers(site, for_two[part], cores[:2])
        print(f"  Round {number + 1} of {ROUNDS}: {alone:.1f} s with one worker, {together:.1f} s with two")
        one, two = one + alone, two + together
    return one, two


def seconds_in_command(site: Site, tasks: list["Task"]) -> float:
    began = time.monotonic()
    ended = site.run("validate", "--json", *(task.key for task in tasks))
    seconds = time.monotonic() - began
    reports = [json.loads(line) for line in ended.stdout.splitlines()]
    assert ended.returncode == 0 and len(reports) == len(tasks), ended.stderr
    runs = sum(kind["runs"] for report in reports for kind in report["assay"])
    print(f"{len(tasks):,} tasks, with {runs:,} derived runs")
    return seconds


def measure(site: Site, count: int) -> bool:
    from authoring.models import State
    from benchmarks.filling import add_people, fill
    from core.projects import project_named

    project = project_named(None)
    fill(project, 2 * count, add_people(project, "author", 20), [], {State.DRAFT: 1})
    # The two workers have tasks of their own, so that no report can come from a cache.
    tasks = list(project.tasks.select_related("author", "project").order_by("pk"))
    command = seconds_in_command(site, tasks[:count])
    print(f"goldsmith validate: {command:.0f} s (mark: under {MOST_SECONDS} s)")
    one, two = seconds_by_turns(site, tasks[:count], tasks[count:])
    print(f"One worker on one core: {one:.0f} s (mark: under {MOST_SECONDS} s)")
    print(f"Two workers on a core each: {two:.0f} s, {one / two:.2f} times as fast")
    return max(command, one, two) < MOST_SECONDS


if __name__ == "__main__":
    with scratch_site() as scratch:
        sys.exit(0 if measure(scratch, int(sys.argv[1]) if sys.argv[1:] else 1150) else 1)
