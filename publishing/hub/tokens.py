"""The Hugging Face token: a project's own, stored encrypted, or else the server's, from the environment."""

import base64
import os
import re

from django.utils.crypto import salted_hmac

from core import audit
from core.access import Actor, require
from core.models import Project
from core.versions import Secret, Values
from goldsmith_runtime.errors import UserError
from publishing.models import HubToken

VARIABLE = "HF_TOKEN"


def endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def save_token(*, actor: Actor, project: Project, token: str) -> None:
    """Store a project's token encrypted, or remove it if `token` is empty."""
    from cryptography.fernet import Fernet

    require(actor, project, "manage")
    if token := token.strip():
        sealed = Fernet(_secret()).encrypt(_checked(token).encode()).decode()
        HubToken.objects.update_or_create(project=project, defaults={"sealed": sealed})
    else:
        HubToken.objects.filter(project=project).delete()
    audit.record(
        actor=actor, project=project, action=f"hub_token.{'saved' if token else 'removed'}", subject=project.slug
    )


def token_source(project: Project) -> str | None:
    if HubToken.objects.filter(project=project).exists():
        return "project"
    return "server" if os.environ.get(VARIABLE, "").strip() else None


def token_values(project: Project) -> Values:
    stored = HubToken.objects.filter(project=project).first()
    return {"The project’s token": Secret(stored.sealed) if stored else "removed"}


def token_of(project: Project) -> str | None:
    from cryptography.fernet import Fernet, InvalidToken

    stored = HubToken.objects.filter(project=project).first()
    if stored is None:
        token = os.environ.get(VARIABLE, "").strip()
        return _checked(token) if token else None
    try:
        return Fernet(_secret()).decrypt(stored.sealed).decode()
    except InvalidToken:
        raise UserError(
            "The Hugging Face token cannot be read, as the secret key or HF_ENDPOINT has changed. Enter it again."
        ) from None


def carry_tokens(old_secret: str | None) -> list[str]:
    """Encrypt again the tokens that the old secret key opens. Return the projects whose tokens stay unreadable."""
    from cryptography.fernet import Fernet, InvalidToken

    unreadable = []
    for stored in HubToken.objects.select_related("project"):
        try:
            token_of(stored.project)
        except UserError:
            try:
                token = Fernet(_secret(old_secret)).decrypt(stored.sealed)
            except InvalidToken:
                unreadable.append(stored.project.name)
            else:
                stored.sealed = Fernet(_secret()).encrypt(token).decode()
                stored.save()
    return unreadable


def _checked(token: str) -> str:
    """Refuse a malformed token here, since an HTTP client's complaint about the header would quote it."""
    if not re.fullmatch(r"[!-~]{8,4000}", token):
        raise UserError("That is not a Hugging Face token: it is too short, or has a space or an odd character in it.")
    return token


def _secret(site_secret: str | None = None) -> bytes:
    """Return the tokens' key. It depends on the Hub's address, so a token cannot be read for another address."""
    digest = salted_hmac("goldsmith.hub-token", endpoint(), site_secret, algorithm="sha256").digest()
    return base64.urlsafe_b64encode(digest)
