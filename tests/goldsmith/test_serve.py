import os
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.site import wait_for

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Finds processes through /proc.")


def worker_of(site):
    (pid,) = Path(f"/proc/{site.server.pid}/task/{site.server.pid}/children").read_text().split()
    return int(pid)


def has_ended(pid):
    try:
        return "zombie" in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


def start_script(site, *arguments):
    script = Path(__file__).with_name("stalling_job.py")
    process = subprocess.Popen([sys.executable, script, *arguments], env=site.environment)
    site.processes.append(process)
    return process


def test_a_new_site_serves_its_pages_and_files_on_loopback(site):
    assert site.url.startswith("http://127.0.0.1:")
    assert site.status_of(site.setup_link.removeprefix(site.url)) == 200
    assert site.status_of("/static/vendor/htmx.js") == 200
    assert site.log().rstrip().endswith(site.setup_link), "The link should be the last thing in the terminal."


@on_linux
@pytest.mark.crash
@pytest.mark.parametrize(("how", "status"), [("SIGINT", 0), ("SIGTERM", 0), ("SIGKILL", -9)])
def test_no_worker_outlives_the_site(site, how, status):
    worker = worker_of(site)
    site.server.send_signal(getattr(signal, how))
    assert site.server.wait(timeout=30) == status
    wait_for(lambda: has_ended(worker))
    assert "Traceback" not in site.log()


@on_linux
@pytest.mark.crash
def test_the_site_stops_and_says_so_when_its_worker_dies(site):
    os.kill(worker_of(site), signal.SIGKILL)
    assert site.server.wait(timeout=30) == 2
    assert "The worker stopped" in site.log()


def test_a_port_that_is_taken_is_a_plain_error(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = new_site.run("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "choose another with --port" in done.stderr


@pytest.mark.slow
def test_a_site_run_apart_from_its_worker_is_healthy_only_with_one(new_site):
    new_site.serve("--no-worker")
    assert new_site.status_of("/healthz") == 503
    worker = new_site.spawn("worker")
    new_site.wait_until_healthy()
    worker.terminate()
    assert worker.wait(timeout=30) == 0
    assert new_site.status_of("/healthz") == 503


@pytest.mark.crash
def test_a_job_whose_worker_is_killed_is_finished_by_the_next(new_site):
    assert start_script(new_site, "enqueue").wait(timeout=60) == 0
    first = start_script(new_site, "worker")
    wait_for((new_site.home / "attempt-1").exists)
    first.kill()
    start_script(new_site, "worker")
    wait_for((new_site.home / "attempt-2").exists)

    if not new_site.environment.get("REDIS_URL"):
        with closing(sqlite3.connect(new_site.home / "broker.sqlite3", timeout=30)) as broker:
            wait_for(lambda: broker.execute("SELECT count(*) FROM kombu_message").fetchall() == [(0,)])
