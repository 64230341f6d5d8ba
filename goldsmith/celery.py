"""The Celery app. It carries job ids to workers; the jobs themselves live in the database."""

import logging
import sqlite3
import time
from contextlib import closing

from celery import Celery
from django.conf import settings
from django.db import DatabaseError, close_old_connections

from core.jobs.running import run_job
from core.jobs.turns import Person, Turns
from core.outages import outage_of
from goldsmith_runtime.engine.sandbox.turns import working_for

logger = logging.getLogger(__name__)

EMBEDDED_BROKER = settings.HOME / "broker.sqlite3"
BROKER_WAIT_SECONDS = 5

turns: Turns | None = None  # A worker of the validation queue sets it. Trials have a scheduler of their own.
_hung_at = float("-inf")

app = Celery("goldsmith")
app.conf.update(
    broker_url=settings.REDIS_URL or f"sqla+sqlite:///{EMBEDDED_BROKER}",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,  # As when Redis refuses to write because its disk is full.
    task_ignore_result=True,
    task_publish_retry=False,  # The reaper sends again, so a page need not wait for a broker that is down.
    worker_cancel_long_running_tasks_on_connection_loss=True,  # No job is of that kind. It only stops a warning.
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,  # Or one worker would hoard jobs while another is idle.
    worker_redirect_stdouts=False,
)
if settings.REDIS_URL:
    app.conf.broker_transport_options = {
        # Sites that share a Redis must not take each other's messages.
        "global_keyprefix": f"goldsmith:{settings.DATABASES['default']['NAME']}:",
        "max_retries": 0,  # For sending. A worker tries for ever.
        "socket_connect_timeout": BROKER_WAIT_SECONDS,
        "socket_timeout": BROKER_WAIT_SECONDS,
        "socket_keepalive": True,
    }
else:
    from kombu.transport.sqlalchemy import Transport

    Transport.polling_interval = 0.1  # The default of a second is a delay that an author would notice.


@app.task(name="run_job")
def run_job_task(job_id: int) -> None:
    close_old_connections()  # The database may have restarted since this thread's last job.
    try:
        if turns:
            turns.serve(job_id, _run)
        else:
            _run(job_id, None)
    except DatabaseError as error:
        logger.warning("Job %s will be sent again, as the queue could not be read: %s", job_id, error)


def _run(job_id: int, person: Person) -> None:
    try:
        with working_for(lambda: person):
            run_job(job_id)
    except Exception as error:
        if outage := outage_of(error):
            logger.warning("%s. Job %s will run again.", outage.value, job_id, extra={"job": job_id})
        else:
            logger.exception("Job %s hit a fault.", job_id, extra={"job": job_id})
    finally:
        close_old_connections()


def send(job_id: int, queue: str) -> None:
    """Send a job's id to the broker. If that fails, a worker sends it again later."""
    global _hung_at
    began = time.monotonic()
    if began - _hung_at < BROKER_WAIT_SECONDS:  # Or a thousand jobs would each wait for a broker that hangs.
        return
    try:
        run_job_task.apply_async((job_id,), queue=queue)
    except Exception as error:  # Each broker has errors of its own, and none may fail a request that has committed.
        logger.warning("Job %s is saved, and will be sent when the broker answers: %s", job_id, error)
        if time.monotonic() - began >= BROKER_WAIT_SECONDS:
            _hung_at = time.monotonic()


def prune_broker() -> None:
    """Delete the delivered messages, which the embedded broker only hides."""
    if not settings.REDIS_URL:
        with closing(sqlite3.connect(EMBEDDED_BROKER, timeout=30, isolation_level=None)) as broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
