import hashlib
import re
from collections import defaultdict

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Q

DERIVED = re.compile(r"Copied from (.+)|Appended “.*” \((.+)\)", re.DOTALL)


def mark_tasks(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Each task gets the mark of its request. Its history says which tasks it was copied from or had appended."""
    tasks, snapshots, marks = (
        apps.get_model("authoring", name).objects.using(editor.connection.alias)
        for name in ("Task", "Snapshot", "Mark")
    )
    ids, values = {}, defaultdict(set)
    for pk, project, key, request in tasks.values_list("pk", "project", "key", "request").iterator():
        ids[project, key] = pk
        if words := " ".join(request.casefold().split()):
            values[pk].add(hashlib.sha256(words.encode()).hexdigest())
    derived = snapshots.filter(Q(summary__startswith="Copied from ") | Q(summary__startswith="Appended “"))
    for pk, project, summary in derived.order_by("pk").values_list("task", "task__project", "summary"):
        if (found := DERIVED.fullmatch(summary)) and (source := ids.get((project, found[1] or found[2]))):
            values[source].add(f"task {source}")
            values[pk] |= values[source]
    made = (marks.model(task_id=pk, value=value) for pk, own in values.items() for value in sorted(own))
    marks.bulk_create(made, batch_size=400)


def end_stranded_solves(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Someone who had lost the right to write could not end their solve, which went on hiding its task from them."""
    solves = apps.get_model("authoring", "Solve").objects.using(editor.connection.alias)
    for solve in solves.filter(finished_at=None, solver__is_admin=False):
        task = solve.revision.task
        if not task.project.memberships.filter(user=solve.solver_id).exclude(role="viewer").exists():
            task.readers.add(solve.solver_id)
            solve.delete()


class Migration(migrations.Migration):
    dependencies = [("authoring", "0005_marks_and_lapses")]

    operations = [migrations.RunPython(step, migrations.RunPython.noop) for step in (mark_tasks, end_stranded_solves)]
