"""The findings, the marks on the steps and the similar tasks, which are too slow to make for every page."""

import random
import socket
import uuid

import pytest

from authoring.models import Task
from authoring.task_page.similar import NEARLY_THE_SAME, SHOWN, similar_tasks
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.validation import validate
from tests.authoring.desk import Desk
from tests.programme.programme import edit, now, require, submitted, written


@pytest.fixture
def validations(monkeypatch):
    made, send = [], sandbox.send

    def counting(request, *arguments, **named):
        if request.here is validate.validate.here:
            made.append(request.lane)
        return send(request, *arguments, **named)

    monkeypatch.setattr(sandbox, "send", counting)
    return made


@pytest.fixture
def unchecked(author, project):
    """A draft with a finding, whose content no other test has left a report of."""
    return Desk(author, written(author, project, request=f"Look {uuid.uuid4()}", gold=[{"name": "no_such_tool"}]))


def test_a_draft_is_validated_once_and_its_pages_then_come_with_their_findings(unchecked, validations):
    page = unchecked.text("task-gold")
    assert 'hx-trigger="load, task-changed' in page and "data-code=" not in page and not validations
    assert "data-code=" in unchecked.text("task-progress", section="gold", live="findings")
    page = unchecked.text("task-gold")
    assert 'hx-trigger="task-changed' in page and "data-code=" in page and "to look at" in page
    unchecked.text("task-verifiers")
    assert validations == [sandbox.UNHURRIED]


def test_an_accepted_task_shows_the_worker_s_report_under_today_s_thresholds(author, project, validations):
    desk = Desk(author, submitted(author, project, plan=str(uuid.uuid4())))
    validations.clear()
    require(project, min_steps=5)
    assert "at least 5 steps" in desk.text("task-gold") and not validations


def test_a_busy_process_has_the_page_ask_again_but_serves_one_that_is_waited_for(unchecked, monkeypatch):
    monkeypatch.setattr(sandbox.UNHURRIED, "places", 0)
    answer = unchecked.get("task-progress", section="gold")
    assert answer.status_code == 204 and "ask-again" in answer["HX-Trigger"]
    assert "data-code=" in unchecked.text("task-submit")


def test_findings_still_come_when_nothing_is_left_over_for_them(unchecked, validations, monkeypatch):
    monkeypatch.setattr(sandbox, "UNHURRIED_SECONDS", 0)
    assert "data-code=" in unchecked.text("task-progress", section="gold", live="findings")
    assert validations == [sandbox.UNHURRIED]


def test_findings_are_made_afresh_while_redis_is_away(unchecked, validations, settings):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        for _ in range(2):
            assert "data-code=" in unchecked.text("task-progress", section="gold", live="findings")
    assert len(validations) == 2


def test_the_index_of_requests_finds_what_comparing_them_all_would(author, project):
    chance, vocabulary = random.Random(0), [f"w{n}" for n in range(12)]

    def wording():
        return " ".join(chance.sample(vocabulary, chance.randint(1, 11)))

    tasks = [written(author, project, f"t{n}", request=wording()) for n in range(30)]
    found_any = 0
    for _ in range(60):
        edit(author, chance.choice(tasks), request=wording())
        task = now(chance.choice(tasks))
        words, others = set(task.request.split()), Task.objects.exclude(pk=task.pk).values_list("request", "pk")
        shares = [(len(words & set(text.split())) / len(words | set(text.split())), pk) for text, pk in others]
        expected = [pk for share, pk in sorted(shares, reverse=True) if share >= NEARLY_THE_SAME][:SHOWN]
        assert [other.pk for other in similar_tasks(author, task)] == expected
        found_any += bool(expected)
    assert found_any > 10
