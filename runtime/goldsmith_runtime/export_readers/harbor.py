"""Serves or grades the folder of a Harbor task, which carries this package in `runtime.zip`.

The folder holds `task.json`, `policy.md` and each world's packed definition and seed. The server's copy of the task
has no gold and no verifiers. It only keeps the agent's calls, which the grader plays again on a world of its own.
"""

import gzip
import json
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from goldsmith_runtime.episode import Episode
from goldsmith_runtime.mcp import MAX_MESSAGE_BYTES, respond
from goldsmith_runtime.providers.prompts import Described, OfferedTool
from goldsmith_runtime.runs.case import Case, case_from
from goldsmith_runtime.runs.prompt import offered_tools
from goldsmith_runtime.runs.said import Said
from goldsmith_runtime.task_file.spec import Run, TaskSpec

REPLY_TOOL = "send_reply"
_REPLY = OfferedTool(
    REPLY_TOOL,
    "Sends your answer to the user, who sees nothing else that you write. A later one replaces it.",
    {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
)


class _Tools:
    def __init__(self, case: Case) -> None:
        self.episode, self._lock = Episode(case, longest_answer=None), threading.Lock()

    def offered(self) -> list[Described]:
        return [*offered_tools(self.episode.case), _REPLY]

    def call(self, name: str, arguments: dict[str, object]) -> Said:
        with self._lock:
            if name != REPLY_TOOL:
                return self.episode.call(name, arguments)
            if not isinstance(text := arguments.get("text"), str):
                return Said(False, "Give the reply as `text`.")
            self.episode.run.reply = text
            return Said(True, "Sent.")


def serve(case: Case, host: str, port: str) -> None:
    tools = _Tools(case)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            body = self.rfile.read(min(int(length) if length.isdecimal() else 0, MAX_MESSAGE_BYTES + 1))
            self._answer(*respond(body, tools, self.headers))

        def do_GET(self) -> None:
            if self.path == "/run":
                self._answer(HTTPStatus.OK, tools.episode.run.model_dump())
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
    """Grade the server's run. If it cannot be reached, write no reward, so that Harbor reports an error."""
    with build_opener(ProxyHandler({})).open(f"{address}/run", timeout=60) as answer:
        run = Run.model_validate_json(answer.read())
    result = Episode(case, run).grade()
    for verdict in result.verdicts:
        print(f"{verdict.status}: {verdict.name} {verdict.message}")
    if result.rules_passed is None:
        sys.exit("The run could not be judged.")
    Path(logs).mkdir(parents=True, exist_ok=True)
    Path(logs, "reward.txt").write_text(f"{int(result.rules_passed)}\n")


def read_case(folder: Path, scratch: Path) -> Case:
    def unpacked(name: str) -> Path:
        (scratch / name).write_bytes(gzip.decompress((folder / f"{name}.gz").read_bytes()))
        return scratch / name

    task = TaskSpec.model_validate_json((folder / "task.json").read_bytes())
    policy = (folder / "policy.md").read_bytes().decode()
    return case_from(
        task, lambda use: (unpacked(f"{use.world}.world.json"), unpacked(f"{use.world}.seed.json")), policy
    )
