"""Harbor's task folders. The worlds run in a container of their own, and the verifiers are Goldsmith's."""

import gzip
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from core.files.text import json_bytes, json_cell
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.export_readers.harbor import REPLY_TOOL
from goldsmith_runtime.judging import grading
from goldsmith_runtime.providers.transcript import Turn
from goldsmith_runtime.runs.case import Case
from goldsmith_runtime.runs.prompt import request_with_facts
from goldsmith_runtime.task_file.spec import Call, CallsVerifier, JudgeVerifier, Run, TaskSpec, Verifier
from publishing.formats.conversations import gold_turns
from publishing.formats.harbor import scripts
from publishing.formats.harbor.atif import trajectory
from publishing.formats.harbor.runtime import pinned_libraries, runtime_zip
from publishing.formats.writing.layout import ExportTask, Layout, Written, file_name, marked_name

_TO_PLAY = ("id", "worlds", "clock", "clock_ticks", "tools")


def write(tasks: Iterable[ExportTask]) -> Written:
    written = Written()
    for task in tasks:
        with written.attempt(task):
            verifiers = _carried(task, written)
            case = replace(task.case, task=task.spec.model_copy(update={"verifiers": verifiers, "origin": None}))
            gold = proven_gold(case)
            if isinstance(gold, str):
                written.lose(task, "left_out", gold)
                continue
            if task.spec.persona:
                written.lose(
                    task, "running", "There is no simulated user, so the persona's facts come with the request."
                )
            name = _folder_name(task.spec.id)
            written.files.update(
                {f"tasks/{name}/{path}": content for path, content in _folder(task, case, gold).items()}
            )
            written.files.update({f"runs/{name}/{path}": content for path, content in _runs(task, gold).items()})
    return written


@sandboxed()
def proven_gold(case: Case) -> list[Turn] | str:
    """Return the gold's turns if the solution would earn 1 and an idle agent 0, or else a sentence on why not."""
    turns = gold_turns(case)
    if isinstance(turns, str):
        return turns
    if REPLY_TOOL in turns[0].tools:
        return f"Its world has a tool called {REPLY_TOOL}, which is the name of the tool that carries the reply."
    if not case.task.verifiers:
        return "It has no verifier that works without a model."
    solution = Run(calls=_calls(turns), reply=case.task.reply)
    solved, idle = grading.grade(case, [grading.packed(solution), grading.packed(Run())])
    if not solved.passed:
        return "Its gold does not pass its verifiers."
    return turns if idle.passed is False else "By the verifiers that Harbor can run, doing nothing would not fail."


def _carried(task: ExportTask, written: Written) -> list[Verifier]:
    carried: list[Verifier] = []
    for verifier in task.spec.verifiers:
        if isinstance(verifier, JudgeVerifier):
            written.lose(task, "grading", "Its `judge` verifiers need a model, and are dropped.")
        elif isinstance(verifier, CallsVerifier) and verifier.asks_before:
            written.lose(task, "grading", "There is no user to ask, so asking before acting is not checked.")
            if verifier.required or verifier.forbidden:
                carried.append(verifier.model_copy(update={"asks_before": []}))
        else:
            carried.append(verifier)
    return carried


def _folder(task: ExportTask, case: Case, gold: list[Turn]) -> dict[str, bytes]:
    spec, libraries = case.task, pinned_libraries()
    shared = {"runtime.zip": runtime_zip()}
    for world, start in case.starts.items():
        shared[f"{world}.world.json.gz"] = _gzipped(start.world_file)
        shared[f"{world}.seed.json.gz"] = _gzipped(start.seed_file)
    unanswered = TaskSpec(**{name: getattr(spec, name) for name in _TO_PLAY})
    solution = [call.model_dump(include={"name", "arguments"}) for call in _calls(gold)]
    if spec.reply:
        solution.append({"name": REPLY_TOOL, "arguments": {"text": spec.reply}})
    instruction = scripts.INSTRUCTION.format(
        system=gold[0].text, address=scripts.ADDRESS, reply_tool=REPLY_TOOL, request=request_with_facts(spec)
    )
    return {
        "instruction.md": instruction.encode(),
        "task.toml": _settings(task).encode(),
        "environment/Dockerfile": scripts.AGENT_IMAGE.format(libraries=libraries).encode(),
        "environment/docker-compose.yaml": scripts.COMPOSE.encode(),
        "environment/world/Dockerfile": scripts.WORLD_IMAGE.format(libraries=libraries).encode(),
        "environment/world/task.json": json_bytes(unanswered.to_json()),
        "environment/world/policy.md": b"",
        "solution/solve.sh": scripts.SOLVE.encode(),
        "solution/calls.json": json_bytes(solution),
        "tests/test.sh": scripts.TEST.encode(),
        "tests/task.json": json_bytes(spec.to_json()),
        "tests/policy.md": case.policy.encode(),
        **{f"{place}/{name}": content for place in ("environment/world", "tests") for name, content in shared.items()},
    }


def _settings(task: ExportTask) -> str:
    spec = task.spec
    about = {"task_id": spec.id, "tier": spec.tier or "", "tags": spec.tags, "review_status": task.review_status}
    # JSON's strings and lists are TOML's too, but for this one character.
    lines = "".join(f"{key} = {json_cell(value)}\n" for key, value in about.items()).replace("\x7f", "\\u007f")
    return f"[metadata]\n{lines}\n{scripts.SETTINGS}"


def _runs(task: ExportTask, gold: list[Turn]) -> dict[str, bytes]:
    runs = {"gold": (None, gold, True)} | {
        f"trial-{number}": (trial.model, trial.turns, trial.passed) for number, trial in enumerate(task.trials, 1)
    }
    return {
        f"{name}.json": json_bytes(
            trajectory(f"{task.spec.id}/{name}", model, turns, {"task_id": task.spec.id, "reward": int(passed)})
        )
        for name, (model, turns, passed) in runs.items()
    }


def _calls(turns: list[Turn]) -> list[Call]:
    return [Call(name=turn.call.name, arguments=turn.call.arguments) for turn in turns if turn.call]


def _folder_name(key: str) -> str:
    name = file_name(key).lower()
    return name if name == key else marked_name(name, key, digits=8)


@lru_cache(maxsize=64)
def _gzipped(blob: Path) -> bytes:
    """Compress a blob once, so that the tasks on one seed share one copy in memory."""
    return gzip.compress(blob.read_bytes(), mtime=0)


HARBOR = Layout(
    name="harbor",
    title="Harbor",
    summary="A folder for each task, graded by its own verifiers, with runs as ATIF.",
    usage="""\
```sh
harbor run --path tasks --agent oracle
```

Each task's worlds run in a second container and are reached over MCP, so the environment must support Docker Compose.
The agent's container holds nothing of the task, and it answers the user with the tool `send_reply`. `runtime.zip` is
the part of Goldsmith that plays and grades a task, under the Apache License 2.0.

`runs/` has each task's gold run and its models' trials as ATIF. They give the answers away, so no task holds them.""",
    write=write,
    needs_trials=True,
)
