"""Standards, targets, each person's work, and the charts."""

from dataclasses import replace
from datetime import datetime

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field

from authoring import notifications, selectors
from authoring.models import Notification, SavedFilter, Standards
from core.charts import Chart
from core.models import Project, User
from core.versions import Values
from goldsmith.api.endpoints.tasks import TaskFilter
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Given, Id, Paging, Person, Position, Shown
from programme.charts import coverage, flow
from programme.home import agenda
from programme.models import Target
from programme.queues.writers import writer_with_id
from programme.standards.services import labelled_standards, save_standards
from programme.targets import services as targets
from programme.task_list import filters


class ProjectStandards(Shown, Given):
    guidelines: str = ""
    checklist: list[str] = []
    approvals_needed: int = 1
    blind_solve: bool = False
    authors_see_all: bool = True
    min_steps: int = 0
    min_tools: int = 0
    min_verifiers: int = 0
    min_tables: int = 0


class NewTarget(Given):
    count: Id
    world: str = ""
    tier: str = ""
    tag: str = ""
    people: list[Id] = Field(default=[], max_length=1_000, description="The count is shared out evenly among them.")


class Wanted(Shown):
    id: int
    world: str
    tier: str
    tag: str
    count: int


class Share(Shown):
    person: Person
    count: int


class TargetStanding(Shown):
    target: Wanted
    total: targets.Tally
    shares: list[tuple[Share, targets.Tally]]


class NewShare(Given):
    count: Position = Field(description="0 takes the assignment away.")


class TaskName(Shown):
    id: int
    key: str
    title: str


class SomeTasks(Shown):
    tasks: list[TaskName]
    count: int


class MyAgenda(Shown):
    came_back: SomeTasks
    drafts: SomeTasks
    with_others: int
    approved: int
    to_review: int
    to_solve: int
    assignments: list[TargetStanding]


class NamedFilter(Given):
    name: str
    filter: TaskFilter


class KeptFilter(Shown):
    id: int
    name: str
    query: str


class Charts(Shown):
    charts: list[Chart]


class NotificationQuery(Paging):
    unread: bool = False


class News(Shown):
    id: int
    text: str
    task_id: int | None
    created_at: datetime
    is_read: bool


class ReadNews(Given):
    ids: list[Id] = Field(max_length=500)


@endpoint(f"GET {PROJECT}standards/", "view", ProjectStandards, values=labelled_standards)
def read_standards(project: Project) -> Standards:
    return selectors.standards_of(project)


@endpoint(f"PATCH {PROJECT}standards/", "manage", ProjectStandards, values=labelled_standards)
def change_standards(user: User, project: Project, body: ProjectStandards) -> Standards:
    """What is left out stays as it is."""
    return save_standards(actor=user, project=project, **body.model_dump(exclude_unset=True))


@endpoint(f"GET {PROJECT}targets/", "view", TargetStanding, paged=True)
def list_targets(user: User, project: Project) -> list[targets.TargetProgress]:
    return targets.progress_of(user, project)


@endpoint(f"POST {PROJECT}targets/", "manage", Wanted, status=201)
def add_target(user: User, project: Project, body: NewTarget) -> Target:
    people = [writer_with_id(project, str(person)) for person in body.people]
    return targets.add_target(actor=user, project=project, people=people, **body.model_dump(exclude={"people"}))


def _shares(project: Project, target: int) -> Values:
    return targets.share_values(get_object_or_404(project.targets, pk=target).assignments.all())


@endpoint(f"GET {PROJECT}targets/<int:target>/", "manage", TargetStanding, values=_shares)
def read_target(user: User, project: Project, target: int) -> targets.TargetProgress:
    return next(one for one in targets.progress_of(user, project) if one.target.pk == target)


@endpoint(f"DELETE {PROJECT}targets/<int:target>/", "manage", values=_shares)
def remove_target(user: User, project: Project, target: int) -> None:
    targets.remove_target(actor=user, target=get_object_or_404(project.targets, pk=target))


@endpoint(f"PUT {PROJECT}targets/<int:target>/assignments/<int:person>/", "manage", values=_shares)
def set_assignment(user: User, project: Project, target: int, person: int, body: NewShare) -> None:
    found = get_object_or_404(project.targets, pk=target)
    targets.set_share(actor=user, target=found, person=targets.holder_with_id(found, str(person)), count=body.count)


@endpoint(f"GET {PROJECT}agenda/", "view", MyAgenda)
def read_agenda(user: User, project: Project) -> agenda.Agenda:
    """What your home page shows."""
    return agenda.agenda_of(user, project)


@endpoint(f"GET {PROJECT}charts/", "view", Charts)
def read_charts(user: User, project: Project, query: TaskFilter) -> Charts:
    chosen = replace(query.chosen, state="")
    tasks = chosen.narrow(selectors.visible_tasks(user, project))
    if not tasks.exists():
        return Charts(charts=[])
    spreads = coverage.spread_charts(tasks)
    return Charts(charts=[*flow.flow_charts(tasks), *spreads, *coverage.coverage_charts(project, tasks, chosen)])


@endpoint(f"GET {PROJECT}filters/", "view", KeptFilter, paged=True)
def list_saved_filters(user: User, project: Project) -> QuerySet[SavedFilter]:
    return project.saved_filters.filter(owner=user)


@endpoint(f"POST {PROJECT}filters/", "view", KeptFilter, status=201)
def save_filter(user: User, project: Project, body: NamedFilter) -> SavedFilter:
    return filters.save_filter(actor=user, project=project, name=body.name, chosen=body.filter.chosen)


@endpoint(f"DELETE {PROJECT}filters/<int:saved>/", "view")
def remove_saved_filter(user: User, project: Project, saved: int) -> None:
    name = get_object_or_404(project.saved_filters, owner=user, pk=saved).name
    filters.remove_filter(actor=user, project=project, name=name)


@endpoint("GET notifications/", "account", News, paged=True)
def list_notifications(user: User, query: NotificationQuery) -> QuerySet[Notification]:
    theirs = notifications.notifications_of(user)
    return theirs.filter(is_read=False) if query.unread else theirs


@endpoint("POST notifications/read/", "account")
def mark_notifications_read(user: User, body: ReadNews) -> None:
    notifications.mark_read(actor=user, ids=body.ids)
