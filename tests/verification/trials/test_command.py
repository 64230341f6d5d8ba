"""`goldsmith trial` and workers, as real processes."""

import json
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from tests.model_server import by_part, in_turn, plays, rules, says
from tests.site import wait_for
from tests.verification.trials.tasks import judged, task

# The command, with leases short enough for a test to outlast.
SHORT_LEASE = """
import django, datetime, sys
django.setup()
from core.jobs import running, workers
running.LEASE, workers.HEARTBEAT_SECONDS = datetime.timedelta(seconds=3), 0.2
from goldsmith.cli import main
sys.exit(main(sys.argv[1:]))
"""
QUEUE_TRIALS = """
import django, sys
django.setup()
from core.projects import project_named
from verification.trials import order, services
from verification.model_setup.services import model_at
project, model = project_named(None), model_at(actor=None, name="any", base_url=sys.argv[1])
services.start(actor=None, project=project, order=order.Order([project.tasks.get().spec], [model], k=6))
"""


@pytest.fixture
def home(new_site, tmp_path):
    def bring_in(*specs):
        (tmp_path / "tasks.json").write_text(json.dumps([spec.to_json() for spec in specs]))
        assert new_site.run("import", tmp_path / "tasks.json").returncode == 0

    new_site.bring_in = bring_in
    bring_in(task())
    return new_site


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def stalling_on_the_last_turn(model_server):
    """A model whose first closing reply never comes."""
    stalled, gold = threading.Event(), plays(task())

    def script(request):
        reply = gold(request)
        if len(request.messages) == 6 and not stalled.is_set():
            stalled.set()
            reply.delay = 120
        return reply

    return model_server(script), stalled


def test_trials_need_no_site_model_or_key_and_are_regraded_after_an_import(home, model_server):
    server = model_server(plays(task()))
    done = home.run("trial", "--model", "any", "--base-url", server.url, "-k", 2, "--json")
    assert (done.returncode, [(line["task"], line["outcome"]) for line in lines(done)]) == (
        0,
        [("raise-impact", "pass")] * 2,
    )
    assert server.requests[0].body["model"] == "any"

    home.bring_in(task(verifiers=[{"kind": "calls", "name": "Hands off", "forbidden": ["update_incident"]}]))
    done = home.run("trial", "--resume")
    assert (done.returncode, len(server.requests)) == (1, 6)
    assert "#2: fail\n    Hands off: The agent called update_incident" in done.stdout


def test_an_estimate_calls_no_model_and_an_unknown_model_is_an_error(home, model_server):
    server = model_server(in_turn(says("Hello.")))
    (line,) = lines(home.run("trial", "--model", "any", "--base-url", server.url, "-k", 3, "--estimate", "--json"))
    assert (line["trials"], server.requests) == (3, [])
    done = home.run("trial", "--model", "any")
    assert (done.returncode, "--base-url" in done.stderr) == (2, True)


@pytest.mark.crash
def test_a_worker_finishes_a_killed_trial_without_paying_for_a_turn_again(home, model_server):
    server, stalled = stalling_on_the_last_turn(model_server)
    command = [sys.executable, "-c", SHORT_LEASE, "trial", "--model", "any", "--base-url", server.url]
    home.processes.append(first := subprocess.Popen(command, env=home.environment))
    assert stalled.wait(120)
    first.kill()
    home.spawn("worker", "--queue", "trials")
    wait_for(lambda: len(server.requests) == 4)
    assert [len(request.messages) for request in server.requests] == [2, 4, 6, 6]
    assert server.requests[3].body == server.requests[2].body
    assert home.run("trial", "--resume").returncode == 0
    assert len(server.requests) == 4


def test_ctrl_c_cancels_at_once(home, model_server):
    server, stalled = stalling_on_the_last_turn(model_server)
    process = home.spawn("trial", "--model", "any", "--base-url", server.url)
    assert stalled.wait(120)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert (lines(home.run("trial", "--resume", "--json")), len(server.requests)) == ([], 3)


def test_trials_that_wait_for_a_model_do_not_hold_up_validation(home, model_server):
    server = model_server(in_turn(replace(says("Late."), delay=120)))
    subprocess.run([sys.executable, "-c", QUEUE_TRIALS, server.url], env=home.environment, check=True)
    stalling_job = [sys.executable, Path(__file__).parents[2] / "goldsmith" / "stalling_job.py"]
    home.processes.append(worker := subprocess.Popen([*stalling_job, "worker"], env=home.environment))
    try:
        wait_for(lambda: len(server.requests) == 6)
        subprocess.run([*stalling_job, "enqueue"], env=home.environment, check=True)
        wait_for((home.home / "attempt-1").exists)
    finally:
        worker.kill()


def test_with_no_set_up_it_says_that_the_model_judges_itself(home, model_server):
    home.bring_in(judged())
    server = model_server(by_part(agent=plays(task()), judge=in_turn(rules("pass"))))
    done = home.run("trial", "--model", "any", "--base-url", server.url, "--json")
    assert [(line["outcome"], line["examiners"]) for line in lines(done)] == [("pass", {"judge": "any"})]
    assert "any judges itself." in done.stderr
