import json

import pytest
from django.urls import reverse
from pydantic import ValidationError

from core.limits import Limit
from goldsmith_runtime.errors import plain_fault
from goldsmith_runtime.task_file.spec import TaskSpec
from tests.forms import opened
from tests.programme.programme import written

TASK = {"id": "t", "worlds": [{"world": "itsm"}]}
STEPS = [{"name": "list_incidents"}] * 501


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"gold": STEPS}, "gold: there can be up to 500 steps, and this has 501"),
        ({"verifiers": [{"kind": "state"}] * 600}, "verifiers: there can be up to 500 verifiers, and this has 600"),
        ({"id": "x" * 1200}, "id: this can have up to 200 characters, and has 1,200"),
        ({"worlds": []}, "worlds: this cannot be empty"),
        ({"variants": [{"name": "a"}, {"name": ""}]}, "variants 2, name: this cannot be empty"),
        ({"demands": {"reply": {"at_least": 0}}}, "demands, reply, at_least: this should be at least 1"),
        ({"gold": [{}]}, "gold 1, name: this key is missing"),
        ({"tags": "one"}, "tags: this should be a list, in [ ]"),
        ({"clock_ticks": "perhaps"}, "clock_ticks: this should be true or false"),
        ({"parameters": {"a": "same", "b": "same"}}, "two parameters have the same value"),
    ],
)
def test_a_fault_is_put_in_plain_words(fields, said):
    with pytest.raises(ValidationError) as refusal:
        TaskSpec.model_validate(TASK | fields)
    assert plain_fault(refusal.value.errors()[0]) == said


def test_the_api_refuses_at_a_limit_in_plain_words(client, lead, project):
    client.force_login(lead)
    answer = client.post("/api/v1/notifications/read/", {"ids": [1] * 501}, "application/json")
    assert answer.json()["error"]["message"] == "ids: there can be up to 500 ids, and this has 501."
    answer = client.get("/api/v1/projects/", {"page_size": 501})
    assert answer.json()["error"]["message"] == "page_size: this should be at most 500."


@pytest.mark.parametrize(
    ("address", "typed", "said"),
    [
        ("/tokens", {"name": "x" * 120}, "This can have up to 100 characters, and has 120."),
        ("/p/helpdesk/invitations", {"places": 5000}, "Give a number from 1 to 1,000."),
        ("/p/helpdesk/invitations", {"role": "queen"}, "That is not one of the choices"),
        ("/p/helpdesk/standards/", {"min_steps": 501}, "Give a number from 0 to 500."),
    ],
)
def test_a_form_refuses_at_a_limit_in_plain_words(lead, address, typed, said):
    assert said in opened(lead, address).send(**typed).text


def test_a_task_at_a_limit_is_refused_in_plain_words_on_its_page_and_in_the_api(client, lead, project):
    client.force_login(lead)
    task, said = written(lead, project), "gold: there can be up to 500 steps, and this has 501."
    change = {"version": task.version, "spec": {"gold": STEPS}}
    assert said in client.patch(f"/api/v1/tasks/{task.pk}/", change, "application/json").json()["error"]["message"]
    typed = {"version": task.version, "content": json.dumps(task.spec.to_json() | {"gold": STEPS})}
    assert "there can be up to 500 steps" in client.post(reverse("task-json", args=[task.pk]), typed).text


def test_the_api_says_its_limit_on_requests_in_plain_words(client, lead, monkeypatch):
    client.force_login(lead)
    monkeypatch.setattr(Limit, "spend", lambda self, who: 7)
    said = client.get("/api/v1/projects/").json()["error"]["message"]
    assert said == "A person can send 1,200 requests a minute. Try again in 7 s."
