"""Times `goldsmith backup` and `restore` on a site of 1,150 tasks and on one of 11,500, with their peak memory.

Run it from the project's root, with or without DATABASE_URL: python -m benchmarks.backups [TASKS…]
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.scratch import scratch_site
from tests.site import COMMAND, Site

SIZES = (1_150, 11_500)
# A child's peak starts from its parent's size, so a small process stands between.
MEASURE = "import os, subprocess, sys; print(*os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)[2][:3])"


def measured(site: Site, *arguments: str | Path) -> str:
    began = time.monotonic()
    command = [sys.executable, "-c", MEASURE, *COMMAND, *arguments, "--json"]
    ended = subprocess.run(command, env=site.environment, capture_output=True, text=True, check=True)
    seconds = time.monotonic() - began
    assert '"tasks"' in ended.stdout, ended.stderr
    user, system, kilobytes = map(float, ended.stdout.splitlines()[-1].split())
    return f"{seconds:.1f} s ({user + system:.1f} s of CPU), {kilobytes / 1024:.0f} MB"


def main() -> None:
    print("PostgreSQL" if os.environ.get("DATABASE_URL") else "SQLite")
    with scratch_site() as site:
        from benchmarks.filling import add_people, fill
        from core.projects import project_named

        file, held = site.home / "site.backup", 0
        for size in sorted(map(int, sys.argv[1:] or SIZES)):
            project = project_named(f"up-to-{size}", create=True)
            fill(project, size - held, add_people(project, "author", 60), add_people(project, "reviewer", 20))
            held = size
            backup = measured(site, "backup", file)
            restore = measured(site, "restore", file, "--replace")
            print(f"{size:,} tasks, {file.stat().st_size / 1e6:.0f} MB: backup {backup}; restore {restore}", flush=True)


if __name__ == "__main__":
    main()
