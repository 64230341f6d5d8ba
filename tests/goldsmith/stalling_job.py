"""Queues a job that stalls on its first attempt (`enqueue`), or starts a worker that knows it (`worker`)."""

import sys
import time
from datetime import timedelta

import django
from django.conf import settings

django.setup()

from core.jobs import enqueue, handler, running  # noqa: E402
from core.projects import project_named  # noqa: E402
from goldsmith.cli import main  # noqa: E402
from goldsmith.database import migrate_if_needed  # noqa: E402


@handler("stall")
def stall(job):
    (settings.HOME / f"attempt-{job.attempts}").touch()
    if job.attempts == 1:
        time.sleep(120)


if sys.argv[1] == "enqueue":
    migrate_if_needed()
    enqueue(project=project_named(None), kind="stall", payload={}, actor=None)
else:
    running.LEASE = timedelta(seconds=3)
    main(["worker"])
