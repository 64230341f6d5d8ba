from tests.access.conftest import scene  # noqa: F401
from tests.verification.trials.conftest import only_loopback  # noqa: F401
