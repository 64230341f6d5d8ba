"""Who may do what in a project."""

from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest

from core.models import Membership, Project, Role, User
from core.prepared import Blank, prepared
from core.remembering import once_a_request

Actor = User | None  # None is the operator at the command line, who may do everything.
Right = Literal["view", "write", "review", "manage"]

RIGHTS: dict[str, set[Right]] = {
    Role.VIEWER: {"view"},
    Role.AUTHOR: {"view", "write"},
    Role.REVIEWER: {"view", "write", "review"},
    Role.LEAD: {"view", "write", "review", "manage"},
}
REFUSALS: dict[Right, str] = {
    "write": "You can read this project but not change it. Ask its lead to make you an author.",
    "review": "Only a reviewer or a lead of this project can do that.",
    "manage": "Only a lead of this project can do that.",
}


def allows(actor: Actor, project: Project, right: Right) -> bool:
    return right in _rights(actor, project)


def require(actor: Actor, project: Project, right: Right) -> None:
    rights = _rights(actor, project)
    if not rights:
        raise Http404  # An outsider does not learn that the project exists.
    if right not in rights:
        raise PermissionDenied(REFUSALS[right])


def outranks(role: str | None, other: str | None) -> bool:
    """Says whether `role` allows more than `other`. None is the role of someone who is not a member."""
    return RIGHTS.get(role or "", set()) > RIGHTS.get(other or "", set())


def require_admin(actor: Actor) -> None:
    if actor is not None and not actor.is_admin:
        raise PermissionDenied("Only an admin can do that.")


def visible_projects(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_admin else Project.objects.filter(memberships__user=user)


@once_a_request
def projects_of(user: User) -> list[Project]:
    if user.is_admin:
        return list(visible_projects(user))
    projects = _joined.all(user)
    for project in projects:
        role_of.is_known(project.role, user, project)
    return projects


def get_project(user: User, slug: str) -> Project:
    project = next((one for one in projects_of(user) if one.slug == slug), None)
    if project is None:
        raise Http404
    return project


def current_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


@once_a_request
def role_of(user: User, project: Project) -> str | None:
    return _role.first(user, project)


@prepared
def _joined(user: Blank) -> QuerySet[Any]:
    return Project.objects.filter(memberships__user=user).annotate(role=F("memberships__role"))


@prepared
def _role(user: Blank, project: Blank) -> QuerySet[Membership, str]:
    return Membership.objects.filter(project=project, user=user).values_list("role", flat=True)


def _rights(actor: Actor, project: Project) -> set[Right]:
    if actor is not None and not actor.is_active:
        return set()
    if actor is None or actor.is_admin:
        return RIGHTS[Role.LEAD]
    role = role_of(actor, project)
    return RIGHTS[role] if role else set()
