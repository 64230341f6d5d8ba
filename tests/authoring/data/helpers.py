"""Drives a task's Data section, and reads its grid back."""

import re

from authoring import judging
from goldsmith_runtime.engine.session import open_session
from goldsmith_runtime.task_file.spec import StateVerifier, TaskSpec, TaskWorld
from tests.authoring.desk import Desk
from tests.authoring.importing import import_task


class DataDesk(Desk):
    def set(self, table, key, column, value):
        return self.saves("task-data-cell", {"table": table}, key=key, column=column, value=value)

    def add(self, table, **values):
        return self.saves("task-data-new", {"table": table}, **{f"cell.{name}": one for name, one in values.items()})

    def keys(self, **query):
        return re.findall(r'<tr data-key="([^"]+)"', self.text("task-data", **query))

    @property
    def changes(self):
        return self.spec.worlds[0].changes

    def session(self):
        return open_session(judging.case_of(self.task.project, self.spec).starts["itsm"])

    def rows(self, table):
        with self.session() as session:
            assert session.problems == []
            return {session.world.tables[table].key_of(row): row for row in session.rows(table)}


def data_desk(author, project, id="handover", gold=(), **use):
    use = TaskWorld(**{"world": "itsm", "seed": "harbourline", "user": "USER_002"} | use)
    steps = [{"name": name, "arguments": arguments} for name, arguments in gold]
    spec = TaskSpec(id=id, title=id, worlds=[use], gold=steps, verifiers=[StateVerifier(name="Matches gold")])
    return DataDesk(author, import_task(actor=author, project=project, spec=spec)[0])
