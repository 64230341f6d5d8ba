"""Narrowing a list of tasks, and keeping a filter under a name."""

from dataclasses import asdict, dataclass, fields
from typing import Self
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404, QueryDict

from authoring import selectors
from authoring.drafts.labels import as_label
from authoring.held_out.selectors import is_held_out
from authoring.models import Label, SavedFilter, Split, Task
from authoring.selectors import is_id
from core.access import Actor, require
from core.models import Project, User
from goldsmith_runtime.errors import UserError
from worlds.inputs.fields import typed_text

ARCHIVED = "archived"  # chosen where a state is, although an archived task has a state as well
MAX_NAME = 60
MAX_SAVED = 100


@dataclass(frozen=True)
class Filter:
    """What a list of tasks is narrowed by. An empty field narrows nothing."""

    q: str = ""
    state: str = ""
    world: str = ""
    tier: str = ""
    tag: str = ""
    author: str = ""  # a person's id
    tool: str = ""
    section: str = ""
    split: str = ""  # that a new release would put the task in

    @classmethod
    def read(cls, query: QueryDict) -> Self:
        return cls(**{field.name: as_label(typed_text(query, field.name)) for field in fields(cls)})

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    @property
    def query(self) -> str:
        return urlencode(self.given)

    def narrow(self, tasks: QuerySet[Task]) -> QuerySet[Task]:
        """Apply every field but the state."""
        tasks = selectors.matching(tasks, self.q)
        for kind in (Label.Kind.WORLD, Label.Kind.TAG, Label.Kind.TOOL, Label.Kind.SECTION):
            if value := getattr(self, kind):
                tasks = tasks.filter(pk__in=Label.objects.filter(kind=kind, value=value).values("task"))
        if self.tier:
            tasks = tasks.filter(tier=self.tier)
        if self.split:
            tasks = tasks.filter(is_held_out()) if self.split == Split.HELD_OUT else tasks.exclude(is_held_out())
        if self.author:
            tasks = tasks.filter(author=int(self.author)) if is_id(self.author) else tasks.none()
        return tasks

    def apply(self, tasks: QuerySet[Task]) -> QuerySet[Task]:
        found = self.narrow(tasks)
        return found if self.state in ("", ARCHIVED) else found.filter(state=self.state)

    def tasks(self, actor: Actor, project: Project) -> QuerySet[Task]:
        return self.apply(selectors.visible_tasks(actor, project, archived=self.state == ARCHIVED))


def chosen_in(query: QueryDict, tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Return the tasks that the query names as `task`, or if it names none, those that match its filter.

    A named task may have been archived since the page was drawn, which holds up none of the others.
    """
    named = set(query.getlist("task")) - {""}
    if not named:
        return Filter.read(query).apply(tasks).order_by("pk")
    found = tasks.filter(pk__in=list(filter(is_id, named))).order_by("pk")
    if not found.exists():
        raise Http404
    return found


def save_filter(*, actor: User, project: Project, name: str, chosen: Filter) -> SavedFilter:
    """Save a filter for this person alone, replacing one of the same name."""
    require(actor, project, "view")
    if not 0 < len(name) <= MAX_NAME:
        raise UserError(f"Give the filter a name of up to {MAX_NAME} characters.")
    if project.saved_filters.filter(owner=actor).exclude(name=name).count() >= MAX_SAVED:
        raise UserError(f"You have {MAX_SAVED} saved filters in this project. Remove one first.")
    return project.saved_filters.update_or_create(owner=actor, name=name, defaults={"query": chosen.query})[0]


def remove_filter(*, actor: User, project: Project, name: str) -> None:
    require(actor, project, "view")
    project.saved_filters.filter(owner=actor, name=name).delete()
