"""Where a model's key comes from: the database, encrypted, or the environment."""

import base64
import os
import re
from dataclasses import replace

from django.utils.crypto import salted_hmac

from goldsmith_runtime.errors import UserError
from goldsmith_runtime.providers.endpoint import AZURE_ADDRESS, PROVIDERS, Endpoint
from verification.models import Model

# Or a model with a base URL could be used to read any of the server's secrets.
KEY_VARIABLE = re.compile(r"[A-Z0-9_]+_API_KEY|AWS_BEARER_TOKEN_BEDROCK")


def seal(model: Model, key: str) -> str:
    from cryptography.fernet import Fernet

    return Fernet(_secret_for(model)).encrypt(key.encode()).decode()


def carry_keys(old_secret: str | None) -> list[str]:
    """Encrypt anew the keys that the old secret key opens, and name the models whose keys stay unreadable."""
    from cryptography.fernet import Fernet, InvalidToken

    unreadable = []
    for model in Model.objects.exclude(sealed_key=""):
        try:
            _unseal(model)
        except UserError:
            try:
                key = Fernet(_secret_for(model, old_secret)).decrypt(model.sealed_key).decode()
            except InvalidToken:
                unreadable.append(model.name)
            else:
                Model.objects.filter(pk=model.pk).update(sealed_key=seal(model, key))
    return unreadable


def variable_of(model: Model) -> str:
    """Name the variable that holds the model's key. A provider's usual one is used only for its own address."""
    is_usual_address = AZURE_ADDRESS.fullmatch(model.base_url) if model.provider == "azure" else not model.base_url
    return model.key_variable or (PROVIDERS[model.provider].key_variable if is_usual_address else "")


def endpoint_of(model: Model) -> Endpoint:
    return replace(model.endpoint, key=_key_of(model))


def check_key(key: str) -> None:
    """Refuse a key that cannot go in a header, since an HTTP client's complaint about it would quote the key."""
    if not (key.startswith("{") or re.fullmatch(r"[!-~]+", key)):
        raise UserError("The key holds a space or a character that no key has. Copy it again.")


def _key_of(model: Model) -> str:
    if model.sealed_key:
        return _unseal(model)
    variable = variable_of(model)
    if key := os.environ.get(variable, "").strip():
        check_key(key)
        return key
    if variable:
        raise UserError(f"{model.name} has no key: {variable} is not set where Goldsmith runs.")
    if model.provider != "compatible":
        raise UserError(f"{model.name} has no key. An admin can enter one on the Models page.")
    return ""


def _unseal(model: Model) -> str:
    from cryptography.fernet import Fernet, InvalidToken

    try:
        return Fernet(_secret_for(model)).decrypt(model.sealed_key).decode()
    except InvalidToken:
        raise UserError(
            f"The key of {model.name} cannot be read, as the secret key has changed. An admin must enter it again, "
            "or give every process the same GOLDSMITH_SECRET_KEY."
        ) from None


def _secret_for(model: Model, site_secret: str | None = None) -> bytes:
    """Derive the secret that encrypts a model's key. It depends on the address, so no other can be sent the key."""
    address = f"{model.provider} {model.base_url}"
    digest = salted_hmac("goldsmith.model-key", address, site_secret, algorithm="sha256").digest()
    return base64.urlsafe_b64encode(digest)
