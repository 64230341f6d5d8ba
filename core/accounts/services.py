"""Making, changing and deactivating accounts, and the links that set their passwords."""

import secrets

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from core import audit
from core.access import Actor, require_admin
from core.accounts import tokens
from core.limits import client_of
from core.models import Project, Role, User
from core.projects import set_role
from core.signals import rights_changed
from core.versions import Values
from goldsmith_runtime.errors import UserError


class _LinkTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return super()._make_hash_value(user, timestamp) + user.link_salt


def needs_setup() -> bool:
    return not User.objects.exists()


def setup_path() -> str:
    """Return the link that creates the first account. It comes from the secret key, so every process accepts it."""
    return f"{reverse('setup')}?token={_setup_token()}"


def is_setup_token(token: str) -> bool:
    return constant_time_compare(token, _setup_token())


def _setup_token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_first_account(*, name: str, email: str, password: str) -> User:
    user = User(name=name, email=email.lower(), is_admin=True, is_founder=True)
    user.set_password(password)
    try:
        user.save()
    except IntegrityError as error:  # The database allows one founder, which settles a race for the link.
        raise UserError("The first account has already been created. Sign in instead.") from error
    audit.record(actor=user, project=None, action="person.added", subject=user.email, is_admin=True)
    return user


@transaction.atomic
def add_person(
    *,
    actor: Actor,
    name: str,
    email: str,
    project: Project | None = None,
    role: str = Role.REVIEWER,
    is_admin: bool = False,
) -> User:
    """Make an account, which has no password until its owner follows a password link."""
    require_admin(actor)
    user = User(name=name, email=email.lower(), is_admin=is_admin)
    user.set_unusable_password()
    try:
        user.save()
    except IntegrityError as error:
        raise UserError(f"{user.email} already has an account. Add them on a project's Members page.") from error
    audit.record(actor=actor, project=None, action="person.added", subject=user.email, is_admin=is_admin)
    if project is not None:
        set_role(actor=actor, project=project, user=user, role=role)
    return user


def person_with_email(email: str) -> User:
    user = User.objects.filter(email=email.lower()).first()
    if user is None:
        raise UserError(f"Nobody has an account for {email}. An admin can add them on the People page.")
    return user


def password_path(*, actor: Actor, user: User) -> str:
    """Make a link with which the user chooses a password. Choosing one, signing in or a newer link ends it."""
    renew_password_link(actor=actor, user=user)
    return path_to_choose_password(user)


@transaction.atomic
def renew_password_link(*, actor: Actor, user: User) -> None:
    """End the user's earlier links and record a new one, which `path_to_choose_password` then gives."""
    require_admin(actor)
    if not user.is_active:
        raise UserError(f"{user.name} is deactivated. Reactivate them first.")
    end_password_links(user)
    audit.record(actor=actor, project=None, action="password.link_made", subject=user.email)


def end_password_links(user: User) -> None:
    user.link_salt = secrets.token_hex(8)
    user.save(update_fields=["link_salt"])


def path_to_choose_password(user: User) -> str:
    return reverse("choose-password", args=[user.pk, _LinkTokens().make_token(user)])


def owner_of_link(user_id: int, token: str) -> User:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user is None or not _LinkTokens().check_token(user, token):
        raise UserError(
            "This link has been used or has expired, or a newer one has replaced it. "
            "Sign in, or ask your admin for a new one."
        )
    return user


@transaction.atomic
def choose_password(*, user: User, password: str) -> None:
    """Set a new password, and end the sessions and API tokens of whoever had the old one."""
    user.set_password(password)
    user.save(update_fields=["password"])
    tokens.revoke_all(actor=user, user=user)
    end_unvouched_identities(user)
    audit.record(actor=user, project=None, action="password.chosen", subject=user.email)


def end_unvouched_identities(user: User) -> None:
    """Remove the single sign-on identities whose address is unverified, since they may not be the owner's."""
    if user.identities.filter(is_vouched_for=False).delete()[0]:
        audit.record(actor=user, project=None, action="person.unlinked", subject=user.email)


@transaction.atomic
def set_active(*, actor: Actor, user: User, active: bool) -> None:
    """Deactivate or reactivate a person. Their work and roles stay; their password, sessions and links end."""
    require_admin(actor)
    if active == user.is_active:
        return
    if not active:
        _keep_another_admin(user)
        user.set_unusable_password()
        tokens.revoke_all(actor=actor, user=user)
    user.is_active = active
    user.save(update_fields=["is_active", "password"])
    audit.record(actor=actor, project=None, action=f"person.{'re' if active else 'de'}activated", subject=user.email)
    rights_changed.send(User, actor=actor, user=user, project=None)


@transaction.atomic
def set_admin(*, actor: Actor, user: User, admin: bool) -> None:
    require_admin(actor)
    if admin == user.is_admin:
        return
    if not admin:
        _keep_another_admin(user)
    user.is_admin = admin
    user.save(update_fields=["is_admin"])
    audit.record(actor=actor, project=None, action=f"admin.{'added' if admin else 'removed'}", subject=user.email)
    rights_changed.send(User, actor=actor, user=user, project=None)


def account_values(user: User) -> Values:
    standing = "deactivated" if not user.is_active else "an admin’s" if user.is_admin else "active, and no admin’s"
    return {f"{user.name}’s account": standing}


def _keep_another_admin(user: User) -> None:
    # The lock keeps two admins from removing each other at the same moment.
    admins = User.objects.select_for_update(no_key=True).filter(is_admin=True, is_active=True).order_by("pk")
    if list(admins) == [user]:
        raise UserError(f"{user.name} is the last admin. Make someone else an admin first.")


def start_session(request: HttpRequest, user: User, *, by: str) -> None:
    login(request, user)
    details = {"by": by, "client": client_of(request)}
    audit.record(actor=user, project=None, action="person.signed_in", subject=user.email, **details)


def full_link(request: HttpRequest, path: str) -> str:
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
