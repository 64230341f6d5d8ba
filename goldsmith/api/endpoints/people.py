"""Accounts. Tokens are made only on a page, so that a stolen token cannot make another."""

from datetime import datetime

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from pydantic import Field
from rest_framework.request import Request

from core.accounts import services, tokens
from core.accounts.forms import PersonForm
from core.models import ApiToken, Role, User
from core.searching import patterns_for, people_matching
from core.versions import Values
from goldsmith.api.reading import cleaned
from goldsmith.api.routing import endpoint
from goldsmith.api.shapes import Given, Paging, Person, Shown


class Account(Person):
    is_admin: bool
    is_active: bool
    last_login: datetime | None


class PeopleQuery(Paging):
    q: str = Field(default="", max_length=300)


class NewAccount(Given):
    name: str
    email: str
    is_admin: bool = False
    project: str | None = None
    role: Role = Role.AUTHOR


class AccountChange(Given):
    is_admin: bool | None = None
    is_active: bool | None = None


class PasswordLink(Shown):
    link: str


class PersonalToken(Shown):
    id: int
    name: str
    ending: str
    created_at: datetime
    expires_at: datetime | None
    used_at: datetime | None


@endpoint("GET me/", "account", Account)
def read_own_account(user: User) -> User:
    return user


@endpoint("GET me/tokens/", "account", PersonalToken, paged=True)
def list_tokens(user: User) -> QuerySet[ApiToken]:
    return tokens.tokens_of(user)


@endpoint("DELETE me/tokens/<int:token>/", "account")
def revoke_token(user: User, token: int) -> None:
    tokens.revoke_token(actor=user, token=get_object_or_404(user.api_tokens, pk=token))


@endpoint("GET people/", "admin", Account, paged=True)
def list_people(query: PeopleQuery) -> QuerySet[User]:
    return User.objects.filter(*(Q(pk__in=people_matching(pattern)) for pattern in patterns_for(query.q)))


@endpoint("POST people/", "admin", Account, status=201)
def add_person(user: User, body: NewAccount) -> User:
    """They have no password until they follow a password link."""
    return services.add_person(actor=user, **cleaned(PersonForm(body.model_dump(mode="json"))))


def _account(person: int) -> Values:
    return services.account_values(read_person(person))


@endpoint("GET people/<int:person>/", "admin", Account, values=_account)
def read_person(person: int) -> User:
    return get_object_or_404(User, pk=person)


@endpoint("PATCH people/<int:person>/", "admin", Account, values=_account, owner=read_person)
def change_person(user: User, person: int, body: AccountChange) -> User:
    """Deactivating ends their sessions, tokens and password at once. The last admin stays."""
    found = read_person(person)
    if body.is_admin is not None:
        services.set_admin(actor=user, user=found, admin=body.is_admin)
    if body.is_active is not None:
        services.set_active(actor=user, user=found, active=body.is_active)
    return found


@endpoint("POST people/<int:person>/password-link/", "admin", PasswordLink)
def make_password_link(user: User, request: Request, person: int) -> PasswordLink:
    """Their earlier links stop working."""
    path = services.password_path(actor=user, user=read_person(person))
    return PasswordLink(link=services.full_link(request, path))
