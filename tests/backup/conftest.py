import pytest

from goldsmith.home import secret_key


@pytest.fixture
def here(transactional_db, settings, monkeypatch, tmp_path):
    """This process's own database as the site, with a home of its own and no secret key in the environment."""
    monkeypatch.delenv("HF_ENDPOINT", raising=False)
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    settings.SECRET_KEY = secret_key(settings.HOME)
    settings.JOB_SENDER = "tests.backup.backups.send_nowhere"
    return settings
