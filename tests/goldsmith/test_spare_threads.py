from queue import Queue
from types import SimpleNamespace

from django.db import connections
from waitress.task import ThreadedTaskDispatcher

from goldsmith.serving.spare_threads import spare_threads
from tests.site import wait_for


def test_a_thread_that_ends_closes_its_connection(transactional_db):
    dispatcher, used = ThreadedTaskDispatcher(), Queue()

    def service():
        connections["default"].ensure_connection()
        used.put(connections["default"])

    with spare_threads(dispatcher, 1):
        dispatcher.add_task(SimpleNamespace(service=service))
        theirs = used.get(timeout=30)
        assert theirs.connection is not None
    dispatcher.set_thread_count(0)
    assert wait_for(lambda: theirs.connection is None, seconds=10)
