"""The run's own PostgreSQL, Redis and Goldsmith processes. It signals no process but these, its children."""

import os
import shutil
import signal
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import psycopg
import redis

from tests.site import wait_for

START_SECONDS = 180


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def postgres_programs() -> Path | None:
    """Find the folder of PostgreSQL's programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


def missing_programs() -> list[str]:
    found = {"PostgreSQL's initdb": postgres_programs(), "redis-server": shutil.which("redis-server")}
    return [name for name, path in found.items() if not path]


class Process:
    """A program that can be ended and started again. Every life of it writes to the one log."""

    def __init__(self, name: str, command: list[str], folder: Path, **options: Any) -> None:
        self.name, self.command, self.options = name, command, options
        self.log = folder / f"{name}.log"
        self._lives: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    @property
    def pid(self) -> int:
        return self._lives[-1][0].pid

    @property
    def is_running(self) -> bool:
        return self._lives[-1][0].poll() is None

    def start(self) -> None:
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        child = subprocess.Popen(self.command, start_new_session=True, **output, **self.options)
        copier = threading.Thread(target=self._copy_output, args=[child], daemon=True)
        copier.start()
        self._lives.append((child, copier))

    def end(self, how: signal.Signals) -> None:
        child = self._lives[-1][0]
        child.send_signal(how)
        child.wait(START_SECONDS)

    def orphans(self) -> list[int]:
        """The lives that have ended and left a process behind. Their children inherit the pipe, and keep it open."""
        return [child.pid for child, copier in self._lives if child.poll() is not None and copier.is_alive()]

    def clear_away(self) -> None:
        for child, copier in self._lives:
            if copier.is_alive():
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.wait()

    def _copy_output(self, child: subprocess.Popen[bytes]) -> None:
        assert child.stdout
        with child.stdout, self.log.open("ab", buffering=0) as log:
            for line in child.stdout:
                log.write(line)


class Postgres(Process):
    """A PostgreSQL server with fsync and its other default promises of durability."""

    def __init__(self, folder: Path) -> None:
        programs, data, port = postgres_programs(), folder / "postgres", free_port()
        data.mkdir()
        owner: dict[str, Any] = {"cwd": data}
        if os.geteuid() == 0:  # It refuses to run as root.
            folder.chmod(0o711)
            shutil.chown(data, "postgres")
            owner["user"] = "postgres"
        setup = ["--username", "postgres", "--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([f"{programs}/initdb", "--pgdata", data, *setup], check=True, stdout=subprocess.DEVNULL, **owner)
        command = [f"{programs}/postgres", "-D", str(data), "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        super().__init__("postgres", command, folder, **owner)
        self.url = f"postgresql://postgres@127.0.0.1:{port}/postgres"

    def start(self) -> None:
        super().start()
        wait_for(self._answers, START_SECONDS)

    def clear_away(self) -> None:
        self.end(signal.SIGQUIT)  # SIGKILL would leave its shared memory behind.

    def _answers(self) -> bool:
        assert self.is_running, self.log.read_text()
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class Redis(Process):
    """A Redis server that saves nothing, so it always starts empty."""

    def __init__(self, folder: Path) -> None:
        port = free_port()
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
        super().__init__("redis", command, folder)
        self.url = f"redis://127.0.0.1:{port}/0"

    def start(self) -> None:
        super().start()
        wait_for(self._answers, START_SECONDS)

    def _answers(self) -> bool:
        assert self.is_running, self.log.read_text()
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False
