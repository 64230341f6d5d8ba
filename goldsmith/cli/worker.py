"""A Celery worker with a heartbeat."""

import gc
import logging
import os
import signal
import sys
import threading
import time
import warnings
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress

from celery import bootsteps, signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import DatabaseError, close_old_connections

from core.jobs import QUEUES, store, workers
from core.jobs.queueing import resend_overdue
from core.jobs.running import THIS_PROCESS, find_handlers
from core.jobs.turns import Turns
from core.operations.site_key import warn_if_different
from core.outages import outage_of
from goldsmith import celery
from goldsmith.celery import app, prune_broker
from goldsmith.serving.child_worker import child_worker
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.errors import UserError
from programme.upgrades import rechecking
from publishing.imports import holding_area
from publishing.job_files import services as job_files
from verification import upgrades

logger = logging.getLogger(__name__)

GRACE_SECONDS = 10
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000  # At the default of 700, the collector keeps walking every live trial.
JOBS_BETWEEN_RECONNECTIONS = 1_000
# One thread of the validation queue is kept from any one person. A trial spends its time waiting for a model.
THREADS = {"validation": 5, "trials": 100}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--queue", action="append", choices=QUEUES, help="take only this queue (default: all)")
    parser.add_argument("--threads", type=int, help="jobs run at once in each queue (default: 5, or 100 trials)")
    parser.add_argument("--attached", action="store_true", help=SUPPRESS)  # Started by `serve`.


def run(options: Namespace) -> int:
    if options.threads is not None and options.threads < 1:
        raise UserError("--threads must be at least 1.")
    queue, *others = [queue for queue in QUEUES if queue in (options.queue or QUEUES)]
    threads = ["--threads", str(options.threads)] if options.threads else []
    # Each queue has a process of its own, so that trials never take the threads or sandboxes that validation needs.
    with ExitStack() as children:
        for other in others:
            children.enter_context(child_worker("--queue", other, *threads))
        return _work(queue, options)


def _work(queue: str, options: Namespace) -> int:
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks import every page, which a worker never needs.
    warn_if_different()
    find_handlers()  # Now, so that the first job does not wait for the imports.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    store.waits_for_ever = True
    if queue == "validation":
        celery.turns = turns = Turns(queue, options.threads or THREADS[queue])
        signals.worker_shutting_down.connect(lambda **_: turns.stop(), weak=False)
        sandbox.favour_throughput()
        sandbox.warm_up("goldsmith_runtime.validation.validate")
        # Celery would connect anew for each job. It still does for trials, whose threads are too many to keep one each.
        app.conf["CELERY_DB_REUSE_MAX"] = JOBS_BETWEEN_RECONNECTIONS
    has_connected = threading.Event()
    _on_connecting(has_connected.set)
    # Apart, so that sending a long queue again never keeps the leases from being renewed.
    heartbeat = Chore("The heartbeat", lambda: workers.beat(THIS_PROCESS, [queue]))
    tending = Chore("Tending the queue", lambda: _tend_queue(queue, has_connected))
    signals.worker_ready.connect(lambda **_: heartbeat.start(), weak=False)
    signals.worker_ready.connect(lambda **_: tending.start(), weak=False)
    clearing = Chore("Clearing up after imports and exports", _clear_up)
    looking = Chore("Looking for tasks to recheck", rechecking.start_if_due, rechecking.LOOK_EVERY_SECONDS)
    if queue == "validation":
        signals.worker_ready.connect(lambda **_: clearing.start(), weak=False)
        signals.worker_ready.connect(lambda **_: looking.start(), weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Having a receiver keeps Django's logging.
    warnings.filterwarnings("ignore", category=SecurityWarning)  # As root, it advises an option that we do not have.
    if settings.JSON_LOGS:  # Celery writes its farewell to standard output as plain text.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if options.attached:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    worker = app.Worker(
        hostname=THIS_PROCESS,
        queues=[queue],
        pool="threads",
        concurrency=options.threads or THREADS[queue],
        quiet=options.attached or settings.JSON_LOGS,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    try:
        worker.start()
    finally:
        clearing.stopping.set()  # Not waited for: the next worker finishes what it was doing.
        looking.stopping.set()
        tending.stop()
        heartbeat.stop()
        close_old_connections()
        with suppress(DatabaseError):  # It then counts as gone once it has been silent.
            workers.leave(THIS_PROCESS)
    return worker.exitcode or 0


class Chore(threading.Thread):
    """A thread that repeats some work every few seconds until the worker stops, even after an error."""

    def __init__(self, name: str, work: Callable[[], None], seconds: float = workers.HEARTBEAT_SECONDS) -> None:
        super().__init__(name=name, daemon=True)
        self.work, self.seconds = work, seconds
        self.stopping = threading.Event()

    def run(self) -> None:
        while not self.stopping.is_set():
            try:
                close_old_connections()
                self.work()
            except Exception as error:
                logger.warning("%s failed, and will try again: %s", self.name, error, exc_info=not outage_of(error))
            self.stopping.wait(self.seconds)

    def stop(self) -> None:
        self.stopping.set()
        if self.is_alive():
            self.join()


def _tend_queue(queue: str, has_connected: threading.Event) -> None:
    if has_connected.is_set():
        workers.arrive([queue])
        if queue == "trials":
            upgrades.queue_regrading()
        has_connected.clear()
    resend_overdue()
    prune_broker()


def _clear_up() -> None:
    holding_area.discard_abandoned()
    job_files.discard_expired()


def _on_connecting(then: Callable[[], None]) -> None:
    """Call `then` each time Celery connects. It has no signal for that, but starts a consumer's steps again."""

    class Connected(bootsteps.StartStopStep):
        def start(self, parent: object) -> None:
            then()

    app.steps["consumer"].add(Connected)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    signal.raise_signal(signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(0)  # A job that is still running loses its lease, and the next worker runs it again.
