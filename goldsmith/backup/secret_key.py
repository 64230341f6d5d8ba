"""The secret key's part in a backup: sign-ins are signed with it, and stored keys are sealed with it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.utils.crypto import salted_hmac

from goldsmith.backup.disk import written_whole
from publishing.hub.tokens import carry_tokens
from verification.model_keys import carry_keys


def is_in_home() -> bool:
    return not os.environ.get("GOLDSMITH_SECRET_KEY")


def fingerprint() -> str:
    return salted_hmac("goldsmith.backup", "", algorithm="sha256").hexdigest()


@contextmanager
def adopting(key: str | None) -> Iterator[None]:
    """Make a backup's key the home's, unless the block fails. A key from the environment cannot be replaced."""
    if not key or not is_in_home():
        yield
        return
    for draft in settings.HOME.glob(".secret-key.*.part"):  # Of a restore that was killed.
        draft.unlink()
    former, settings.SECRET_KEY = settings.SECRET_KEY, key
    try:
        with written_whole(settings.HOME / "secret-key") as file:
            file.write(key.encode())
            file.flush()
            os.fsync(file.fileno())  # So that a full disk shows before the database is changed, and not after.
            yield
    except BaseException:
        settings.SECRET_KEY = former
        raise


def unreadable_secrets(old_key: str | None = None) -> list[str]:
    """Encrypt anew all that the old key opens, and list the secrets that the site's key still cannot open."""
    return [
        *(f"the key of the model {name}" for name in carry_keys(old_key)),
        *(f"the Hugging Face token of {name}" for name in carry_tokens(old_key)),
    ]
