"""Matching a person whom the OpenID provider has identified to an account."""

from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from core import audit
from core.accounts import invitations, tokens
from core.accounts.services import end_unvouched_identities, needs_setup
from core.models import Identity, Invitation, User
from goldsmith_runtime.errors import UserError


@dataclass(frozen=True)
class Arrival:
    """What the provider says of someone. An address that it has not verified is trusted no more than a typed one."""

    subject: str
    name: str
    email: str | None
    is_vouched_for: bool


def of(user: User) -> QuerySet[Identity]:
    return user.identities.filter(issuer=settings.OIDC_ISSUER)


@transaction.atomic
def account_for(arrival: Arrival, invitation: Invitation | None) -> User:
    """Find or make the person's account: by their address the first time, and then by the provider's id for them."""
    user = _owner_of(arrival) or _link(arrival, invited=invitation is not None)
    if not user.is_active:
        raise UserError("This account has been deactivated. Ask an admin.")
    _note_vouching(user, arrival)
    if invitation:
        invitations.accept(actor=user, invitation=invitation)
    return user


@transaction.atomic
def connect(*, user: User, arrival: Arrival) -> None:
    """Let someone who is signed in use the provider from now on, whatever address it has for them."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    owner = _owner_of(arrival)
    if owner and owner != user:
        raise UserError(f"That {settings.OIDC_NAME} account signs in to another account here, and stays with it.")
    if owner is None:
        if of(user).exists():
            raise UserError(f"Your account is connected to another {settings.OIDC_NAME} account. Disconnect it first.")
        _bind(user, arrival)
    _note_vouching(user, arrival)


@transaction.atomic
def disconnect(*, user: User) -> None:
    if not user.has_usable_password():
        raise UserError("Your account has no password, so you could not sign in again. Get a password link first.")
    if of(user).delete()[0]:
        audit.record(actor=user, project=None, action="person.unlinked", subject=user.email)


def _owner_of(arrival: Arrival) -> User | None:
    return User.objects.filter(identities__issuer=settings.OIDC_ISSUER, identities__subject=arrival.subject).first()


def _link(arrival: Arrival, *, invited: bool) -> User:
    provider = settings.OIDC_NAME
    to_connect = "sign in with your password, and choose Single sign-on in the menu under your name."
    if not arrival.email or not (arrival.is_vouched_for or invited):
        raise UserError(
            f"{provider} has not verified your email address, so that alone cannot sign you in. If you are new here, "
            f"open your invitation link. If you have an account, connect it once: {to_connect}"
        )
    user = User.objects.filter(email=arrival.email).first()
    if user is None:
        user = _new_account(arrival, arrival.email, invited=invited)
    elif not arrival.is_vouched_for:
        raise UserError(
            f"{arrival.email} already has an account, and {provider} has not verified that the address is yours. "
            f"If the account is, connect it once: {to_connect} Then open your invitation link again."
        )
    elif not user.email_is_vouched_for:
        # Anyone with an invitation could have given this address. Its owner must not share the account with them.
        user.set_unusable_password()
        user.save(update_fields=["password"])
        tokens.revoke_all(actor=user, user=user)
        end_unvouched_identities(user)
    if of(user).exists():
        raise UserError(
            f"The account for {user.email} belongs to someone who had that address before you. Ask an admin."
        )
    _bind(user, arrival)
    return user


def _bind(user: User, arrival: Arrival) -> None:
    user.identities.create(issuer=settings.OIDC_ISSUER, subject=arrival.subject, is_vouched_for=False)
    audit.record(actor=user, project=None, action="person.linked", subject=user.email, issuer=settings.OIDC_ISSUER)


def _note_vouching(user: User, arrival: Arrival) -> None:
    if arrival.is_vouched_for and arrival.email == user.email:
        of(user).update(is_vouched_for=True)
        user.email_is_vouched_for = True
        user.save(update_fields=["email_is_vouched_for"])


def _new_account(arrival: Arrival, email: str, *, invited: bool) -> User:
    if needs_setup() or not (invited or email.rpartition("@")[2] in settings.OIDC_DOMAINS):
        raise UserError(f"{email} has no account here. Ask a project's lead for an invitation.")
    user = User(name=(arrival.name.strip() or email)[:100], email=email, email_is_vouched_for=False)
    user.set_unusable_password()
    user.save()
    audit.record(actor=user, project=None, action="person.added", subject=email, by="OpenID Connect")
    return user
