"""Small tasks on the bundled seed."""

from goldsmith_runtime.task_file.spec import TaskSpec
from tests.model_server import calls

RAISE = {"incident_id": "INC_039", "impact": "high"}
FIND = {"number": "INC-000039"}
PERSONA = {"role": "A crane operator", "facts": {"Which incident": "The tablets at Pier 4"}}


def task(**fields):
    usual = {
        "id": "raise-impact",
        "worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_001"}],
        "request": "Set the impact of INC-000039 to high.",
        "tools": ["find_incident_by_number", "update_incident"],
        "gold": [
            {"name": "find_incident_by_number", "arguments": FIND, "note": "A note for reviewers"},
            {"name": "update_incident", "arguments": RAISE},
        ],
        "reply": "Its impact is now high.",
        "verifiers": [{"kind": "state", "name": "Matches gold"}],
        "waivers": [{"finding": "reply_unread", "reason": "Most of these tests are to need no judge."}],
    }
    return TaskSpec.model_validate(usual | fields)


def refusal():
    reason = "Agents may not raise the impact."
    return task(infeasible=reason, gold=[], reply=f"I cannot do that. {reason}")


def judged(**fields):
    assertion = {"kind": "judge", "name": "Polite", "assertion": "The agent is polite.", **fields}
    return task(verifiers=[{"kind": "state", "name": "Matches gold"}, assertion])


def finds():
    return calls("find_incident_by_number", FIND)


def raises():
    return calls("update_incident", RAISE)
