"""Background work. A job is a row in the database; the broker only carries its id to a worker."""

from core.jobs.queueing import QUEUES, enqueue
from core.jobs.running import handler, report_progress

__all__ = ["QUEUES", "enqueue", "handler", "report_progress"]
