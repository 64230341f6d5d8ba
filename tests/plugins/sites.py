"""Homes and databases for real `goldsmith` processes."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest
from django.core.cache import caches

from core import shared_cache
from goldsmith.home import secret_key
from tests.site import Site, throwaway_database


def migrate(site):
    command = [sys.executable, "-m", "django", "migrate", "--skip-checks", "--verbosity", "0"]
    subprocess.run(command, env=site.environment, check=True)
    return site


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """A database file with every table and no data. Copying it spares a new home seconds of migrations."""
    return migrate(Site(tmp_path_factory.mktemp("migrated"), {"DATABASE_URL": ""})).home / "goldsmith.sqlite3"


@pytest.fixture(scope="session")
def sites(tmp_path_factory, migrated_sqlite):
    """A context manager that gives a Site of its own, whose tables are copied from a database that is migrated once."""

    def make(like=None):
        site = Site(tmp_path_factory.mktemp("site"), ending.enter_context(throwaway_database(like)))
        ending.callback(site.wait)
        return site

    @cache
    def migrated_postgresql():
        return migrate(make()).environment["DATABASE_URL"]

    @contextmanager
    def open_site(empty=False):
        on_postgresql = bool(os.environ.get("DATABASE_URL"))
        site = make(migrated_postgresql() if on_postgresql and not empty else None)
        if not empty:
            site.home.mkdir(mode=0o700)
            if not on_postgresql:
                shutil.copy(migrated_sqlite, site.home)
        try:
            yield site
        finally:
            site.terminate()  # Workers take seconds to stop, so they are waited for when the session ends.

    with ExitStack() as ending:
        yield open_site


@pytest.fixture
def empty_site(sites):
    """A home that does not exist yet, and a database with no tables. Its first command spends seconds migrating."""
    with sites(empty=True) as site:
        yield site


@pytest.fixture
def new_site(sites):
    """A home and a database with tables, and nothing in them."""
    with sites() as site:
        yield site


@pytest.fixture
def site(new_site):
    """`goldsmith serve`, with its worker, on a free loopback port."""
    new_site.serve()
    new_site.wait_until_healthy()
    return new_site


@pytest.fixture
def here(transactional_db, settings, monkeypatch, tmp_path):
    """This process's own database as the site, with a home of its own and no secret key in the environment."""
    monkeypatch.delenv("HF_ENDPOINT", raising=False)
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    settings.SECRET_KEY = secret_key(settings.HOME)
    settings.JOB_SENDER = "tests.backup.backups.send_nowhere"
    # The fixtures share a project, so no test may find what another has cached, in this process or in Redis.
    caches["default"].clear()
    monkeypatch.setattr(shared_cache, "_of_this_site", lambda key: f"goldsmith:{tmp_path}:cache:{key}")
    return settings
