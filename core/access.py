"""Who may do what in a project."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, Literal, ParamSpec, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from core.models import Membership, Project, Role, User

Actor = User | None  # None is the operator at the command line, who may do everything.
Right = Literal["view", "write", "review", "manage"]
P = ParamSpec("P")
Answer = TypeVar("Answer")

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


def cached_on_user(ask: Callable[Concatenate[User, P], Answer]) -> Callable[Concatenate[User, P], Answer]:
    """Keep an answer on the user of a GET request, as Django does with permissions.

    Anywhere else it is asked for every time, because a write or a wait for a lock may have changed it.
    """

    @wraps(ask)
    def cached(user: User, /, *arguments: P.args, **named: P.kwargs) -> Answer:
        answers: dict[object, Answer] = {} if user.rights_cache is None else user.rights_cache
        if (key := (ask, arguments, *named.items())) not in answers:
            answers[key] = ask(user, *arguments, **named)
        return answers[key]

    return cached


def allows(actor: Actor, project: Project, right: Right) -> bool:
    return right in _rights(actor, project)


def require(actor: Actor, project: Project, right: Right) -> None:
    rights = _rights(actor, project)
    if not rights:
        raise Http404  # An outsider does not learn that the project exists.
    if right not in rights:
        raise PermissionDenied(REFUSALS[right])


def outranks(role: str | None, other: str | None) -> bool:
    """Say whether `role` allows more than `other`. None is the role of someone who is not a member."""
    return RIGHTS.get(role or "", set()) > RIGHTS.get(other or "", set())


def require_admin(actor: Actor) -> None:
    if actor is not None and not actor.is_admin:
        raise PermissionDenied("Only an admin can do that.")


def visible_projects(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_admin else Project.objects.filter(memberships__user=user)


@cached_on_user
def projects_of(user: User) -> list[Project]:
    return list(visible_projects(user))


def get_project(user: User, slug: str) -> Project:
    for project in projects_of(user):
        if project.slug == slug:
            return project
    raise Http404


def current_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    if request.method == "GET" and request.user.rights_cache is None:
        request.user.rights_cache = {}
    return request.user


def bearer_token(request: HttpRequest) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


@cached_on_user
def role_of(user: User, project: Project) -> str | None:
    return Membership.objects.filter(project=project, user=user).values_list("role", flat=True).first()


def _rights(actor: Actor, project: Project) -> set[Right]:
    if actor is not None and not actor.is_active:
        return set()
    if actor is None or actor.is_admin:
        return RIGHTS[Role.LEAD]
    role = role_of(actor, project)
    return RIGHTS[role] if role else set()
