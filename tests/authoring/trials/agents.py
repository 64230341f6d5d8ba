"""Scripted agents for the task that raises an incident's impact."""

from tests.model_server import plays
from tests.verification.trials.tasks import FIND, RAISE, task
from verification.spec import Step


def does(*calls, reply=None):
    return plays(task(), [Step(name=name, arguments=arguments) for name, arguments in calls], reply)


def right():
    return plays(task())


def sets(**values):
    return does(("find_incident_by_number", FIND), ("update_incident", {"incident_id": RAISE["incident_id"], **values}))
