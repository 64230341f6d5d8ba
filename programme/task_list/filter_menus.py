"""The menus that narrow the task list and the charts."""

from typing import get_args

from django.db.models import Count, QuerySet

from authoring import selectors
from authoring.models import Hold, Label, Split, Task
from core.models import Project, User
from goldsmith_runtime.task_file.spec import Tier
from programme.task_list.cached_counts import recently
from programme.task_list.filters import Filter


def label_counts(tasks: QuerySet[Task], kind: str) -> dict[str, int]:
    labels = Label.objects.filter(kind=kind, task__in=tasks.values("pk"))
    return dict(labels.values_list("value").annotate(count=Count("pk")).order_by("value"))


def filter_context(user: User, project: Project, chosen: Filter) -> dict[str, object]:
    """Build the menus. One with nothing to choose between is left out, so a new project's list stays plain."""
    menus = []
    for name, labels in recently(user, project, "menus", selectors.visible_tasks(user, project), _choices).items():
        value = chosen.given.get(name, "")
        if offered := ({value: value} if value else {}) | labels:
            menus.append((name, value, list(offered.items())))
    if chosen.split or Hold.objects.exists():
        menus.append(("split", chosen.split, [(Split.HELD_OUT, "Held out"), (Split.PUBLIC, "Not held out")]))
    return {"project": project, "chosen": chosen, "menus": menus}


def _choices(visible: QuerySet[Task]) -> dict[str, dict[str, str]]:
    worlds, tiers = label_counts(visible, Label.Kind.WORLD), set(visible.values_list("tier", flat=True).distinct())
    authors = User.objects.filter(pk__in=visible.values("author"))
    return {
        "world": {name: name for name in worlds} if len(worlds) > 1 else {},
        "tier": {tier: tier.capitalize() for tier in get_args(Tier) if tier in tiers},
        "tag": {tag: tag for tag in label_counts(visible, Label.Kind.TAG)},
        "author": {str(pk): name for pk, name in authors.values_list("pk", "name")},
        "tool": {},
        "section": {},
    }
