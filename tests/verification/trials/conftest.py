import os
import socket

import pytest

from verification.batches import services
from verification.batches.order import Order
from verification.trials import asking
from verification.trials.setup import Setup


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Stops a client that reaches for any other host before it does, and fails the test."""
    strays = []

    def guarded(function, host_of):
        def call(*arguments, **keywords):
            if (host := host_of(*arguments)) not in ("127.0.0.1", b"127.0.0.1", None):
                strays.append(host)
                raise OSError(f"A test tried to reach {host}.")
            return function(*arguments, **keywords)

        return call

    monkeypatch.setattr(socket, "getaddrinfo", guarded(socket.getaddrinfo, lambda host, *_: host))
    monkeypatch.setattr(socket.socket, "connect", guarded(socket.socket.connect, lambda _, address: address[0]))
    for name in [name for name in os.environ if name.upper().endswith(("_PROXY", "_API_KEY")) or "AWS_" in name]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    yield
    assert strays == []


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(asking, "FIRST_WAIT", 0.001)


@pytest.fixture
def start(project):
    def start(spec, model, k=1, then="", simulator=None, judge=None, planner=None, **setup):
        order = Order([spec], [model], k, Setup(**setup), simulator, judge, planner)
        return services.start(actor=None, project=project, order=order, then=then)

    return start


@pytest.fixture
def attempt(start, model_server, run_jobs):
    """Runs one trial of a task against a script, and gives the trial and the server."""

    def attempt(spec, script, **setup):
        server = model_server(script)
        batch = start(spec, server.add_model(f"scripted-{server.server_port}"), **setup)
        run_jobs()
        return batch.trials.get(), server

    return attempt
