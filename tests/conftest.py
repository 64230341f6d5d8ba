"""Sets Django up in a throwaway home, and loads the fixtures that several folders share."""

import gc
import os
import shutil
import signal
import tempfile
from pathlib import Path

import django
import pytest
from django.conf import settings

# Settings read the environment once, and test modules import models, so this cannot wait for a fixture.
HOME = Path(tempfile.mkdtemp(prefix="goldsmith-tests-"))
for name in [name for name in os.environ if name.startswith("GOLDSMITH_")]:
    del os.environ[name]
os.environ.update(GOLDSMITH_HOME=str(HOME), DJANGO_SETTINGS_MODULE="goldsmith.settings")
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A database of this run's own, and for SQLite a file, so that threads can share it.
on_sqlite = settings.DATABASES["default"]["ENGINE"].endswith("sqlite3")
settings.DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3") if on_sqlite else HOME.name}
django.setup()
# A shell ignores Ctrl-C for what it runs in the background, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest_plugins = [f"tests.plugins.{path.stem}" for path in sorted(Path(__file__).with_name("plugins").glob("*.py"))]


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Keep the processes of `-n auto` from loading the settings before this file gives each a home of its own."""
    del os.environ["DJANGO_SETTINGS_MODULE"]


def pytest_collection_finish():
    """Spare the garbage collector from walking every module and collected test again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)
