"""Times each refusal of an oversized input, and its peak memory: python -m benchmarks.refusals [WORDS IN ITS NAME].

Each input goes to a new process of the real command. A command's time includes starting it, and a server's is that
of the request. The memory is that of the largest process, sandbox included. For Linux.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.oversized import INPUTS, Oversized, request, roles
from tests.site import COMMAND, Site, throwaway_database, wait_for

# A process inherits the peak of the one that starts it, so a small one goes between. Its cap protects the machine.
METER = """
import pathlib, resource, signal, subprocess, sys
resource.setrlimit(resource.RLIMIT_DATA, (4 * 2**30, 4 * 2**30))
child = subprocess.Popen(sys.argv[2:])
signal.signal(signal.SIGTERM, lambda *_: child.terminate())
status = child.wait()
pathlib.Path(sys.argv[1]).write_text(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
sys.exit(status)
"""
SET_UP = """
from core.accounts.tokens import make_token
from core.models import User
from core.projects import project_named
project_named(None)
print(make_token(actor=User.objects.create(name="Admin", email="admin@example.com", is_admin=True), name="Refusals"))
"""
COMMANDS = {"import": ["import", "--world", "itsm"], "read-rows": ["read-rows", "itsm", "role"], "grade": ["grade"]}
JSON = {"Content-Type": "application/json"}


@dataclass(frozen=True)
class Refusal:
    is_refused: bool
    message: str
    seconds: float
    megabytes: float


class Bench:
    def __init__(self, site: Site) -> None:
        self.site, self.folder = site, site.home.parent
        self.peak, self.log = self.folder / "peak", self.folder / "log"
        site.run("worlds").check_returncode()
        self.token = self.python(SET_UP)

    def python(self, script: str) -> str:
        """Run a script with the site's database, and return the last line that it prints."""
        command = [sys.executable, "-m", "django", "shell", "--settings", "goldsmith.settings", "-c", script]
        return subprocess.check_output(command, env=self.site.environment, text=True).splitlines()[-1]

    def send(self, given: Oversized) -> Refusal:
        data = given.make()
        if given.way in COMMANDS:
            (file := self.folder / given.file).write_bytes(data)
            began = perf_counter()
            is_refused = self._start(*COMMANDS[given.way], str(file)).wait() == 2
            message, seconds = self.log.read_text(), perf_counter() - began
            file.unlink()
        else:
            is_gym = given.way in ("gym seed", "gym query", "MCP")
            with self._serving(*(["gym"] if is_gym else ["serve", "--no-worker"])) as port:
                if given.way == "gym query":
                    seed = request(database_id="a", sql_content=roles("i", 1).decode())
                    _post(port, "/itsm/api/seed-database", seed, JSON)
                asked = self._request(given, data)
                began = perf_counter()
                status, message = _post(port, *asked)
                is_refused, seconds = 400 <= status < 500, perf_counter() - began
        return Refusal(is_refused, message, seconds, int(self.peak.read_text()) * 1024 / 1e6)

    def _request(self, given: Oversized, data: bytes) -> tuple[str, bytes, dict[str, str]]:
        bearer = {"Authorization": f"Bearer {self.token}"}
        match given.way:
            case "new task":
                return "/api/v1/projects/default/tasks/", data, JSON | bearer
            case "new world":
                return "/api/v1/projects/default/own-worlds/?title=New", *_upload(given.file, data, bearer)
            case "visitor":
                return "/sign-in", *_upload(given.file, data, {"Cookie": f"csrftoken={'a' * 32}"})
        route = {"gym seed": "api/seed-database", "gym query": "api/sql-runner", "MCP": "mcp"}[given.way]
        return f"/itsm/{route}", data, JSON | {"x-database-id": "a"}

    def _start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-c", METER, str(self.peak), *COMMAND, *arguments]
        with self.log.open("w") as log:
            return subprocess.Popen(command, env=self.site.environment, stdout=log, stderr=log)

    @contextmanager
    def _serving(self, *arguments: str) -> Iterator[int]:
        with self._start(*arguments, "--port", "0") as server:
            try:
                wait_for(lambda: "Ctrl-C" in self.log.read_text() or server.poll() is not None)
                address = re.search(r"running at http://[^:]+:(\d+)", self.log.read_text())
                assert address, self.log.read_text()
                yield int(address[1])
            finally:
                server.terminate()


def _upload(name: str, data: bytes, headers: dict[str, str]) -> tuple[bytes, dict[str, str]]:
    opening = f'--edge\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n'.encode()
    return opening + data + b"\r\n--edge--\r\n", headers | {"Content-Type": "multipart/form-data; boundary=edge"}


def _post(port: int, path: str, body: bytes, headers: dict[str, str]) -> tuple[int, str]:
    with closing(HTTPConnection("127.0.0.1", port, timeout=400)) as connection:
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@contextmanager
def bench() -> Iterator[Bench]:
    with TemporaryDirectory() as folder, throwaway_database() as variables:
        yield Bench(Site(Path(folder), variables))


def main(words: str) -> int:
    faults = 0
    print("| Input | Sent to | Seconds | Peak MB |\n| --- | --- | --- | --- |")
    with bench() as own:
        for given in INPUTS:
            if words in given.name:
                got = own.send(given)
                print(f"| {given.name} | {given.way} | {got.seconds:.1f} | {got.megabytes:,.0f} |", flush=True)
                if not (got.is_refused and given.refusal in got.message):
                    faults += 1
                    print(f"Not refused with “{given.refusal}”: {got.message[-500:]}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(" ".join(sys.argv[1:])))
