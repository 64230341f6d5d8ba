"""Serves or grades one task from a folder, with no Goldsmith installed. Harbor tasks carry it in `runtime.zip`.

The folder holds `task.json`, `policy.md` and each world's packed definition and seed. The server's copy of the task
has no gold and no verifiers. It only keeps the agent's calls, which the grader plays again on a world of its own.
"""

import gzip
import json
import sys
import tempfile
import threading
from dataclasses import dataclass, replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.judging import grading
from goldsmith_runtime.mcp import MAX_MESSAGE_BYTES, Described, Said, respond
from goldsmith_runtime.runs.case import Case, open_stage
from goldsmith_runtime.runs.prompt import offered_tools
from goldsmith_runtime.task_file.spec import Call, Run, TaskSpec

REPLY_TOOL = "send_reply"


@dataclass(frozen=True)
class _ReplyTool:
    name = REPLY_TOOL
    description = "Sends your answer to the user, who sees nothing else that you write. A later one replaces it."
    input_schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


class _Tools:
    def __init__(self, case: Case) -> None:
        self._case, self._lock = case, threading.Lock()
        self.run = Run()

    def offered(self) -> list[Described]:
        return [*offered_tools(self._case), _ReplyTool()]

    def call(self, name: str, arguments: dict[str, Any]) -> Said:
        with self._lock:
            if name != REPLY_TOOL:
                return self._call_world(Call(name=name, arguments=arguments))
            if not isinstance(text := arguments.get("text"), str):
                return Said(False, "Give the reply as `text`.")
            self.run.reply = text
            return Said(True, "Sent.")

    def _call_world(self, call: Call) -> Said:
        """A world belongs to one thread, so each request opens its own and brings it up to date."""
        with open_stage(self._case) as stage:
            for earlier in self.run.calls:
                if (entry := stage.toolbox.find(earlier.name)) and entry.offered:
                    stage.act(entry, earlier.arguments)
            self.run.calls.append(call)
            entry = stage.toolbox.find(call.name)
            if entry is None or not entry.offered:
                return Said(False, f"There is no tool named {call.name}.")
            return Said.of(stage.call(entry, call.arguments))


def serve(case: Case, host: str, port: str) -> None:
    tools = _Tools(case)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            body = self.rfile.read(min(int(length) if length.isdecimal() else 0, MAX_MESSAGE_BYTES + 1))
            self._answer(*respond(body, tools, self.headers))

        def do_GET(self) -> None:
            if self.path == "/run":
                self._answer(HTTPStatus.OK, tools.run.model_dump())
            else:  # MCP's way of saying that there is no stream.
                self._answer(HTTPStatus.METHOD_NOT_ALLOWED, None)

        def _answer(self, status: HTTPStatus, value: object) -> None:
            body = b"" if value is None else json.dumps(value).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer((host, int(port)), Handler) as server:
        print(f"http://{host}:{server.server_port}", flush=True)
        server.serve_forever()


def grade(case: Case, address: str, logs: str) -> None:
    """If the server cannot be reached there is no reward, so that Harbor reports an error rather than a fail."""
    with build_opener(ProxyHandler({})).open(f"{address}/run", timeout=60) as answer:
        run = Run.model_validate_json(answer.read())
    [result] = grading.grade(case, [grading.packed(run)])
    for verdict in result.verdicts:
        print(f"{verdict.status}: {verdict.name} {verdict.message}")
    if result.passed is None:
        sys.exit("The run could not be judged.")
    Path(logs).mkdir(parents=True, exist_ok=True)
    Path(logs, "reward.txt").write_text(f"{int(result.passed)}\n")


def _read_case(folder: Path, scratch: Path) -> Case:
    task = TaskSpec.model_validate_json((folder / "task.json").read_bytes())
    for packed in folder.glob("*.json.gz"):
        (scratch / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    starts = {}
    for use in task.worlds:
        files = scratch / f"{use.world}.world.json", scratch / f"{use.world}.seed.json"
        start = Start(*files, use.user, task.clock, task.clock_ticks, changes=use.changes)
        starts[use.world] = start if use.tenants is None else replace(start, tenants=tuple(use.tenants))
    return Case(task, starts, (folder / "policy.md").read_bytes().decode())


def main() -> None:
    """`serve FOLDER HOST PORT`, or `grade FOLDER ADDRESS LOGS`."""
    command, folder, *rest = sys.argv[1:]
    sandbox.is_inside = True  # The task's container is its sandbox.
    with tempfile.TemporaryDirectory() as scratch:
        {"serve": serve, "grade": grade}[command](_read_case(Path(folder), Path(scratch)), *rest)
