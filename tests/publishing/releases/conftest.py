import pytest

from goldsmith.cli import main
from tests.model_server import plays
from tests.publishing.releases.making import approved, released
from verification.trials import services as batches
from verification.trials.order import Order


@pytest.fixture(autouse=True)
def _always_the_stand_in(hub):
    pass


@pytest.fixture
def add(author, reviewer, project):
    return lambda key="handover", **fields: approved(author, reviewer, project, key, **fields)


@pytest.fixture
def release(add, project, unread):
    add("open"), add("hidden", tags=["secret"])
    return released(project, hold_out_tag="secret", layouts=["chat"])


@pytest.fixture
def try_on(project, model_server, run_jobs):
    def try_on(task, name, k=1, **script):
        model = model_server(plays(task.spec, **script)).add_model(name)
        batches.start(actor=None, project=project, order=Order([task.spec], [model], k))
        run_jobs()

    return try_on


@pytest.fixture
def command(project, capsys):
    """Runs a command in this process, and returns its status and all that it printed."""

    def command(*arguments, slug=project.slug):
        status, output = main([*map(str, arguments), "--project", slug]), capsys.readouterr()
        return status, output.out + output.err

    return command
