"""Scripted agents for the task that raises an incident's impact."""

from goldsmith_runtime.task_file.spec import Step
from tests.model_server import plays
from tests.verification.trials.tasks import FIND, RAISE, task


def does(*calls, reply=None):
    return plays(task(), [Step(name=name, arguments=arguments) for name, arguments in calls], reply)


def right():
    return plays(task())


def sets(**values):
    return does(("find_incident_by_number", FIND), ("update_incident", {"incident_id": RAISE["incident_id"], **values}))
