"""Times `goldsmith release create` for 1,150 tasks and for 11,500, read-back included, and gives its peak memory.

Run it from the project's root, on Linux, with DATABASE_URL set: python -m benchmarks.releases
"""

import sys
import time
from argparse import ArgumentParser

from benchmarks.processes import peak_megabytes
from benchmarks.scratch import scratch_site
from tests.site import Site

MOST_TIME, MOST_MEMORY = 12, 2  # for ten times the tasks
LOOK_SECONDS = 0.05


def watched(site: Site, *arguments: str) -> tuple[float, float]:
    """A command's seconds, and the peak memory of all its processes together."""
    began, process, megabytes = time.monotonic(), site.spawn(*arguments), 0.0
    while process.poll() is None:
        megabytes = max(megabytes, peak_megabytes(process.pid))
        time.sleep(LOOK_SECONDS)
    assert process.returncode == 0, site.log()
    return time.monotonic() - began, megabytes


def measure(site: Site, count: int, layouts: list[str]) -> tuple[float, float]:
    from authoring.models import State
    from benchmarks.filling import add_people, fill
    from core.projects import project_named
    from publishing.releases.selectors import built_of

    project = project_named(f"of-{count}", create=True)
    fill(project, count, add_people(project, "author", 20), add_people(project, "reviewer", 5), {State.APPROVED: 1})
    options = ["--project", project.slug, "--licence", "mit", *(f"--format={layout}" for layout in layouts)]
    seconds, megabytes = watched(site, "release", "create", "1", *options)
    built = built_of(project.releases.get().splits.get())
    assert built.tasks == count
    print(f"{count:,} tasks: {seconds:.0f} s and {megabytes:.0f} MB of memory, for {built.size / 1e6:.1f} MB of files")
    return seconds, megabytes


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=1150, help="in the smaller release")
    parser.add_argument("--format", action="append", default=[], help="another layout to write as well")
    options = parser.parse_args()
    with scratch_site() as site:
        small, large = (measure(site, count, options.format) for count in (options.tasks, 10 * options.tasks))
    time_taken, memory = large[0] / small[0], large[1] / small[1]
    print(f"{time_taken:.1f} times the time (mark: at most {MOST_TIME})")
    print(f"{memory:.2f} times the memory (mark: at most {MOST_MEMORY})")
    return 0 if time_taken <= MOST_TIME and memory <= MOST_MEMORY else 1


if __name__ == "__main__":
    sys.exit(main())
