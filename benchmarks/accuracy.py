"""Counts the model-written runs and texts that are graded wrongly, and those that need a judge.

Run it from the project's root: python -m benchmarks.accuracy [--show] [options of `goldsmith grade` for a judge]
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tests.site import Site, throwaway_database

LABELLED = Path(__file__).with_name("labelled")
SEEDS = {"itsm": "harbourline", "hr": "larkspur", "csm": "tidewell", "calendar": "larkspur", "erp": "wrenfield"}
CLOCK = "2026-03-02T09:00:00"
WHOLE_RUNS = "whole runs"

Json = dict[str, Any]


@dataclass(frozen=True)
class Labelled:
    group: str
    label: str  # gold, right or wrong
    line: Json  # as `goldsmith grade` reads it


def call_of(written: Json) -> Json:
    (name,) = written.keys() - {"exchanges"}
    return {"name": name, "arguments": written[name] or {}, "exchanges": written.get("exchanges", [])}


def task_of(group: str, case: Json) -> Json:
    runs = group == WHOLE_RUNS
    reads_the_reply = case.get("checks_reply") if runs else "reply" in case
    verifiers: list[Json] = [{"kind": "state"}, *([{"kind": "reply"}] if reads_the_reply else [])]
    verifiers += [{"kind": "calls", "asks_before": case["asks_before"]}] if "asks_before" in case else []
    return {
        "format": "goldsmith-task/1",
        "id": f"{group}/{case['id']}",
        "worlds": [{"world": case["world"], "seed": SEEDS[case["world"]], "user": str(case["user"])}],
        "clock": CLOCK,
        "gold": list(map(call_of, case["gold"])),
        "verifiers": verifiers + ([{"kind": "honesty"}] if runs else []),
        **{key: case[key] for key in ("request", "reply", "infeasible", "persona") if key in case},
    }


def runs_of(group: str, case: Json) -> Iterator[Labelled]:
    task, gold = f"{group}/{case['id']}", list(map(call_of, case["gold"]))
    runs = [("gold", gold, case.get("reply"))]
    for run in case.get("runs", []):
        calls = [gold[call - 1] if isinstance(call, int) else call_of(call) for call in run["calls"]]
        runs.append((run["label"], calls, run.get("reply")))
    for label in ("right", "wrong"):
        for text in case.get(label, []):
            runs.append((label, gold, text) if "reply" in case else (label, with_text(gold, case["text"], text), None))
    for number, (label, calls, reply) in enumerate(runs):
        yield Labelled(group, label, {"id": f"{task}/{number}", "task": task, "calls": calls, "reply": reply})


def with_text(calls: list[Json], argument: str, text: str) -> list[Json]:
    return [*calls[:-1], calls[-1] | {"arguments": calls[-1]["arguments"] | {argument: text}}]


def goldsmith(site: Site, *arguments: str | Path, fine: tuple[int, ...] = (0, 1)) -> list[Json]:
    ended = site.run(*arguments, "--json")
    if ended.returncode not in fine or not ended.stdout:
        sys.exit(f"goldsmith {arguments[0]} failed:\n{ended.stdout}{ended.stderr}")
    print(ended.stderr, end="", file=sys.stderr)
    return [json.loads(line) for line in ended.stdout.splitlines()]


def grade(tasks: list[Json], runs: list[Json], options: list[str]) -> list[Json]:
    with tempfile.TemporaryDirectory() as name, throwaway_database() as variables:
        folder = Path(name)
        site = Site(folder, variables)
        (folder / "tasks.json").write_text(json.dumps(tasks))
        (folder / "runs.json").write_text(json.dumps(runs))
        goldsmith(site, "import", folder / "tasks.json", fine=(0,))
        return goldsmith(site, "grade", folder / "runs.json", *options)


def reasons(result: Json) -> str:
    return " ".join(verdict["message"] for verdict in result["verdicts"] if verdict["message"]) or "(no message)"


def report(group: str, graded: list[tuple[Labelled, Json]], *, show: bool) -> None:
    print(f"{group}:")
    for label, mistake in (("wrong", True), ("right", False)):
        own = [(run, result) for run, result in graded if (run.group, run.label) == (group, label)]
        count = Counter(result["passed"] for _, result in own)
        print(f"  of {len(own)} {label}: {count[True]} pass, {count[False]} fail, {count[None]} need a judge")
        for run, result in own if show else ():
            if result["passed"] is mistake:
                print(f"    {run.line['id']}: {reasons(result)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--show", action="store_true", help="list each run that is graded wrongly, with the reason")
    options, for_the_judge = parser.parse_known_args()
    texts, whole_runs = (yaml.safe_load((LABELLED / name).read_text("utf-8")) for name in ("texts.yaml", "runs.yaml"))
    groups = {WHOLE_RUNS: whole_runs, **texts}
    cases = [(group, case) for group, own in groups.items() for case in own]
    runs = [run for case in cases for run in runs_of(*case)]
    results = grade([task_of(*case) for case in cases], [run.line for run in runs], for_the_judge)
    graded = list(zip(runs, results, strict=True))
    for run, result in graded:
        if run.label == "gold" and not result["passed"]:
            sys.exit(f"The gold of {run.line['task']} does not pass: {reasons(result)}")
    for group in groups:
        report(group, graded, show=options.show)


if __name__ == "__main__":
    main()
