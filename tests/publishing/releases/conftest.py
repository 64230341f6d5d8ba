import os
from collections import Counter

import pytest
from huggingface_hub import constants, hf_hub_url

from goldsmith.cli import main
from publishing.releases import building
from tests.hub_server import WRITER, Hub
from tests.loopback import only_loopback  # noqa: F401
from tests.model_server import plays
from tests.publishing.releases.making import approved, released
from verification.trials import services as batches
from verification.trials.order import Order


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """Whatever the machine has set, the client knows only the stand-in."""
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGING"))]:
        monkeypatch.delenv(name)
    with Hub() as server:
        for name, value in {**server.variables, "HF_TOKEN": WRITER, "HF_HOME": str(tmp_path / "hub")}.items():
            monkeypatch.setenv(name, value)
        # The client reads these once, when it is imported.
        read_once = {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_OFFLINE": False,
        }
        for name, value in read_once.items():
            monkeypatch.setattr(constants, name, value)
        assert hf_hub_url("a/b", "c").startswith(server.url)
        yield server


@pytest.fixture
def unread(monkeypatch):
    """Spares a test that is about something else the seconds that a second Goldsmith takes to start."""
    monkeypatch.setattr(building, "read_back", lambda files, digests, step: Counter({False: len(digests)}))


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
