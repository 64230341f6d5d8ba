import pytest

from tests.verification.trials.tasks import task


@pytest.fixture
def desk(desk_for):
    return desk_for(task())


@pytest.fixture
def tried(start, model_server, run_jobs):
    """Runs trials of a desk's task against a script, and gives the first."""

    def tried(desk, script, name=None, **setup):
        server = model_server(script)
        batch = start(desk.spec, server.add_model(name or f"scripted-{server.server_port}"), **setup)
        run_jobs()
        return batch.trials.first()

    return tried
