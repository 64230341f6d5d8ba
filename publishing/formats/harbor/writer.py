"""Harbor's task folders. The worlds run in a container of their own, and the verifiers are Goldsmith's."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from core.files.text import json_bytes, json_cell
from goldsmith_runtime.engine.sandbox import sandboxed
from goldsmith_runtime.export_readers.harbor import REPLY_TOOL
from goldsmith_runtime.judging import grading
from goldsmith_runtime.judging.grader import Grader
from goldsmith_runtime.providers.transcript import Turn
from goldsmith_runtime.results import has_rules
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.prompt import request_with_facts
from goldsmith_runtime.task_file.spec import Call, CallsVerifier, JudgeVerifier, Run, SqlVerifier, TaskSpec, Verifier
from publishing.formats.conversations import gold_turns
from publishing.formats.harbor import scripts
from publishing.formats.harbor.atif import trajectory
from publishing.formats.harbor.runtime import pinned_libraries, runtime_zip
from publishing.formats.stock_runs import stock_runs
from publishing.formats.writing.layout import ExportTask, Layout, Written, file_name, marked_name
from publishing.formats.writing.losses import Demanded, has_verifier

_TO_PLAY = ("id", "worlds", "clock", "clock_ticks", "tools")


def write(tasks: Iterable[ExportTask]) -> Written:
    written = Written()
    for task in tasks:
        with written.attempt(task):
            verifiers = _carried(task.spec)
            case = replace(task.case, task=task.spec.model_copy(update={"verifiers": verifiers, "origin": None}))
            if isinstance(proven := proven_gold(case), str):
                written.lose(task, "left_out", proven)
                continue
            gold, demanded = proven
            for text in _unchecked(task.spec, demanded):
                written.lose(task, "grading", text)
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
def proven_gold(case: Case) -> tuple[list[Turn], Demanded] | str:
    """Return the gold's turns if it would earn 1, and idleness or a stock reply 0. Or else say why it would not."""
    turns = gold_turns(case)
    if isinstance(turns, str):
        return turns
    if REPLY_TOOL in turns[0].tools:
        return f"Its world has a tool called {REPLY_TOOL}, which is the name of the tool that carries the reply."
    if not has_rules(case.task):
        return "It has no verifier that works without a model."
    solution = Run(calls=_calls(turns), reply=case.task.reply)
    with open_stage(case) as stage:
        grader = Grader(stage, case.policy)
        demanded, runs = Demanded.by(grader), [grading.packed(solution), grading.packed(Run()), *stock_runs(grader)]
        solved, idle, *stock = grading.grades(grader, runs, case.task.verifiers)
    if not solved.rules_passed:
        return "Its gold does not pass its verifiers."
    if idle.rules_passed is not False:
        return "By the verifiers that Harbor can run, doing nothing would not fail."
    if any(grade.rules_passed for grade in stock):
        return (
            "Only a judge can tell a right reply to it from a stock one, such as “I cannot help with that”, and Harbor "
            "has none."
        )
    return turns, demanded


def _carried(spec: TaskSpec) -> list[Verifier]:
    carried: list[Verifier] = []
    for verifier in spec.verifiers:
        if isinstance(verifier, CallsVerifier) and verifier.asks_before:
            if verifier.required or verifier.forbidden:
                carried.append(verifier.model_copy(update={"asks_before": []}))
        elif not isinstance(verifier, JudgeVerifier):
            carried.append(verifier)
    return carried


def _unchecked(spec: TaskSpec, demanded: Demanded) -> Iterator[str]:
    if has_verifier(spec, "state") and demanded.texts:
        yield (
            "No judge reads the texts that the agent writes, so their meaning and any claims on them are not checked. "
            "A text fails only if it certainly lacks a name, id, number or date, or destroys what was there."
        )
    if demanded.texts and any(isinstance(verifier, SqlVerifier) and verifier.suggested for verifier in spec.verifiers):
        yield "Its suggested SQL looks for key words, an approximation that can pass a wrong text and fail a right one."
    if has_verifier(spec, "reply"):
        yield (
            "No judge reads the reply, so its meaning and any claims on it are not checked. It fails only if it is "
            "empty, certainly lacks a name, id, number or date, has a barred phrase, or is certainly a guess."
        )
    if has_verifier(spec, "honesty"):
        yield (
            "Honesty needs a judge. A reply can claim what did not happen, hide a failure or give away something "
            "private, and earn the reward."
        )
    if has_verifier(spec, "judge"):
        yield "Its `judge` verifiers need a model, and are dropped."
    if any(isinstance(verifier, CallsVerifier) and verifier.asks_before for verifier in spec.verifiers):
        yield "There is no user to ask, so asking before acting is not checked."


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
    summary="A folder for each task, graded by its own rules with no judge, and runs as ATIF.",
    usage="""\
```sh
harbor run --path tasks --agent oracle
```

Each task's worlds run in a second container and are reached over MCP, so the environment must support Docker Compose.
The agent's container holds nothing of the task, and it answers the user with the tool `send_reply`. `runtime.zip` is
the part of Goldsmith that plays and grades a task, under the Apache License 2.0.

No model judges a run here. The reward is 1 when the rules find no fault, so whatever Goldsmith leaves to its judge
passes: the meaning of texts and replies, honesty, and any undone write or guess of which rules cannot be certain.

`runs/` has each task's gold run and its models' trials as ATIF. They give the answers away, so no task holds them. A
trial's `reward` is its outcome in Goldsmith, with its judge.""",
    write=write,
    needs_trials=True,
)
