"""Marks that decide where a test runs. Most follow from the fixtures that it uses; pyproject.toml describes them."""

import os
from pathlib import Path

import pytest

DATABASE_FIXTURES = {"db", "transactional_db", "sites"}


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses.
def pytest_collection_modifyitems(items):
    sampled = set()
    for item in items:
        fixtures, marks = set(item.fixturenames), {mark.name for mark in item.iter_markers()}
        if fixtures & {"browser", "shared"} or "crash" in marks:
            item.add_marker("slow")
        if "sampled" in marks:
            if (test := (item.path, item.originalname)) in sampled:
                item.add_marker("slow")
            sampled.add(test)
        if "postgresql" in marks:
            item.add_marker("database")
            if not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
                item.add_marker(pytest.mark.skip(reason="It needs DATABASE_URL and REDIS_URL."))
        elif (fixtures & DATABASE_FIXTURES or "django_db" in marks) and not fixtures & {"browser", "shared"}:
            item.add_marker("database")


@pytest.fixture(scope="session")
def shared():
    """Published data that is not ours to commit. A test that uses it must not be the only test of a feature."""
    folder = Path(__file__).resolve().parents[3] / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("The reference data is not in ../shared.")
    return folder
