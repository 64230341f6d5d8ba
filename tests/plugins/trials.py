"""Scripted models, and trials against them."""

from contextlib import ExitStack

import pytest

from goldsmith_runtime.agent import asking
from goldsmith_runtime.agent.setup import Setup
from goldsmith_runtime.providers.endpoint import Endpoint
from tests.model_server import ModelServer, in_turn
from tests.verification.trials.calling import KEY
from tests.verification.trials.provider_rules import by_the_rules
from tests.verification.trials.wire_formats import FORMATS
from verification.trials import services
from verification.trials.order import Order


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(asking, "FIRST_WAIT", 0.001)


@pytest.fixture
def model_server():
    """A function that starts a scripted model on loopback. Scripts are in tests/model_server.py."""
    with ExitStack() as servers:
        yield lambda script: servers.enter_context(ModelServer(script))


@pytest.fixture
def serve(model_server):
    """Starts a provider's stand-in, and gives its endpoint and the server."""

    def serve(provider, *replies, **settings):
        server = model_server(by_the_rules(provider, in_turn(*replies)))
        region = "us-east-1" if provider == "bedrock" else ""
        usual = {"model": FORMATS[provider].model, "base_url": server.origin, "region": region, "key": KEY}
        return Endpoint(provider, **usual | settings), server

    return serve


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
