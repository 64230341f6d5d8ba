"""People who keep working through the API whatever happens, and note what the site told them was done."""

import json
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from typing import Any

import httpx2

from authoring.drafts import services as drafts
from benchmarks.faults.stage import Stage, task_file
from core.accounts.tokens import make_token
from core.models import Membership, Project, User
from goldsmith_runtime.task_file.spec import TaskSpec
from verification.difficulty_filter.filtering import set_rule
from verification.trials.services import set_budget

PROJECT = "projects/faults"
TASKS_AN_IMPORT = 15
TRIALS_A_BATCH = 3
ANSWER_SECONDS = 120


class NoAnswer(Exception):
    """The request may or may not have taken effect."""


@dataclass
class Record:
    """What was acknowledged, and how the site answered."""

    edits: list[str] = field(default_factory=list)
    imports: set[str] = field(default_factory=set)
    submissions: set[int] = field(default_factory=set)
    batches: set[int] = field(default_factory=set)
    releases: set[int] = field(default_factory=set)
    pushes: set[int] = field(default_factory=set)  # by job
    answers: Counter[str] = field(default_factory=Counter)
    bad_answers: list[str] = field(default_factory=list)


class Client(threading.Thread):
    """Acts once every `pause` seconds, or sooner when it is nudged."""

    pause: float

    def __init__(self, stage: Stage, record: Record) -> None:
        super().__init__(daemon=True)
        self.record, self.project = record, Project.objects.get()
        self.nudged, self.stopping = threading.Event(), threading.Event()
        self.awaited_since: float | None = None  # when the save or import that is under way was sent
        self.spans: list[tuple[float, float]] = []  # of those that are over
        name = type(self).__name__
        user = User.objects.create(name=name, email=f"{name.lower()}@example.com")
        Membership.objects.create(project=self.project, user=user, role="lead")
        headers = {"Authorization": f"Bearer {make_token(actor=user, name='faults')}"}
        self.http = httpx2.Client(
            base_url=f"{stage.url}/api/v1/", headers=headers, timeout=ANSWER_SECONDS, trust_env=False
        )

    def act(self, number: int) -> None:
        raise NotImplementedError

    def run(self) -> None:
        for number in count(1):
            with suppress(NoAnswer):
                self.act(number)
            self.nudged.wait(self.pause)
            self.nudged.clear()
            if self.stopping.is_set():
                return

    def stop(self) -> None:
        self.stopping.set()
        self.nudged.set()
        self.join()

    def ask(self, method: str, path: str, **content: Any) -> Any:
        try:
            answer = self.http.request(method, f"{path}/", **content)
        except httpx2.TransportError as error:
            self.record.answers["none"] += 1
            if isinstance(error, httpx2.TimeoutException):
                self.record.bad_answers.append(f"{method} {path} had no answer in {ANSWER_SECONDS} s")
            raise NoAnswer from error
        self.record.answers["success" if answer.is_success else str(answer.status_code)] += 1
        if answer.is_success:
            return answer.json()
        if answer.status_code != 503 or "Try again" not in answer.text:
            self.record.bad_answers.append(f"{method} {path} gave {answer.status_code}: {answer.text[:200]}")
        raise NoAnswer

    def import_tasks(self, tasks: list[dict[str, Any]]) -> Any:
        return self.ask("POST", f"{PROJECT}/imports", files={"files": ("tasks.json", json.dumps(tasks).encode())})

    def stored_task(self, key: str) -> int:
        spec = TaskSpec.model_validate(task_file(key))
        return int(drafts.import_task(actor=None, project=self.project, spec=spec).pk)

    @contextmanager
    def timed(self) -> Iterator[None]:
        self.awaited_since = began = time.time()
        try:
            yield
        finally:
            self.awaited_since = None
            self.spans.append((began, time.time()))


class Saver(Client):
    """Each edit adds a word to what the site has, so one that is lost never comes back."""

    pause = 0.3

    def __init__(self, stage: Stage, record: Record) -> None:
        super().__init__(stage, record)
        self.path = f"tasks/{self.stored_task('edited')}"

    def act(self, number: int) -> None:
        task, word = self.ask("GET", self.path), f"edit{number}"
        change = {"version": task["version"], "spec": {"request": f"{task['spec']['request']} {word}"}}
        with self.timed():
            self.ask("PATCH", self.path, json=change)
        self.record.edits.append(word)


class Importer(Client):
    """Of the imports that get no answer, every other one is sent again until it does."""

    pause = 4

    def act(self, number: int) -> None:
        name = f"import{number}"
        while name not in self.record.imports:
            try:
                with self.timed():
                    self.import_tasks([task_file(f"{name}-{n}") for n in range(TASKS_AN_IMPORT)])
                self.record.imports.add(name)
            except NoAnswer:
                if number % 2 or self.stopping.wait(1):
                    raise


class Submitter(Client):
    """A sound task goes on to the filter's trials. Every other task is not, and its author is told."""

    pause = 2

    def act(self, number: int) -> None:
        task = task_file(f"sound-{number}") if number % 2 else task_file(f"unsound-{number}", verifiers=[])
        task_id = self.import_tasks([task])["tasks"][0]["task"]["id"]
        self.record.submissions.add(self.ask("POST", f"tasks/{task_id}/submissions", json={"version": 1})["id"])


class Trier(Client):
    pause = 6

    def __init__(self, stage: Stage, record: Record) -> None:
        super().__init__(stage, record)
        model = stage.model.add_model(max_calls=8)
        set_rule(actor=None, project=self.project, models=[model], k=1, hard_below=20, easy_above=80)
        set_budget(actor=None, project=self.project, dollars=Decimal(1000))  # so that each call sets money aside
        self.order = {"task": self.stored_task("tried"), "models": [model.pk], "k": TRIALS_A_BATCH}

    def act(self, number: int) -> None:
        self.record.batches.add(self.ask("POST", f"{PROJECT}/batches", json=self.order)["id"])


class Releaser(Client):
    pause = 45

    def __init__(self, stage: Stage, record: Record) -> None:
        super().__init__(stage, record)
        self.to_approve = self.stored_task("released")

    def act(self, number: int) -> None:
        release = {"version": f"1.{number}", "licence": "mit", "layouts": ["enterpriseops-gym"]}
        self.record.releases.add(self.ask("POST", f"{PROJECT}/releases", json=release)["id"])


class Pusher(Client):
    """Each push has a dataset of its own, which must end with one commit and one tag."""

    pause = 15

    def act(self, number: int) -> None:
        ready = [one for one in self.ask("GET", f"{PROJECT}/releases")["results"] if one["state"] == "ready"]
        if ready:
            path = f"{PROJECT}/releases/{ready[0]['id']}/pushes"
            self.record.pushes.add(self.ask("POST", path, json={"dataset": f"acme/push-{number}"})["id"])
