"""Projects, their members, invitations, jobs and the audit log."""

from datetime import date, datetime

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field
from rest_framework.request import Request

from core import projects
from core.access import role_of, visible_projects
from core.accounts import invitations
from core.accounts.services import full_link, person_with_email
from core.models import AuditEntry, Invitation, Job, Membership, Project, Role, User
from core.versions import Values
from goldsmith.api.routing import PROJECT, endpoint
from goldsmith.api.shapes import Given, Id, JobStatus, Paging, Person, Shown
from programme.audit_log import log


class ProjectName(Shown):
    slug: str
    name: str


class NewProject(Given):
    name: str = Field(min_length=1, max_length=100)


class Member(Shown):
    user: Person
    role: Role


class NewMember(Given):
    email: str
    role: Role


class NewInvitation(Given):
    role: Role
    days: int = Field(default=7, ge=1, le=invitations.MAX_DAYS)
    places: int = Field(default=1, ge=1, le=invitations.MAX_PLACES)


class OpenInvitation(Shown):
    id: int
    role: Role
    created_by: Person
    expires_at: datetime
    places_left: int


class InvitationLink(Shown):
    invitation: OpenInvitation
    link: str = Field(description="Not shown again.")


class JobQuery(Paging):
    state: str = ""
    kind: str = ""


class AuditQuery(Paging):
    q: str = Field(default="", max_length=300, description="Words of a subject, its task's title or a person's name.")
    person: Id | None = None
    action: str = ""
    since: date | None = None
    until: date | None = None


class LogEntry(Shown):
    id: int
    at: datetime
    actor: Person | None = Field(description="Null at the command line.")
    project: ProjectName | None
    action: str
    subject: str
    details: dict[str, object]


class LogLine(Shown):
    entry: LogEntry
    sentence: str
    revision: int | None


@endpoint("GET projects/", "account", ProjectName, paged=True)
def list_projects(user: User) -> QuerySet[Project]:
    return visible_projects(user)


@endpoint("POST projects/", "admin", ProjectName, status=201)
def create_project(user: User, body: NewProject) -> Project:
    return projects.create_project(actor=user, name=body.name)


@endpoint(f"GET {PROJECT}", "view", ProjectName)
def read_project(project: Project) -> Project:
    return project


@endpoint(f"GET {PROJECT}members/", "view", Member, paged=True)
def list_members(project: Project) -> QuerySet[Membership]:
    return project.memberships.select_related("user").order_by("pk")


def _role(project: Project, person: int) -> Values:
    membership = read_member(project, person)
    return projects.role_values(membership.user, membership.role)


def _role_by_email(project: Project, body: NewMember) -> Values:
    person = person_with_email(body.email)
    return projects.role_values(person, role_of(person, project))


@endpoint(f"GET {PROJECT}members/<int:person>/", "view", Member, values=_role)
def read_member(project: Project, person: int) -> Membership:
    return get_object_or_404(project.memberships, user=person)


@endpoint(f"POST {PROJECT}members/", "manage", Member, values=_role_by_email)
def set_member(user: User, project: Project, body: NewMember) -> Membership:
    """Adds someone who has an account, or changes their role."""
    person = person_with_email(body.email)
    projects.set_role(actor=user, project=project, user=person, role=body.role.value)
    return project.memberships.get(user=person)


@endpoint(f"DELETE {PROJECT}members/<int:person>/", "manage", values=_role)
def remove_member(user: User, project: Project, person: int) -> None:
    projects.remove_member(actor=user, project=project, user=read_member(project, person).user)


@endpoint(f"GET {PROJECT}invitations/", "manage", OpenInvitation, paged=True)
def list_invitations(user: User, project: Project) -> QuerySet[Invitation]:
    return invitations.open_invitations(user, project)


@endpoint(f"POST {PROJECT}invitations/", "manage", InvitationLink, status=201)
def make_invitation(user: User, request: Request, project: Project, body: NewInvitation) -> dict[str, object]:
    invitation, path = invitations.invite(actor=user, project=project, **body.model_dump(mode="json"))
    return {"invitation": invitation, "link": full_link(request, path)}


@endpoint(f"DELETE {PROJECT}invitations/<int:invitation>/", "manage")
def revoke_invitation(user: User, project: Project, invitation: int) -> None:
    invitations.revoke(actor=user, invitation=get_object_or_404(project.invitations, pk=invitation))


@endpoint(f"GET {PROJECT}jobs/", "view", JobStatus, paged=True)
def list_jobs(user: User, project: Project, query: JobQuery) -> QuerySet[Job]:
    """Those that you started. Another's result could name tasks that you may not see."""
    chosen = query.model_dump(include={"state", "kind"}, exclude_defaults=True)
    return project.jobs.filter(actor=user, **chosen).order_by("-pk")


@endpoint(f"GET {PROJECT}jobs/<int:job>/", "view", JobStatus)
def read_job(user: User, project: Project, job: int) -> Job:
    """One that you started."""
    return get_object_or_404(project.jobs, actor=user, pk=job)


@endpoint(f"GET {PROJECT}audit/", "manage", LogLine, paged=True, prepare=log.lines_of)
def list_audit_entries(user: User, project: Project, query: AuditQuery) -> QuerySet[AuditEntry]:
    """Newest first."""
    return log.narrowed(log.visible_entries(user, project), **query.model_dump(exclude=set(Paging.model_fields)))


@endpoint("GET audit/", "admin", LogLine, paged=True, prepare=log.lines_of)
def list_site_audit_entries(user: User, query: AuditQuery) -> QuerySet[AuditEntry]:
    """Of every project, and of the accounts."""
    return log.narrowed(log.visible_entries(user, None), **query.model_dump(exclude=set(Paging.model_fields)))
