from concurrent.futures import ThreadPoolExecutor

import pytest

from goldsmith.home import open_home, secret_key
from goldsmith_runtime.errors import UserError


def test_a_new_home_and_its_key_are_private(tmp_path, monkeypatch):
    monkeypatch.setenv("GOLDSMITH_HOME", str(tmp_path / "new" / "home"))
    home = open_home()
    assert len(secret_key(home)) >= 50
    assert home.stat().st_mode & 0o077 == 0
    assert (home / "secret-key").stat().st_mode & 0o077 == 0


def test_everyone_who_starts_at_once_gets_the_same_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(secret_key, [tmp_path] * 8))) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["secret-key"]


def test_an_emptied_key_is_refused(tmp_path):
    (tmp_path / "secret-key").touch()
    with pytest.raises(UserError, match="is empty"):
        secret_key(tmp_path)
