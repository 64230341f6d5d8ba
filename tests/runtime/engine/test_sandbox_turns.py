"""Nobody waits for another person's slow work, and the same work is done once at a time."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.sandbox import turns
from goldsmith_runtime.engine.sandbox.turns import Busy, Lane, in_lane, working_for
from tests.site import wait_for

COMPUTING = "import time; until = time.process_time() + 1\nwhile time.process_time() < until: pass"


class Crowd:
    """Asks for work that goes on until the test lets it end."""

    def __init__(self, threads):
        self.threads, self.begun, self.gates, self.slowing = threads, [], {}, {}

    def ask(self, lane, person, name, content=None):
        gate = self.gates[name] = threading.Event()

        def work(on_slow):
            self.slowing[name] = on_slow
            self.begun.append(name)
            assert gate.wait(60)
            return "returned", name

        def asking():
            with working_for(lambda: person, most_in_line=4):
                return in_lane(lane, content, work)[1]

        before = len(turns._turns)
        future = self.threads.submit(asking)
        wait_for(lambda: future.done() or len(turns._turns) > before)
        return future

    def turn_slow(self, *names):
        for name in names:
            wait_for(lambda name=name: name in self.slowing)
            self.slowing[name]()

    def running(self, *names):
        wait_for(lambda: len(self.begun) >= len(names))
        return sorted(self.begun) == sorted(names)


@pytest.fixture
def crowd():
    with ThreadPoolExecutor(20) as threads:
        yield (crowd := Crowd(threads))
        for gate in crowd.gates.values():
            gate.set()


def test_slow_work_gives_up_its_place_but_one_person_runs_only_so_much(crowd):
    lane = Lane(2, 2)
    for person, name in (("Ada", "a1"), ("Ada", "a2"), ("Ada", "a3"), ("Bo", "b1")):
        crowd.ask(lane, person, name)
    assert crowd.running("a1", "a2")
    crowd.turn_slow("a1", "a2")
    assert crowd.running("a1", "a2", "b1")


def test_several_people_with_slow_work_leave_room_for_the_next(crowd):
    lane = Lane(2, 2)
    for name in ("a1", "a2", "b1", "b2", "c1", "c2", "d1", "d2", "e1"):
        crowd.ask(lane, name[0], name)
        if name not in ("c2", "d2"):
            crowd.turn_slow(name)
    assert crowd.running("a1", "a2", "b1", "b2", "c1", "d1", "e1")


@pytest.mark.parametrize(("work", "is_slow"), [((time.sleep, 1), False), ((exec, COMPUTING), True)])
def test_work_is_slow_by_the_processor_time_that_it_uses_and_not_by_the_clock(monkeypatch, work, is_slow):
    slow = []
    monkeypatch.setattr(turns, "_give_up_place", slow.append)
    monkeypatch.setattr(sandbox.PAGES, "slow_seconds", 0.2)
    sandbox.sandboxed()(work[0])(*work[1:])
    assert len(slow) == is_slow


def test_whoever_has_the_least_running_goes_first(crowd):
    lane = Lane(2, 2)
    for person, name in (("Ada", "a1"), ("Bo", "b1"), ("Ada", "a2"), ("Cy", "c1")):
        crowd.ask(lane, person, name)
    crowd.gates["b1"].set()
    assert crowd.running("a1", "b1", "c1")


def test_a_person_with_too_much_waiting_is_refused_in_that_lane_alone(crowd):
    lane = Lane(2, 2)
    asked = [crowd.ask(lane, "Ada", f"a{number}") for number in range(5)]
    assert isinstance(asked[4].exception(), Busy)
    crowd.ask(Lane(2, 2), "Ada", "page")
    assert crowd.running("a0", "a1", "page")


def test_the_same_content_is_worked_on_once(crowd):
    lane = Lane(2, 2)
    asked = [crowd.ask(lane, person, person, content="task") for person in ("Ada", "Bo", "Cy")]
    crowd.gates["Ada"].set()
    assert [each.result() for each in asked] == ["Ada"] * 3 and crowd.begun == ["Ada"]


def test_nobody_waits_in_the_line_of_another_who_asked_for_the_same(crowd):
    lane = Lane(3, 2)
    crowd.ask(lane, "Ada", "a1"), crowd.ask(lane, "Ada", "a2")
    hers = crowd.ask(lane, "Ada", "a3", content="task")
    crowd.ask(lane, "Bo", "b1", content="task")
    crowd.gates["b1"].set()
    assert hers.result() == "b1"


def test_a_page_does_not_wait_for_the_same_work_at_a_low_priority(crowd):
    crowd.ask(Lane(2, 2, waits=False), "Ada", "a1", content="task")
    crowd.ask(Lane(2, 2), "Bo", "b1", content="task")
    assert crowd.running("a1", "b1")
