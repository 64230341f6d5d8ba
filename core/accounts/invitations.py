"""Links that give whoever follows them a role in a project."""

import secrets
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from core import audit
from core.access import Actor, allows, outranks, require, role_of
from core.accounts.tokens import hash_of
from core.models import Invitation, Membership, Project, Role, User
from core.signals import rights_changed
from goldsmith_runtime.errors import UserError

MAX_DAYS = 90
MAX_PLACES = 1_000
IN_SESSION = "invitation"  # The key under which its secret waits while someone signs in elsewhere.


def open_invitations(actor: Actor, project: Project) -> QuerySet[Invitation]:
    require(actor, project, "manage")
    return _open().filter(project=project).order_by("-pk")


@transaction.atomic
def invite(*, actor: User, project: Project, role: str, days: int, places: int) -> tuple[Invitation, str]:
    """Make an invitation, and return it with its link's path, which is not stored."""
    require(actor, project, "manage")
    if role not in Role.values or not 1 <= days <= MAX_DAYS or not 1 <= places <= MAX_PLACES:
        raise UserError(f"An invitation has a role, lasts 1 to {MAX_DAYS} days, and is for 1 to {MAX_PLACES:,} people.")
    secret, expires_at = secrets.token_urlsafe(32), timezone.now() + timedelta(days=days)
    invitation = project.invitations.create(
        role=role, secret_hash=hash_of(secret), created_by=actor, expires_at=expires_at, places_left=places
    )
    _record(actor, invitation, "invitation.made", days=days, places=places)
    return invitation, reverse("join", args=[secret])


@transaction.atomic
def revoke(*, actor: Actor, invitation: Invitation) -> None:
    require(actor, invitation.project, "manage")
    if _open().filter(pk=invitation.pk).update(places_left=0):
        _record(actor, invitation, "invitation.revoked")


def find(secret: str) -> Invitation | None:
    """Find the open invitation with this secret. It works only while its maker may still manage the project."""
    found = _open().filter(secret_hash=hash_of(secret)).first()
    return found if found and allows(found.created_by, found.project, "manage") else None


class InvitationEnded(UserError):
    def __init__(self) -> None:
        super().__init__("This invitation has expired, been used or been revoked. Ask the project's lead for another.")


@transaction.atomic
def accept(*, actor: User, invitation: Invitation) -> None:
    """Give the actor the invitation's role. A member whose role is as high already keeps it, and takes no place."""
    project = invitation.project
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    if not outranks(invitation.role, role_of(actor, project)):
        return
    if invitation.closed_to.contains(actor):
        raise UserError(
            "A lead has changed your place in this project since this link was made. Ask for a new invitation."
        )
    if not _open().filter(pk=invitation.pk).update(places_left=F("places_left") - 1):
        raise InvitationEnded
    Membership.objects.update_or_create(project=project, user=actor, defaults={"role": invitation.role})
    _record(actor, invitation, "invitation.accepted")
    rights_changed.send(User, actor=actor, user=actor, project=project)


@transaction.atomic
def accept_as_new_person(*, invitation: Invitation, name: str, email: str, password: str) -> User:
    user = User(name=name, email=email.lower(), email_is_vouched_for=False)
    user.set_password(password)
    try:
        user.save()
    except IntegrityError as error:
        raise UserError(f"{user.email} already has an account. Sign in to accept the invitation.") from error
    audit.record(actor=user, project=None, action="person.added", subject=user.email, by="invitation")
    accept(actor=user, invitation=invitation)
    return user


def _open() -> QuerySet[Invitation]:
    usable = Invitation.objects.filter(expires_at__gt=timezone.now(), places_left__gt=0)
    return usable.select_related("project", "created_by")


def _record(actor: Actor, invitation: Invitation, action: str, **details: object) -> None:
    subject = f"invitation {invitation.pk}"
    audit.record(
        actor=actor, project=invitation.project, action=action, subject=subject, role=invitation.role, **details
    )
