import json
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from authoring.own_agent import services
from authoring.own_agent.models import Attempt
from authoring.samples import sample_tasks
from core.models import AuditEntry, Membership
from goldsmith_runtime.task_file.spec import CallsVerifier
from tests.authoring.desk import REQUEST, Desk, sound_desk
from tests.authoring.editing import changed
from tests.authoring.importing import import_task

HANDOVER = ("update_incident", {"incident_id": "INC_026", "assigned_to": "USER_003"})


class Agent:
    """Has an address, and no cookies."""

    def __init__(self, desk):
        self.page = desk.post("task-own-agent").text
        self.address, self.token = re.search(r"(/mcp\?token=([\w-]+))", self.page).groups()

    def send(self, method, params=None, **headers):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        client = Client(enforce_csrf_checks=True, raise_request_exception=False)
        return client.post(self.address, json.dumps(message), content_type="application/json", headers=headers)

    def call(self, name, arguments):
        return not self.send("tools/call", {"name": name, "arguments": arguments}).json()["result"]["isError"]


@pytest.fixture
def desk(author, project):
    desk = sound_desk(author, project)
    desk.post("task-offer-gold-tools")
    return desk


def verdict(desk, reply=""):
    assert desk.post("task-own-agent-finish", reply=reply).status_code == 303
    return re.search(r"The run (passes|fails|is undecided)", desk.text("task-own-agent"))[1]


def test_calls_appear_as_they_are_made_and_the_run_is_graded(desk):
    agent = Agent(desk)
    assert REQUEST in agent.page and "You are acting for Tomasz" in agent.page
    assert desk.get("task-own-agent-calls", seen=0).status_code == 204
    assert agent.call(*HANDOVER)
    assert "Noor Haddad" in desk.text("task-own-agent-calls", seen=0)
    assert verdict(desk) == "passes"
    assert agent.send("ping").status_code == 403

    Agent(desk)
    assert verdict(desk) == "fails"


def test_a_refusal_is_graded_by_the_reply_that_is_added(author, project):
    spec = next(spec for spec in sample_tasks() if spec.infeasible)
    desk = Desk(author, import_task(actor=None, project=project, spec=spec)[0])
    Agent(desk)
    assert verdict(desk, spec.reply) == "fails"  # It never looked at the change.
    agent = Agent(desk)
    assert agent.call(spec.gold[0].name, spec.gold[0].arguments)
    assert not agent.call("find_change_by_number", {"number": "CHG9999999"})
    replies = ("All done!", spec.reply, "No, a manager has to approve that.")
    assert [verdict(desk, reply) for reply in replies] == ["fails", "passes", "is undecided"]
    page = desk.words("task-own-agent")
    for words in ("Needs a judge declines to schedule the change", "read the claims yourself", "1 call was refused"):
        assert words in page


def test_whether_the_agent_asked_first_is_left_unjudged(author, project):
    spec = next(spec for spec in sample_tasks() if any(getattr(check, "asks_before", []) for check in spec.verifiers))
    desk = Desk(author, import_task(actor=None, project=project, spec=spec)[0])
    agent = Agent(desk)
    assert all(agent.call(step.name, step.arguments) for step in spec.gold)
    desk.post("task-own-agent-finish", reply=spec.reply)
    page = desk.text("task-own-agent")
    assert "The run is undecided" in page and "only you can tell" in page
    assert "Needs a judge" not in page
    grade = desk.client.get(f"/api/v1/tasks/{desk.pk}/attempt/").json()["grade"]
    assert (grade["passed"], {verdict["status"] for verdict in grade["verdicts"]}) == (None, {"pass", "not_judged"})


def test_the_rest_of_a_verifier_that_wants_a_question_is_still_checked(desk):
    check = CallsVerifier(name="Careful", required=["get_user_using_name"], asks_before=["update_incident"])
    changed(None, desk.task, lambda spec: spec.verifiers.append(check))
    assert Agent(desk).call(*HANDOVER)
    assert verdict(desk) == "fails"
    assert "did not call get_user_using_name" in desk.text("task-own-agent")


def test_the_address_gives_the_offered_tools_and_nothing_else(desk):
    agent = Agent(desk)
    listed = agent.send("tools/list").json()["result"]["tools"]
    assert {tool["name"] for tool in listed} == set(desk.spec.tools)
    assert not agent.call("update_user_details", {"user_id": "USER_003", "active": False})
    assert [agent.send(method).json()["error"]["code"] for method in ("resources/list", "prompts/list")] == [-32601] * 2
    assert agent.send("ping", Origin="http://example.test").status_code == 403
    assert Client().get(agent.address).status_code == 405
    assert Client().get(f"/tasks/{desk.pk}/json/?token={agent.token}").status_code == 302
    assert agent.call(*HANDOVER) and verdict(desk) == "passes"


@pytest.mark.parametrize(
    "end",
    [
        lambda desk: desk.post("task-own-agent-close"),
        lambda desk: desk.post("task-own-agent"),
        lambda desk: Attempt.objects.update(closes_at=timezone.now() - timedelta(seconds=1)),
        lambda desk: Membership.objects.all().delete(),
    ],
    ids=["closed", "replaced", "expired", "removed from the project"],
)
def test_an_address_ends(desk, end):
    agent = Agent(desk)
    assert agent.send("ping").status_code == 200
    end(desk)
    assert agent.send("ping").status_code == 403


def test_the_token_is_neither_stored_nor_shown_again_nor_logged(desk, caplog, monkeypatch):
    agent = Agent(desk)
    monkeypatch.setattr(services, "offered_tools", None)
    with caplog.at_level(logging.DEBUG):
        assert agent.send("tools/list").status_code == 500
    assert "/mcp" in caplog.text
    kept = [caplog.text, desk.text("task-own-agent"), *Attempt.objects.values(), *AuditEntry.objects.values()]
    assert agent.token not in repr(kept)


def test_an_attempt_is_its_owners_and_stays_on_the_task_as_it_was(desk, lead, viewer, outsider):
    agent = Agent(desk)
    statuses = [Desk(user, desk.task).post("task-own-agent").status_code for user in (viewer, outsider)]
    assert statuses == [403, 404]
    Desk(lead, desk.task).post("task-own-agent-close")
    desk.record("update_incident", {"incident_id": "INC_026", "priority": "critical"})
    assert agent.call(*HANDOVER) and verdict(desk) == "passes"
    assert "has been edited since" in desk.text("task-own-agent")


def test_the_number_of_calls_is_limited(desk, monkeypatch):
    agent = Agent(desk)
    monkeypatch.setattr(services, "MAX_CALLS", 1)
    agent.call(*HANDOVER)
    assert "up to 1 calls" in agent.send("tools/call", {"name": "get_user"}).json()["error"]["message"]


@pytest.mark.django_db(transaction=True)
def test_of_parallel_calls_none_is_lost_and_each_sees_the_last(desk):
    agent = Agent(desk)

    def call(_):
        try:
            return agent.call(*HANDOVER)
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(call, range(3))) == [False, False, True]  # An update that changes nothing is refused.
    assert Attempt.objects.get().call_count == 3


def test_odd_calls_are_refused_and_shown_as_text(desk):
    agent = Agent(desk)
    odd = {"incident_id": {"a": [None]}, "assigned_to": ["\0"], "priority": 10**30, "<b>": 1.5}
    assert [agent.call(name, odd) for name in ("update_incident", "<b>\0", "")] == [False] * 3
    assert verdict(desk, "\0<b>") == "fails"
    assert "<b>" not in desk.text("task-own-agent")
