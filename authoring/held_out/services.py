"""Holding tasks out and lifting that. Neither is an edit, so a task keeps its hash and its approvals."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from authoring.held_out.selectors import is_held_out, is_published, standing_of
from authoring.models import Hold, Mark, Publication, Task
from authoring.secrecy import kinship
from core import audit
from core.access import Actor, require
from core.models import Project
from goldsmith_runtime.english import counted
from goldsmith_runtime.errors import UserError

MAX_REASON = 1_000
NAMED = 5
AT_ONCE = 2_000


@transaction.atomic
def hold_out(*, actor: Actor, task: Task) -> bool:
    """Hold the task out, and say whether that changed anything."""
    require(actor, task.project, "manage")
    return hold_all(actor, task.project, Task.objects.filter(pk=task.pk)) > 0


@transaction.atomic
def hold_all(actor: Actor, project: Project, tasks: QuerySet[Task], **details: str) -> int:
    """Hold out all the tasks or none, and count those that had no hold of their own. The caller checks the actor."""
    lock()
    # One that is held out already stays so even if it has also been published, so only the others are refused.
    if published := list(tasks.filter(is_published()).exclude(is_held_out()).order_by("key")[: NAMED + 1]):
        raise UserError(f"{why_too_late(published)} A task that has been published cannot be held out.")
    now, new = timezone.now(), dict(tasks.filter(hold=None).exclude(is_published()).values_list("pk", "key"))
    Hold.objects.bulk_create(Hold(task_id=pk, by=actor, at=now) for pk in new)
    holders = Hold.objects.filter(at=now).values("task")
    kin = Task.objects.filter(kinship.covered_by(holders, also_freed=True))
    again = kin.exclude(pk__in=Publication.objects.values("task"))
    Mark.objects.filter(task__in=again, freed=True).update(freed=False)
    again.exclude(freed_request="").update(freed_request="")
    kinship.gather_requests(holders)
    for key in new.values():
        audit.record(actor=actor, project=project, action="task.held_out", subject=key, **details)
    return len(new)


def hold_imported(actor: Actor, project: Project, keys: list[str]) -> str:
    """Hold out the tasks that were held out where they come from, and return a note that says what was done."""
    too_late: list[str] = []
    for start in range(0, len(keys), AT_ONCE):
        free = project.tasks.filter(key__in=keys[start : start + AT_ONCE]).exclude(is_held_out())
        too_late += free.filter(is_published()).values_list("key", flat=True)
        chosen = list(free.exclude(is_published()).values_list("pk", flat=True))
        hold_all(actor, project, Task.objects.filter(pk__in=chosen), source="an import")
    note = f"Held out here, as where they come from: {counted(len(keys) - len(too_late), 'task')}."
    return note + (f" Not held out, since this site has published them: {listed(too_late)}." if too_late else "")


@transaction.atomic
def lift(*, actor: Actor, task: Task, reason: str) -> bool:
    """End the task's own hold, or else free it alone from those of its kin. Say whether it was held out."""
    require(actor, task.project, "manage")
    if not 0 < len(reason := reason.replace("\0", "").strip()) <= MAX_REASON:
        raise UserError(f"Say why it may now be published, in up to {MAX_REASON:,} characters.")
    lock()
    hold, details = standing_of(task).hold, {"reason": reason}
    if hold is None:
        return False
    if hold.task == task:
        hold.delete()
    elif hold.task.project_id == task.project_id:
        _free(task)
        details["held_by"] = hold.task.key
    else:
        raise UserError("It is held out in another project, which has the same task. A lead there can lift that.")
    audit.record(actor=actor, project=task.project, action="task.hold_lifted", subject=task.key, **details)
    return True


def _free(task: Task) -> None:
    kinship.gather_requests(kinship.holders_over(task))  # or a mark that it is yet to get would cover it again
    task.marks.update(freed=True)
    Task.objects.filter(pk=task.pk).update(freed_request=F("request_mark"))


def lock() -> None:
    """Make holding out and publishing take turns across the site, since a task's kin can be in any project."""
    Project.objects.select_for_update(no_key=True).order_by("pk").first()


def why_too_late(published: list[Task]) -> str:
    return " ".join([*map(_how_published, published[:NAMED]), *(["So were others."] if published[NAMED:] else [])])


def listed(keys: Iterable[str]) -> str:
    names = sorted(keys)
    return ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED:,} more" if names[NAMED:] else "")


def _how_published(task: Task) -> str:
    found = standing_of(task).publication
    assert found
    if found.task.project_id != task.project_id:
        return f"{task.key} was published by another project, which has the same task."
    if found.task == task:
        return f"{task.key} was published in release {found.version}."
    return f"{task.key} has the same request as a task that was published in release {found.version}."
