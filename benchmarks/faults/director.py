"""Brings about each fault while the work that it is aimed at is under way."""

import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import httpx2
from django.db import connection

from benchmarks.faults.clients import Client
from benchmarks.faults.servers import START_SECONDS, Process
from benchmarks.faults.stage import Stage
from core.jobs.running import LEASE
from core.models import Job, Worker
from programme.review.services import VALIDATE
from publishing.releases.pushing import PUSH
from publishing.releases.services import BUILD
from tests.site import wait_for
from verification.trials.scheduling import RUN_TRIAL

FAULTS = {
    "Worker killed": signal.SIGKILL,
    "Web killed": signal.SIGKILL,
    "Redis emptied": signal.SIGKILL,
    "PostgreSQL stopped": signal.SIGINT,  # its fast mode
    "PostgreSQL crashed": signal.SIGQUIT,  # its immediate mode, after which it recovers from its log
}
JOBS = {"validation": VALIDATE, "trial": RUN_TRIAL, "build": BUILD, "push": PUSH}
# Each kind of work, with about how many seconds it lasts. A fault comes at a random moment of them.
WORK = {"save": 0.02, "import": 0.2, "validation": 0.05, "trial": 1.0, "build": 2.0, "push": 2.0}
LONG_OUTAGE = LEASE.total_seconds() + 5
NUDGE_SECONDS = 4


@dataclass(frozen=True)
class Plan:
    fault: str
    work: str
    outage: float  # seconds for which a server stays down


@dataclass(frozen=True)
class Blow:
    fault: str
    at: float
    jobs: list[int]  # those that were running just before, in the worker if one was killed


def plans(seed: int, count: int) -> list[Plan]:
    """Plan the faults. Every 5 have each fault; every 30 have each with each work, and an outage past the leases."""
    chance = random.Random(seed)

    def endless() -> Iterator[Plan]:
        while True:
            aims = {fault: chance.sample(list(WORK), len(WORK)) for fault in FAULTS}
            for turn in range(len(WORK)):
                for fault in chance.sample(list(FAULTS), len(FAULTS)):
                    is_long = turn == 3 and fault == "PostgreSQL crashed"
                    yield Plan(fault, aims[fault][turn], LONG_OUTAGE if is_long else chance.uniform(0, 2))

    return list(islice(endless(), count))


class Director:
    def __init__(self, stage: Stage, clients: dict[str, Client], seed: int) -> None:
        self.stage, self.clients, self.chance = stage, clients, random.Random(seed)
        self.blows: list[Blow] = []
        self.http = httpx2.Client(base_url=stage.url, trust_env=False)

    def strike(self, plan: Plan) -> None:
        running = self._aim(plan.work)
        victim = self._victim(plan, running)
        if victim in self.stage.workers:
            running = [job for job in running if _ran_in(job.worker, victim)]
        self.blows.append(Blow(plan.fault, time.time(), [job.pk for job in running]))
        victim.end(FAULTS[plan.fault])
        if victim not in self.stage.goldsmiths:
            time.sleep(plan.outage)
        victim.start()
        connection.close()
        self.wait_until_up()

    def wait_until_up(self) -> None:
        wait_for(self._is_up, START_SECONDS)

    def landings(self) -> Counter[tuple[str, str]]:
        """How many faults of each kind met work of each kind that had begun, and that ended only afterwards."""
        landed = Counter[tuple[str, str]]()
        for blow in self.blows:
            jobs = Job.objects.filter(pk__in=blow.jobs)
            kinds = {job.kind for job in jobs if job.finished_at is None or job.finished_at.timestamp() > blow.at}
            for work, client in self.clients.items():
                landed[blow.fault, work] += JOBS.get(work) in kinds or any(a < blow.at < b for a, b in client.spans)
        return landed

    def _aim(self, work: str) -> list[Job]:
        """Returns part of the way through the work, with all the jobs that are running then."""
        client = self.clients[work]

        def is_under_way(running: list[Job]) -> bool:
            return any(job.kind == JOBS[work] for job in running) if work in JOBS else bool(client.awaited_since)

        while True:
            _nudge_until(client, lambda: is_under_way(self._running()), work)
            time.sleep(self.chance.uniform(0, WORK[work]))
            if is_under_way(running := self._running()):
                return running

    def _running(self) -> list[Job]:
        """Return the running jobs, without those of a dead worker whose leases have yet to run out."""
        running = Job.objects.filter(state=Job.State.RUNNING).only("kind", "worker")
        return [job for job in running if any(_ran_in(job.worker, worker) for worker in self.stage.workers)]

    def _victim(self, plan: Plan, running: list[Job]) -> Process:
        stage = self.stage
        if plan.fault != "Worker killed":
            return {"Web killed": stage.web, "Redis emptied": stage.redis}.get(plan.fault, stage.postgres)
        names = [job.worker for job in running if job.kind == JOBS.get(plan.work)]
        return self.chance.choice([w for w in stage.workers if any(_ran_in(n, w) for n in names)] or stage.workers)

    def _is_up(self) -> bool:
        for process in self.stage.goldsmiths:
            assert process.is_running, f"{process.name} ended by itself:\n{process.log.read_text()[-3000:]}"
        names = list(Worker.objects.values_list("name", flat=True))
        if all(any(_ran_in(name, worker) for name in names) for worker in self.stage.workers):
            with suppress(httpx2.TransportError):
                return self.http.get("healthz").is_success
        return False


def _ran_in(worker_name: str, process: Process) -> bool:
    return worker_name.startswith(f"{process.pid}-")


def _nudge_until(client: Client, is_under_way: Callable[[], bool], work: str) -> None:
    deadline, nudge_at = time.monotonic() + START_SECONDS, 0.0
    while not is_under_way():
        assert time.monotonic() < deadline, f"No {work} has begun for {START_SECONDS} s."
        if time.monotonic() > nudge_at:
            client.nudged.set()
            nudge_at = time.monotonic() + NUDGE_SECONDS
        time.sleep(0.01)
