"""Open sessions on the bundled worlds."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests.runtime.bundled_worlds.harness import open_cases


@pytest.fixture(scope="session")
def _session_of(tmp_path_factory):
    with ExitStack() as stack:
        yield cache(lambda world: stack.enter_context(open_cases(world, tmp_path_factory.mktemp(world))))


@pytest.fixture
def session(_session_of, world):
    """A session on the rows.yaml of the test's `world`, rolled back after the test."""
    with _session_of(world).branch():
        yield _session_of(world)


@pytest.fixture
def itsm(_session_of):
    with _session_of("itsm").branch():
        yield _session_of("itsm")
