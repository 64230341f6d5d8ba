"""Whose account a person is given once the OpenID provider has said who they are."""

from django.conf import settings
from django.db import transaction

from core import audit
from core.accounts import invitations, tokens
from core.accounts.services import needs_setup
from core.errors import UserError
from core.models import Identity, Invitation, User


@transaction.atomic
def account_for(*, subject: str, verified_email: str | None, name: str, invitation: Invitation | None) -> User:
    """An address matters only the first time. From then on the provider's own id for the person does."""
    identity = Identity.objects.filter(issuer=settings.OIDC_ISSUER, subject=subject).select_related("user").first()
    user = identity.user if identity else _link(subject, verified_email, name, invited=invitation is not None)
    if not user.is_active:
        raise UserError("This account has been deactivated. Ask an admin.")
    if invitation:
        invitations.accept(actor=user, invitation=invitation)
    return user


def _link(subject: str, email: str | None, name: str, *, invited: bool) -> User:
    if not email:
        raise UserError(f"{settings.OIDC_NAME} has not verified your email address, so it cannot sign you in here.")
    # Not lower(), which would turn a Kelvin sign into a k, and so one person's address into another's.
    email = email.encode().lower().decode()
    user = User.objects.filter(email=email).first() or _new_account(email, name, invited=invited)
    if user.identities.filter(issuer=settings.OIDC_ISSUER).exists():
        raise UserError(f"The account for {email} belongs to someone who had that address before you. Ask an admin.")
    if not user.email_is_vouched_for:
        # Anyone with an invitation could have typed this address. Its owner must not share the account with them.
        user.set_unusable_password()
        user.email_is_vouched_for = True
        user.save(update_fields=["password", "email_is_vouched_for"])
        tokens.revoke_all(actor=user, user=user)
    user.identities.create(issuer=settings.OIDC_ISSUER, subject=subject)
    audit.record(actor=user, project=None, action="person.linked", subject=email, issuer=settings.OIDC_ISSUER)
    return user


def _new_account(email: str, name: str, *, invited: bool) -> User:
    if needs_setup() or not (invited or email.rpartition("@")[2] in settings.OIDC_DOMAINS):
        raise UserError(f"{email} has no account here. Ask a project's lead for an invitation.")
    user = User(name=(name.strip() or email)[:100], email=email)
    user.set_unusable_password()
    user.save()
    audit.record(actor=user, project=None, action="person.added", subject=email, by="OpenID Connect")
    return user
