import pytest

from tests.loopback import only_loopback  # noqa: F401
from verification.batches import services
from verification.batches.order import Order
from verification.trials import asking
from verification.trials.setup import Setup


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
