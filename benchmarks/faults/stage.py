"""A site whose processes share nothing but PostgreSQL and Redis, with a scripted model and a Hub to talk to."""

import os
import random
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import django

from benchmarks.faults.servers import Postgres, Process, Redis, free_port
from goldsmith_runtime.task_file.spec import TaskSpec
from tests import hub_server
from tests.model_server import ModelServer, plays
from tests.site import COMMAND

WORKERS = {"validation-1": "validation", "validation-2": "validation", "trials": "trials"}
SECONDS_A_TURN = 0.4
SECONDS_AT_THE_HUB = 0.15  # at most, on each side of each request
GOLD = [
    {"name": "find_incident_by_number", "arguments": {"number": "INC-000026"}},
    {"name": "get_user_using_name", "arguments": {"first_name": "Noor", "last_name": "Haddad"}},
    {"name": "update_incident", "arguments": {"incident_id": "INC_026", "assigned_to": "USER_003"}},
]

Child = TypeVar("Child", bound=Process)


def task_file(key: str, **changes: Any) -> dict[str, Any]:
    return {
        "format": "goldsmith-task/1",
        "id": key,
        "title": f"Hand over {key}",
        "worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_002"}],
        "request": "Please hand incident INC-000026 to Noor Haddad.",
        "tools": [step["name"] for step in GOLD],
        "gold": GOLD,
        "verifiers": [{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}],
        **changes,
    }


@dataclass
class Stage:
    url: str
    postgres: Postgres
    redis: Redis
    web: Process
    workers: list[Process]
    model: ModelServer
    hub: hub_server.Hub

    @property
    def goldsmiths(self) -> list[Process]:
        return [self.web, *self.workers]


class SlowHub(hub_server.Handler):
    """A Hub that pauses, so that a fault can come before a request takes effect, and between effect and answer."""

    def route(self, request: str) -> Any:
        time.sleep(random.uniform(0, SECONDS_AT_THE_HUB))
        answer = super().route(request)
        time.sleep(random.uniform(0, SECONDS_AT_THE_HUB))
        return answer


@contextmanager
def staged(folder: Path) -> Iterator[Stage]:
    """Start the site, and set Django up in this process too, to watch the site's database and to check it."""
    with ExitStack() as stack:

        def started(process: Child) -> Child:
            stack.callback(process.clear_away)
            process.start()
            return process

        def goldsmith(name: str, *arguments: str) -> Process:
            (scratch := folder / f"{name}-tmp").mkdir()
            environment = {**os.environ, "GOLDSMITH_HOME": str(folder / name), "TMPDIR": str(scratch)}
            return started(Process(name, [*COMMAND, *arguments], folder, env=environment))

        postgres, redis = started(Postgres(folder)), started(Redis(folder))
        gold = plays(TaskSpec.model_validate(task_file("any")))
        model = stack.enter_context(ModelServer(lambda request: replace(gold(request), delay=SECONDS_A_TURN)))
        hub = hub_server.Hub()
        hub.RequestHandlerClass = SlowHub
        stack.enter_context(hub)

        for name in [name for name in os.environ if name.startswith(("GOLDSMITH_", "HF_"))]:
            del os.environ[name]
        os.environ.update(
            hub.variables,
            HF_TOKEN=hub_server.WRITER,
            HF_HUB_DISABLE_PROGRESS_BARS="1",
            DATABASE_URL=postgres.url,
            REDIS_URL=redis.url,
            GOLDSMITH_SECRET_KEY=secrets.token_urlsafe(48),
            GOLDSMITH_HOME=str(folder / "watcher"),
            DJANGO_SETTINGS_MODULE="goldsmith.settings",
        )
        django.setup()
        from goldsmith.database import migrate_if_needed

        migrate_if_needed()
        port = free_port()
        web = goldsmith("web", "serve", "--no-worker", "--port", str(port))
        workers = [goldsmith(name, "worker", "--queue", queue) for name, queue in WORKERS.items()]
        yield Stage(f"http://127.0.0.1:{port}", postgres, redis, web, workers, model, hub)
