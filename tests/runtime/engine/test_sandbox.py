import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.definition import WorldError
from goldsmith_runtime.engine.sandbox import SandboxError
from goldsmith_runtime.engine.sql.guard import QUERY, Guard
from goldsmith_runtime.engine.world_files import bundled_folder
from tests.runtime.engine.library import library_start, outcomes

# One call of instr() that takes minutes, in which SQLite looks at no deadline.
UNSTOPPABLE = "SELECT instr(hex(zeroblob(4000000)), hex(zeroblob(2000000)) || 'x')"


def run(function, *arguments, **options):
    return sandbox.sandboxed(**options)(function)(*arguments)


def test_a_child_is_used_again():
    assert run(os.getpid) == run(os.getpid) != os.getpid()


def test_a_child_has_neither_django_nor_the_parents_secrets(monkeypatch):
    sandbox.shut_down()
    monkeypatch.setenv("DATABASE_URL", "postgres://user:password@127.0.0.1/goldsmith")
    sandbox.warm_up("goldsmith_runtime.engine.seeds")
    assert run(os.getenv, "DATABASE_URL") is None
    loaded = run(eval, "list(__import__('sys').modules)")
    assert "goldsmith_runtime.engine.seeds" in loaded
    assert "django" not in loaded


def test_a_users_error_comes_back_as_itself_and_a_bug_with_its_traceback():
    with pytest.raises(WorldError, match="There is no world 'zoo'"):
        run(bundled_folder, "zoo")
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        run(divmod, 1, 0)


def test_work_that_runs_late_or_dies_is_an_error_and_the_pool_goes_on():
    with pytest.raises(SandboxError, match=r"more than 0\.2 seconds"):
        run(time.sleep, 60, seconds=0.2)
    with pytest.raises(SandboxError, match="ended unexpectedly"):
        run(os._exit, 1)
    assert run(abs, -1) == 1


def test_a_child_that_answers_past_its_deadline_is_not_used_again(monkeypatch):
    """Its timer may be about to kill it, which would fail the next caller's work."""
    first = run(os.getpid)
    with monkeypatch.context() as patch:
        patch.setattr(sandbox.threading.Timer, "start", lambda timer: None)
        with pytest.raises(SandboxError, match="more than 0 seconds"):
            run(os.getpid, seconds=0)
    assert run(os.getpid) != first


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps a process's memory.")
def test_memory_is_capped():
    with pytest.raises(SandboxError, match="more memory"):
        run(bytes, 4 * 1024**3)


def test_a_query_that_cannot_be_interrupted_is_the_only_one_blamed(tmp_path):
    found = run(outcomes, library_start(tmp_path), ["SELECT 1", UNSTOPPABLE, "SELECT count() FROM book"])
    assert found == [1, "The query ran for more than 1.5 seconds and was stopped.", 3]


def test_threads_each_get_their_own_answer():
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda n: run(abs, -n), range(100))) == list(range(100))


def test_a_busy_child_ends_with_its_parent():
    script = (
        "import goldsmith_runtime.engine.sandbox as s; s.sandboxed()(exec)('print(1, flush=True)\\nwhile True: pass')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stderr=subprocess.PIPE, cwd=Path(__file__).parents[3] / "runtime"
    ) as parent:
        assert parent.stderr.readline().strip() == b"1"
        parent.kill()
        parent.communicate(timeout=20)  # The child holds this pipe open for as long as it lives.


def test_time_spent_waiting_for_a_core_does_not_count_against_a_query():
    guard = Guard()
    guard.begin(QUERY, 0.2)
    time.sleep(0.3)
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) SELECT count(*) FROM n"
    assert guard.db.execute(counting).fetchall() == [(5000,)]
    guard.close()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has this kind of scheduling.")
def test_only_unhurried_work_gives_way():
    assert run(os.sched_getscheduler, 0, lane=sandbox.UNHURRIED) == os.SCHED_IDLE
    assert run(os.sched_getscheduler, 0) == os.sched_getscheduler(0)
