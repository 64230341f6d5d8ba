"""Stand-ins for Hugging Face and for reading a release back."""

import os

import pytest
from huggingface_hub import constants, hf_hub_url

from goldsmith_runtime.errors import UserError
from publishing.hub import sending
from publishing.hub.upload_process import Upload
from publishing.releases import building, read_back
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
    monkeypatch.setattr(building, "read_back", lambda files, digests, step: read_back.Idle())


@pytest.fixture
def read_back_migrated(monkeypatch, migrated_sqlite):
    """Reads a release back in the real process, whose new home is given its tables ready made."""
    make_home = "import os, shutil; os.mkdir(home := os.environ['GOLDSMITH_HOME'])"
    copy = f"shutil.copy({str(migrated_sqlite)!r}, home)"
    monkeypatch.setattr(read_back, "PROGRAM", f"{make_home}; {copy}; {read_back.PROGRAM}")


@pytest.fixture
def uploads_here(hub, monkeypatch):
    """Runs the real upload without its process, which takes half a second to start, in tests of what it sends."""

    def send(order, check, before):
        upload = Upload(order, ask=lambda step: (check(), before(step)))
        try:
            return sending.Ending(sent=upload.run(), may_have_sent=upload.may_have_sent)
        except UserError as error:
            return sending.Ending(refusal=str(error), may_have_sent=upload.may_have_sent)

    monkeypatch.setattr(sending, "send", send)
