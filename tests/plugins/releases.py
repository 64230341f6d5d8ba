"""Stand-ins for Hugging Face and for reading a release back."""

import os
from collections import Counter

import pytest
from huggingface_hub import constants, hf_hub_url

from publishing.releases import building
from tests.hub_server import WRITER, Hub


@pytest.fixture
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
