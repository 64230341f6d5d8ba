"""Goldsmith as a user runs it: real processes, in a home and a database of their own."""

import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psycopg

PASSWORD = "a fine old crucible"
COMMAND = [sys.executable, "-m", "goldsmith"]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Waited too long."
        time.sleep(0.05)
    return result


@contextmanager
def throwaway_database(like=None):
    """Give the variables for a new database, empty or a copy of the one at the URL `like`. SQLite needs none."""
    url = os.environ.get("DATABASE_URL")
    if not url:
        yield {}
        return
    name = f"goldsmith_site_{secrets.token_hex(6)}"

    def execute(statement):
        with psycopg.connect(url, autocommit=True) as server:
            server.execute(statement)

    execute(f"CREATE DATABASE {name}" + (f" TEMPLATE {urlsplit(like).path[1:]}" if like else ""))
    try:
        yield {"DATABASE_URL": re.sub(r"(://[^/?]*)[^?]*", rf"\1/{name}", url, count=1)}
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")


class Site:
    def __init__(self, folder, variables):
        self.home = folder / "home"
        self.log_file = folder / "serve.log"
        self.environment = {**os.environ, **variables, "GOLDSMITH_HOME": str(self.home)}
        self.processes = []

    def run(self, *arguments, **variables):
        """Runs a `goldsmith` command to its end."""
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=self.environment | variables, capture_output=True, text=True, timeout=300)

    def spawn(self, *arguments):
        with self.log_file.open("a") as log:
            process = subprocess.Popen([*COMMAND, *arguments], env=self.environment, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def serve(self, *arguments, port=0):
        self.log_file.write_text("")
        self.server = self.spawn("serve", "--port", str(port), *arguments)
        wait_for(lambda: "Ctrl-C" in self.log() or self.server.poll() is not None)
        assert self.server.poll() is None, self.log()
        self.url = re.search(r"running at (\S+)/", self.log())[1]
        self.port = urlsplit(self.url).port

    @property
    def setup_link(self):
        return wait_for(lambda: re.search(r"\S+/setup\?token=\S+", self.log()))[0]

    def status_of(self, path):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request("GET", path)
            return connection.getresponse().status
        finally:
            connection.close()

    def wait_until_healthy(self):
        wait_for(lambda: self.status_of("/healthz") == 200)

    def log(self):
        return self.log_file.read_text()

    def terminate(self):
        for process in self.processes:
            process.terminate()

    def stop(self):
        self.terminate()
        self.wait()

    def wait(self):
        for process in self.processes:
            process.wait(timeout=60)
