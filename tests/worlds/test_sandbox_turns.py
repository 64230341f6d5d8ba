"""Nobody waits for another person's slow work, and the same work is done once at a time."""

import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.site import wait_for
from worlds.engine import sandbox, sandbox_turns
from worlds.engine.sandbox_turns import Busy, Lane, in_turn, working_for


class Crowd:
    """Asks for work that goes on until the test lets it end."""

    def __init__(self, threads):
        self.threads, self.begun, self.gates = threads, [], {}

    def ask(self, lane, person, name, content=None):
        gate = self.gates[name] = threading.Event()

        def work(turn):
            self.begun.append(name)
            assert gate.wait(60)
            return "returned", name

        def asking():
            with working_for(lambda: person):
                return in_turn(lane, content, work)[1]

        before = len(sandbox_turns._turns)
        future = self.threads.submit(asking)
        wait_for(lambda: future.done() or len(sandbox_turns._turns) > before)
        return future

    def running(self, *names):
        wait_for(lambda: len(self.begun) >= len(names))
        return sorted(self.begun) == sorted(names)


@pytest.fixture
def crowd(monkeypatch):
    monkeypatch.setattr(sandbox_turns, "SLOW_SECONDS", 600)
    with ThreadPoolExecutor(20) as threads:
        yield (crowd := Crowd(threads))
        for gate in crowd.gates.values():
            gate.set()


def test_another_person_begins_at_once_when_one_fills_every_place(crowd):
    lane = Lane(2, 16)
    for name in ("a1", "a2", "a3", "a4"):
        crowd.ask(lane, "Ada", name)
    crowd.ask(lane, "Bo", "b1")
    assert crowd.running("a1", "a2", "b1")


def test_slow_work_gives_up_its_place_but_one_person_runs_only_so_much(crowd, monkeypatch):
    lane = Lane(2, 16)
    for person, name in (("Ada", "a1"), ("Bo", "b1"), ("Ada", "a2"), ("Ada", "a3"), ("Cy", "c1")):
        crowd.ask(lane, person, name)
    assert crowd.running("a1", "b1")
    monkeypatch.setattr(sandbox_turns, "SLOW_SECONDS", 0)
    assert crowd.running("a1", "b1", "c1", "a2")


def test_whoever_has_the_least_running_goes_first(crowd):
    lane = Lane(2, 16)
    for person, name in (("Ada", "a1"), ("Bo", "b1"), ("Ada", "a2"), ("Cy", "c1")):
        crowd.ask(lane, person, name)
    crowd.gates["b1"].set()
    assert crowd.running("a1", "b1", "c1")


def test_a_person_with_too_much_waiting_is_refused_in_that_lane_alone(crowd):
    lane = Lane(2, 3)
    asked = [crowd.ask(lane, "Ada", f"a{number}") for number in range(4)]
    assert isinstance(asked[3].exception(), Busy)
    crowd.ask(Lane(2, 3), "Ada", "page")
    assert crowd.running("a0", "a1", "page")


def test_the_same_content_is_worked_on_once(crowd):
    lane = Lane(2, 16)
    asked = [crowd.ask(lane, person, person, content="task") for person in ("Ada", "Bo", "Cy")]
    crowd.gates["Ada"].set()
    assert [each.result() for each in asked] == ["Ada"] * 3 and crowd.begun == ["Ada"]


def test_nobody_waits_in_the_line_of_another_who_asked_for_the_same(crowd):
    lane = Lane(2, 16)
    crowd.ask(lane, "Ada", "a1"), crowd.ask(lane, "Ada", "a2")
    hers = crowd.ask(lane, "Ada", "a3", content="task")
    crowd.ask(lane, "Bo", "b1", content="task")
    crowd.gates["b1"].set()
    assert hers.result() == "b1"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has this kind of scheduling.")
def test_work_at_a_low_priority_is_hurried_for_one_who_waits_for_it(monkeypatch):
    monkeypatch.setattr(sandbox, "UNHURRIED_SECONDS", 60)
    idles = f"(time := __import__('time')).sleep(60 * (__import__('os').sched_getscheduler(0) == {os.SCHED_IDLE})) or 1"
    began = time.monotonic()
    with ThreadPoolExecutor() as threads:
        first = threads.submit(sandbox.run, eval, idles, {}, unhurried=True, content="task")
        wait_for(lambda: sandbox_turns._turns)
        assert sandbox.run(eval, "2", lengthy=True, content="task") == first.result() == 1
    assert time.monotonic() - began < 60
