"""Times the grid and the recorder over HTTP, against a real `goldsmith serve` on loopback.

Run it from the project's root: python -m benchmarks.workbench
"""

import json
import re
import statistics
from collections.abc import Callable
from http.cookiejar import CookieJar
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter
from typing import Any
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from uuid import uuid4

from benchmarks.scratch import scratch_site
from goldsmith_runtime.engine.loading import bundled_world
from goldsmith_runtime.engine.world_files import bundled_folder
from tests.site import PASSWORD, Site

REPEATS = 100
LARGE_ROWS = 100_000
STEPS: list[tuple[str, dict[str, str]]] = [
    ("find_incident_by_number", {"number": "INC-000039"}),
    ("get_user", {"user_id": "USER_003"}),
    ("update_incident", {"incident_id": "INC_039", "impact": "high"}),
    ("list_incidents", {"status": "in_progress"}),
    ("create_incident", {"caller_id": "USER_019", "short_description": "The label printer jams"}),
    ("get_user_using_name", {"first_name": "Farah", "last_name": "Qureshi"}),
    ("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_010"}),
    ("find_incident_by_number", {"number": "INC-000038"}),
    ("update_incident", {"incident_id": "INC_038", "status": "in_progress"}),
    ("get_user", {"user_id": "USER_019"}),
]


class Author:
    """Asks as the task page does, and like it follows redirects and keeps the task's version."""

    def __init__(self, site: Site) -> None:
        self.url, self.cookies, self.version = site.url, CookieJar(), ""
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.cookies))
        setup = site.setup_link.removeprefix(site.url)
        self.ask(setup)
        self.ask(setup, {"name": "Amir Admin", "email": "amir@example.com", "password": PASSWORD})

    def ask(self, path: str, form: dict[str, str] | None = None) -> str:
        token = next((cookie.value or "" for cookie in self.cookies if cookie.name == "csrftoken"), "")
        headers = {"HX-Request": "true", "HX-Target": "section", "X-CSRFToken": token, "Idempotency-Key": uuid4().hex}
        body = None if form is None else urlencode(form | {"version": self.version}).encode()
        with self.opener.open(Request(self.url + path, body, headers)) as response:
            page: str = response.read().decode()
        if version := re.search(r'data-version="(\d+)"', page):
            self.version = version[1]
        return page

    def task(self, title: str) -> str:
        found = re.search(r'href="(/tasks/\d+/)"[^>]*>' + title + "<", self.ask(f"/p/samples/?q={title}"))
        assert found, f"The task {title} is not listed."
        return found[1]


def timed(work: Callable[..., object], *arguments: Any) -> float:
    began = perf_counter()
    work(*arguments)
    return (perf_counter() - began) * 1000


def write_files(folder: Path) -> None:
    rows = json.loads((bundled_folder("itsm") / "seeds/harbourline.json").read_bytes())
    copies = zip(range(1000, 1000 + LARGE_ROWS - len(rows["incident"])), cycle(rows["incident"]))
    grown = [row | {"incident_id": f"INC_{n}", "number": f"INC-{n:06}"} for n, row in copies]
    rows["incident"] += [{name: value for name, value in row.items() if value is not None} for row in grown]
    (folder / "large.json").write_text(json.dumps(rows, separators=(",", ":")))
    seeds = {"Small": "harbourline", "Large": "large"} | {
        f"Gold{n}": "harbourline" for n in range(REPEATS // len(STEPS))
    }
    tasks = [
        {"format": "goldsmith-task/1", "id": name, "title": name, "gold": [], "verifiers": []}
        | {"worlds": [{"world": "itsm", "seed": seed, "user": "USER_002"}]}
        for name, seed in seeds.items()
    ]
    (folder / "tasks.json").write_text(json.dumps(tasks))


def grid_times(author: Author, task: str, queries: list[str], repeats: int = REPEATS) -> list[float]:
    def show(query: str) -> None:
        assert "<tr data-key=" in author.ask(f"{task}data/?{query}"), query

    show(queries[0])
    return [timed(show, query) for query in islice(cycle(queries), repeats)]


def edit_times(author: Author, task: str) -> list[float]:
    """Time saving a cell together with reading the grid that follows."""

    def save(text: str) -> None:
        form = {"key": "INC_007", "column": "short_description", "value": text}
        assert text in author.ask(f"{task}data/cell/?table=incident", form)

    author.ask(f"{task}data/")
    return [timed(save, f"Wording {number}") for number in range(REPEATS)]


def step_times(author: Author) -> list[float]:
    """Time the steps of golds of ten, recorded from nothing. Each time includes the page that follows."""

    def record(task: str, tool: str, arguments: dict[str, str]) -> None:
        form = {"tool": tool} | {f"argument.{name}": value for name, value in arguments.items()}
        assert "step-broken" not in author.ask(f"{task}gold/record/", form), tool

    times = []
    for number in range(REPEATS // len(STEPS)):
        task = author.task(f"Gold{number}")
        author.ask(f"{task}gold/")
        times += [timed(record, task, *step) for step in STEPS]
    return times


def report(name: str, times: list[float]) -> None:
    high = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"| {name} | {statistics.median(times):.0f} ms | {high:.0f} ms |", flush=True)


def measure(author: Author) -> None:
    small, large = author.task("Small"), author.task("Large")
    narrowed = ["q=printer", "sort=caller_id", "where=status:is:new", "row=INC_039"]
    print("| Request | Median | 95th percentile |\n| --- | --- | --- |")
    tables = [f"table={name}" for name in bundled_world("itsm").tables]
    report("Any table", grid_times(author, small, tables))
    report("Incidents: searched, sorted, filtered, or with a row open", grid_times(author, small, narrowed))
    report("Saving a cell", edit_times(author, small))
    report("Recording a step", step_times(author))
    print(f"| 100,000 rows: the first time | {timed(author.ask, f'{large}data/'):.0f} ms | |")
    report("100,000 rows: any page", grid_times(author, large, [f"page={page}" for page in range(1, 2001, 20)]))
    report("100,000 rows: saving a cell", edit_times(author, large))
    report(
        "100,000 rows: filtered", grid_times(author, large, ["where=status:is:new", "where=caller_id:is:USER_019"], 40)
    )
    report("100,000 rows: sorted", grid_times(author, large, ["sort=caller_id", "sort=-number", "sort=status"], 40))
    report("100,000 rows: searched", grid_times(author, large, ["q=printer", "q=INC-054321", "q=noor+vpn"], 40))


def main() -> None:
    with scratch_site() as site:
        files = site.home.with_name("files")
        files.mkdir()
        write_files(files)
        site.serve()
        site.wait_until_healthy()
        author = Author(site)
        imported = site.run("import", files, "--world", "itsm", "--project", "samples")
        assert imported.returncode == 0, imported.stderr
        measure(author)


if __name__ == "__main__":
    main()
