import pytest
from pydantic import ValidationError

from core.errors import plain_fault
from verification.spec import TaskSpec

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
