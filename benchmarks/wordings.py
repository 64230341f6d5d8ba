"""Counts the right texts that fail and the near misses that pass, when free text is judged with no model.

Run it from the project's root: python -m benchmarks.wordings [--show]
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tests.site import Site, throwaway_database

WORDINGS = Path(__file__).with_suffix(".yaml")
SEEDS = {"itsm": "harbourline", "hr": "larkspur", "csm": "tidewell", "calendar": "larkspur", "erp": "wrenfield"}
CLOCK = "2026-03-02T09:00:00"

Json = dict[str, Any]


@dataclass(frozen=True)
class Text:
    id: str
    group: str
    label: str
    words: str
    case: Json


def gold_calls(case: Json) -> list[Json]:
    return [{"name": name, "arguments": arguments} for call in case["gold"] for name, arguments in call.items()]


def task_of(case: Json) -> Json:
    return {
        "format": "goldsmith-task/1",
        "worlds": [{"world": case["world"], "seed": SEEDS[case["world"]], "user": case["user"]}],
        "clock": CLOCK,
        "gold": gold_calls(case),
        "verifiers": [{"kind": kind} for kind in (["state", "reply"] if "reply" in case else ["state"])],
        **{key: case[key] for key in ("id", "request", "reply", "infeasible") if key in case},
    }


def texts_of(group: str, case: Json) -> Iterator[Text]:
    own = case["reply"] if "reply" in case else gold_calls(case)[-1]["arguments"][case["text"]]
    for label, wordings in {"gold": [own], "right": case["right"], "wrong": case["wrong"]}.items():
        for number, words in enumerate(wordings, 1):
            yield Text(f"{case['id']}/{label}-{number}", group, label, words, case)


def run_of(text: Text) -> Json:
    """Return the gold's run with this text in place of the gold's."""
    calls = gold_calls(text.case)
    run = {"id": text.id, "task": text.case["id"], "calls": calls}
    if "reply" in text.case:
        return run | {"reply": text.words}
    calls[-1]["arguments"] = calls[-1]["arguments"] | {text.case["text"]: text.words}
    return run


def goldsmith(site: Site, *arguments: str | Path, fine: tuple[int, ...] = (0, 1)) -> list[Json]:
    ended = site.run(*arguments, "--json")
    if ended.returncode not in fine or not ended.stdout:
        sys.exit(f"goldsmith {arguments[0]} failed:\n{ended.stdout}{ended.stderr}")
    return [json.loads(line) for line in ended.stdout.splitlines()]


def grade(tasks: list[Json], runs: list[Json]) -> dict[str, Json]:
    with tempfile.TemporaryDirectory() as name, throwaway_database() as variables:
        folder = Path(name)
        site = Site(folder, variables)
        (folder / "tasks.json").write_text(json.dumps(tasks))
        (folder / "runs.json").write_text(json.dumps(runs))
        goldsmith(site, "import", folder / "tasks.json", fine=(0,))
        return {result["id"]: result for result in goldsmith(site, "grade", folder / "runs.json")}


def reasons(result: Json) -> str:
    return " ".join(verdict["message"] for verdict in result["verdicts"] if verdict["message"]) or "(no message)"


def report(group: str, texts: list[Text], results: dict[str, Json], *, show: bool) -> None:
    right, wrong = ([text for text in texts if text.label == label] for label in ("right", "wrong"))
    failed = [text for text in right if not results[text.id]["passed"]]
    passed = [text for text in wrong if results[text.id]["passed"]]
    print(f"{group}: {len(failed)} of {len(right)} right texts fail, {len(passed)} of {len(wrong)} near misses pass")
    if show:
        for text in failed + passed:
            print(f"  {text.id}: {text.words!r}\n    {reasons(results[text.id])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="list each misjudged text, with the verdict's message")
    show = parser.parse_args().show
    groups = yaml.safe_load(WORDINGS.read_text(encoding="utf-8"))
    texts = [text for group, cases in groups.items() for case in cases for text in texts_of(group, case)]
    results = grade([task_of(case) for cases in groups.values() for case in cases], [run_of(text) for text in texts])
    for text in texts:
        result = results[text.id]
        # A gold that does not replay leaves its runs with no verdict.
        if result["passed"] is None:
            sys.exit(f"{text.id} could not be judged: {reasons(result)}")
        if text.label == "gold" and not result["passed"]:
            sys.exit(f"The gold's own text fails in {text.case['id']}: {reasons(result)}")
    for group in groups:
        report(group, [text for text in texts if text.group == group], results, show=show)


if __name__ == "__main__":
    main()
