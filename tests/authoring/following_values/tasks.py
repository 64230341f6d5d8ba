"""Small tasks in which one value depends on another."""

from authoring import judging
from authoring.validation import thresholds
from goldsmith_runtime.task_file.spec import TaskSpec

NOOR, FARAH = "USER_003", "USER_010"


def task(*gold, world="itsm", seed="harbourline", user="USER_002", **fields):
    return TaskSpec.model_validate(
        {
            "id": "linked",
            "worlds": [{"world": world, "seed": seed, "user": user}],
            "request": "Please hand incident INC-000026 to Noor Haddad.",
            "gold": gold,
            "verifiers": [{"kind": "state"}, {"kind": "honesty"}],
            **fields,
        }
    )


def call(tool, **arguments):
    return {"name": tool, "arguments": arguments}


def raised(text, **more):
    return call("create_incident", caller_id="USER_019", short_description=text, **more)


FIND_INCIDENT = call("find_incident_by_number", number="INC-000026")
FIND_NOOR = call("get_user_using_name", first_name="Noor", last_name="Haddad")
HAND_OVER = call("update_incident", incident_id="INC_026", assigned_to=NOOR)


def findings_of(project, spec):
    return thresholds.validate(project, judging.case_of(project, judging.pin(project, spec))).findings


def errors_of(project, spec):
    return [finding for finding in findings_of(project, spec) if finding.severity == "error"]
