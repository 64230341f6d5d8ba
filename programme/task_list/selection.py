"""Reads which tasks were ticked in a list that may be out of date, and says why some were left as they were."""

from collections import defaultdict
from dataclasses import dataclass

from django.http import Http404, QueryDict

from authoring import selectors
from authoring.models import Task
from authoring.selectors import is_id
from core.models import Project, User
from goldsmith_runtime.english import counted, shortened
from goldsmith_runtime.errors import UserError
from programme.task_list.bulk_actions import MAX_AT_ONCE, Outcome
from programme.task_list.filters import Filter

NAMED = 5  # for each reason


@dataclass(frozen=True)
class Ticked:
    tasks: list[Task]  # with any that have been archived or restored since
    authors_seen: dict[int, str]
    out_of_sight: int = 0  # how many the list showed that the person can no longer open


def read(user: User, project: Project, data: QueryDict) -> Ticked:
    """Find the ticked tasks. The list sends `author.ID` for each of its rows, and `task` for those that are ticked."""
    rows = {name.removeprefix("author."): data.get(name, "") for name in data if name.startswith("author.")}
    authors = {int(pk): author for pk, author in rows.items() if is_id(pk)}
    if "all" in data:
        return Ticked(list(Filter.read(data).tasks(user, project).order_by("pk")[: MAX_AT_ONCE + 1]), authors)
    if not (named := set(data.getlist("task")) - {""}):
        raise UserError("Tick the tasks first.")
    visible = selectors.visible_tasks(user, project, archived=None)
    tasks = list(visible.filter(pk__in=list(filter(is_id, named))).order_by("pk"))
    missing = named - {str(task.pk) for task in tasks}
    if missing - rows.keys():
        raise Http404
    return Ticked(tasks, authors, len(missing))


def why_left(outcome: Outcome, out_of_sight: int) -> str:
    titles = defaultdict(list)
    for task, reason in outcome.refused:
        titles[reason].append(f"“{shortened(task.title)}”")
    lines = [counted(len(outcome.refused) + out_of_sight, "task was left as it was.", "tasks were left as they were.")]
    for reason, own in titles.items():
        which = ", ".join(own) if len(own) <= NAMED else f"{len(own):,} tasks, such as {own[0]}"
        lines.append(f"{which}: {reason}")
    if out_of_sight:
        lines.append(f"{counted(out_of_sight, 'task')}: You can no longer open it.")
    return "\n".join(lines)
