"""Imports and exports many tasks beside a live site. Gives the longest that others waited, and the peak memory.

Run it from the project's root, on Linux: python -m benchmarks.transfer --tasks 1150 11500
With DATABASE_URL set, it runs on PostgreSQL.
"""

import json
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import requests

from benchmarks.processes import peak_megabytes
from benchmarks.scratch import scratch_site
from tests.site import Site

SAMPLE = Path("authoring/samples/itsm/1-escalate.json")
TASKS_IN_A_FILE = 10_000
PAUSE_SECONDS = 0.1
MOST_WAIT_SECONDS = 5


class Bench:
    def __init__(self, site: Site) -> None:
        from core.accounts.tokens import make_token
        from core.models import User

        admin = User.objects.create(name="Admin", email="admin@example.com", is_admin=True)
        self.site, self.headers = site, {"Authorization": f"Bearer {make_token(actor=admin, name='Benchmark')}"}
        site.run("import", SAMPLE, "--project", "others")
        site.serve()
        site.wait_until_healthy()
        self.task = self.call("GET", "projects/others/tasks/").json()["results"][0]["id"]
        self.version = 1

    def call(self, method: str, path: str, **sent: Any) -> requests.Response:
        response = requests.request(
            method, f"{self.site.url}/api/v1/{path}", headers=self.headers, timeout=3600, **sent
        )
        response.raise_for_status()
        return response

    def measure(self, name: str, work: Callable[[], object]) -> bool:
        """Saves, reads and asks for the site's health by turns, until the work ends."""
        began, waits, unhealthy = time.monotonic(), Counter[str](), 0
        with ThreadPoolExecutor(2) as threads:
            working = threads.submit(work)
            watching = threads.submit(self._peak, working.done)
            while not working.done():
                for kind, ask in (("save", self._save), ("read", lambda: self.call("GET", f"tasks/{self.task}/"))):
                    asked = time.monotonic()
                    ask()
                    waits[kind] = max(waits[kind], round(1000 * (time.monotonic() - asked)))
                unhealthy += self.site.status_of("/healthz") != 200
                time.sleep(PAUSE_SECONDS)
            working.result()
            megabytes = watching.result()
        print(
            f"{name:32} {time.monotonic() - began:4.0f} s, {megabytes:4.0f} MB. Longest save {waits['save']:,} ms, "
            f"read {waits['read']:,} ms. Unhealthy {unhealthy} times.",
            flush=True,
        )
        return not unhealthy and max(waits.values()) <= 1000 * MOST_WAIT_SECONDS

    def command(self, *arguments: object) -> None:
        assert self.site.spawn(*map(str, arguments)).wait() == 0, self.site.log()[-2000:]

    def upload(self, project: str, folder: Path) -> None:
        with ExitStack() as opened:
            files = [("files", opened.enter_context(path.open("rb"))) for path in folder.iterdir()]
            self.call("POST", f"projects/{project}/imports/", files=files)

    def _save(self) -> None:
        edit = {"version": self.version, "spec": {"title": f"Title {self.version}"}}
        self.call("PATCH", f"tasks/{self.task}/", json=edit)
        self.version += 1

    def _peak(self, has_ended: Callable[[], bool]) -> float:
        """Watch the memory of the last process started, with its descendants: a command, or else the whole site."""
        megabytes = 0.0
        while not has_ended():
            time.sleep(PAUSE_SECONDS)
            megabytes = max(megabytes, peak_megabytes(self.site.processes[-1].pid))
        return megabytes


def write_tasks(folder: Path, count: int, title: str) -> Path:
    sample = json.loads(SAMPLE.read_bytes())
    folder.mkdir(exist_ok=True)
    for start in range(0, count, TASKS_IN_A_FILE):
        numbers = range(start, min(count, start + TASKS_IN_A_FILE))
        tasks = [
            sample | {"id": f"t{n}", "title": f"{title} {n}", "request": f"{sample['request']} {n}"} for n in numbers
        ]
        (folder / f"tasks-{start}.json").write_text(json.dumps(tasks))
    return folder


def run_size(bench: Bench, count: int, layout: str, *, by_api: bool) -> bool:
    from core.projects import project_named

    project, scratch, met = project_named(f"of-{count}", create=True).slug, bench.site.home.parent, []
    for name, title in (("import", "First"), ("import, all changed", "Second")):
        folder = write_tasks(scratch / project, count, title)
        work = (
            partial(bench.upload, project, folder)
            if by_api
            else partial(bench.command, "import", folder, "--project", project)
        )
        met.append(bench.measure(f"{count:,} tasks: {name}", work))
    if by_api:
        work = partial(bench.call, "POST", f"projects/{project}/exports/", json={"layout": layout, "drafts": True})
    else:
        work = partial(bench.command, "export", scratch / "out", "--project", project, "--format", layout, "--drafts")
    return all([*met, bench.measure(f"{count:,} tasks: export", work)])


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[1150, 11_500])
    parser.add_argument("--format", default="goldsmith")
    parser.add_argument("--api", action="store_true", help="through the API, in place of the commands")
    options = parser.parse_args()
    with scratch_site() as site:
        bench = Bench(site)
        if options.api:
            print(f"The idle site: {peak_megabytes(site.server.pid):.0f} MB.")
        met = [run_size(bench, count, options.format, by_api=options.api) for count in options.tasks]
    print(f"Mark: always healthy, and no wait over {MOST_WAIT_SECONDS} s.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
