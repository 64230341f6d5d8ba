"""The Compose file's services as plain processes. Only the ports and the two servers' addresses are changed."""

import os
import re
import secrets
import subprocess
import sys
from pathlib import Path

import yaml

from tests.operations.proxy import free_port

DOCKER = Path(__file__).resolve().parents[2] / "docker"


def required_variables():
    return re.findall(r"^(\w+)=$", (DOCKER / "example.env").read_text(), re.MULTILINE)


def new_env_file():
    return {name: secrets.token_hex(32) for name in required_variables()}


def services_with(env_file):
    def value(match):
        name, if_unset, default = match.groups()
        return env_file[name] if if_unset == "?" else env_file.get(name, default)

    return yaml.safe_load(re.sub(r"\$\{(\w+):([?-])([^}]*)\}", value, (DOCKER / "compose.yaml").read_text()))[
        "services"
    ]


class Container:
    """It has folders of its own for all that it writes."""

    def __init__(self, service, folder, env_file, servers):
        self.port = free_port()
        self.service, self.folder, self.log_file = service, folder, folder / "log"
        given = (env_file if "env_file" in service else {}) | service["environment"]
        (folder / "tmp").mkdir()
        self.environment = given | {name: url for name, url in servers.items() if name in given}
        self.environment |= {"GOLDSMITH_HOME": str(folder / "home"), "TMPDIR": str(folder / "tmp")}
        self.environment |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def start(self, *more):
        with self.log_file.open("a") as log:
            command = [*self._here(self.service["command"]), *more]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=log, stderr=log)

    def run(self, *command, **variables):
        environment = self.environment | variables
        return subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True, timeout=300)

    def check_health(self, **variables):
        return self.run(*self._here(self.service["healthcheck"]["test"][1:]), **variables)

    def is_healthy(self):
        assert self.process.poll() is None, self.log_file.read_text()
        return self.check_health().returncode == 0

    def stop(self):
        self.process.terminate()
        return self.process.wait(timeout=120)

    def _here(self, command):
        return [re.sub(r"\b(8000|8010)\b", str(self.port), word) for word in command]
