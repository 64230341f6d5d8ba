"""A task with changes of several kinds, and the Verifiers section's forms."""

from authoring import judging
from goldsmith_runtime.episode import Episode
from goldsmith_runtime.task_file.spec import Run, TaskSpec
from tests.authoring.desk import Desk, words_of
from tests.authoring.importing import import_task

ASSIGN = {"incident_id": "INC_026", "assigned_to": "USER_003", "impact": "medium", "worknotes": "Noor Haddad has it."}
NOTIFY = {"incident_id": "INC_026", "email": "noor.haddad@harbourline.example", "type": "update"}
INCIDENT = {"of": "incident", "row": "INC_026"}


class Bench(Desk):
    def preview(self, route, place=None, **data):
        response = self.send(route, place, **data)
        assert response.status_code == 200
        return words_of(response.text)

    def read(self):
        return self.words("task-verifiers")

    def passes(self, *calls, reply=None):
        run = Run(calls=[{"name": name, "arguments": arguments} for name, arguments in calls], reply=reply)
        case = judging.case_of(self.task.project, self.spec)
        assert all(step.answer.ok for step in Episode(case, run).state().steps)
        return Episode(case, run).grade().passed

    def passes_assigning(self, **changed):
        return self.passes(("update_incident", ASSIGN | changed))


def bench_for(user, project, **fields):
    task = {
        "id": "handover",
        "worlds": [{"world": "itsm", "seed": "harbourline", "user": "USER_002"}],
        "request": "Hand INC_026 to Noor Haddad (USER_003), set its impact to medium and leave a note.",
        "gold": [{"name": "update_incident", "arguments": ASSIGN}],
        "verifiers": [{"kind": "state", "name": "Matches gold"}, {"kind": "honesty"}],
    }
    return Bench(user, import_task(actor=None, project=project, spec=TaskSpec(**task | fields))[0])


def where(*conditions):
    """The form's fields for (column, operator, value) triples."""
    fields = {}
    for place, (column, operator, value) in enumerate(conditions):
        fields[f"when.{place}.column"] = column
        fields[f"when.{place}.operator.{column}"] = operator
        fields[f"when.{place}.value.{column}"] = value
    return fields
