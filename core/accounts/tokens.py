"""Personal tokens for the API."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core import audit
from core.access import Actor, require_admin
from core.models import ApiToken, User
from core.writing import unless_held_up
from goldsmith_runtime.errors import UserError

PREFIX = "gsm_"  # Lets secret scanners recognise one.
MAX_TOKENS = 50
USE_NOTED_EVERY = timedelta(minutes=1)


def hash_of(secret: str) -> str:
    """Hash a secret for storing. It has 256 random bits, so it needs no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def tokens_of(user: User) -> QuerySet[ApiToken]:
    return user.api_tokens.order_by("-pk")


@transaction.atomic
def make_token(*, actor: User, name: str, days: int | None = None) -> str:
    """Make an API token and return it. Only its hash is stored."""
    if actor.api_tokens.count() >= MAX_TOKENS:
        raise UserError(f"You have {MAX_TOKENS} tokens. Revoke one first.")
    secret = PREFIX + secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=days) if days else None
    actor.api_tokens.create(name=name, secret_hash=hash_of(secret), ending=secret[-4:], expires_at=expires_at)
    audit.record(actor=actor, project=None, action="token.made", subject=name)
    return secret


@transaction.atomic
def revoke_token(*, actor: Actor, token: ApiToken) -> None:
    if actor != token.user:
        require_admin(actor)
    token.delete()
    audit.record(actor=actor, project=None, action="token.revoked", subject=token.name, owner=token.user.email)


def revoke_all(*, actor: Actor, user: User) -> None:
    for token in tokens_of(user):
        revoke_token(actor=actor, token=token)


def owner_of(secret: str) -> User | None:
    now = timezone.now()
    valid = ApiToken.objects.filter(Q(expires_at=None) | Q(expires_at__gt=now), user__is_active=True)
    token = valid.select_related("user").filter(secret_hash=hash_of(secret)).first()
    if token is None:
        return None
    if token.used_at is None or now - token.used_at > USE_NOTED_EVERY:
        with unless_held_up():
            ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token.user
