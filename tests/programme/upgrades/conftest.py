import pytest

from authoring import judging
from goldsmith_runtime.validation.validate import validate
from programme.upgrades import rechecking


@pytest.fixture
def recheck(run_jobs, monkeypatch):
    """Does what a worker does after an upgrade, at the usual priority, since other tests leave no time over."""
    monkeypatch.setattr(judging, "_validate_unhurried", validate)

    def run():
        rechecking.start_if_due()
        run_jobs()

    return run
