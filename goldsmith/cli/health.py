"""A health check for workers, which listen on no port."""

import socket
from argparse import ArgumentParser, Namespace

from django.conf import settings
from django.db import connection

from core.jobs import QUEUES
from core.operations import site_key, status
from goldsmith.database import plain_errors
from goldsmith_runtime.errors import UserError

BROKER_SECONDS = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--queue", action="append", choices=QUEUES, help="check only this queue (default: all)")


def run(options: Namespace) -> int:
    with plain_errors():
        if not connection.introspection.table_names():  # Unlike other commands, this one only looks.
            raise UserError("No site or worker has run on this database yet.")
        site_key.require_same()
        workers = status.workers()
    here = [worker for worker in workers if worker.is_alive and worker.machine == socket.gethostname()]
    for queue in options.queue or QUEUES:
        if not any(queue in worker.queues for worker in here):
            raise UserError(f"No worker on this machine is taking the queue {queue}.")
    if settings.REDIS_URL:
        _reach_redis()
    print("ok")
    return 0


def _reach_redis() -> None:
    """Check that Redis answers. A worker that cannot reach it still has a heartbeat, but hears of no job."""
    import redis

    try:
        redis.Redis.from_url(
            settings.REDIS_URL, socket_timeout=BROKER_SECONDS, socket_connect_timeout=BROKER_SECONDS
        ).ping()
    except redis.RedisError as error:
        raise UserError(f"Redis does not answer: {error}") from error
