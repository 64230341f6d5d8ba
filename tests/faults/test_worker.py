import threading

from core.jobs import workers
from goldsmith import celery
from goldsmith.cli.worker import Chore


def test_a_heartbeat_outlives_any_error(transactional_db, monkeypatch):
    monkeypatch.setattr(workers, "HEARTBEAT_SECONDS", 0)
    errors, recovered = [ZeroDivisionError(), OSError()], threading.Event()

    def beat():
        if errors:
            raise errors.pop()
        recovered.set()

    heartbeat = Chore("The heartbeat", beat)
    heartbeat.start()
    assert recovered.wait(30)
    heartbeat.stop()


def test_a_broker_that_hangs_is_waited_for_once_and_fails_nothing(monkeypatch):
    now, tried = [0], []

    def hang(arguments, queue):
        tried.extend(arguments)
        now[0] += celery.BROKER_WAIT_SECONDS
        raise TimeoutError

    monkeypatch.setattr(celery, "_hung_at", float("-inf"))
    monkeypatch.setattr(celery, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    monkeypatch.setattr(celery.run_job_task, "apply_async", hang)
    celery.send(1, "validation")
    celery.send(2, "validation")
    now[0] += celery.BROKER_WAIT_SECONDS
    celery.send(3, "validation")
    assert tried == [1, 3]
