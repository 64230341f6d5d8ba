from tests.access.conftest import scene  # noqa: F401
from tests.loopback import only_loopback  # noqa: F401
