"""The folder that holds a site's data, and the secret key kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from goldsmith_runtime.errors import UserError


def open_home() -> Path:
    home = Path(os.environ.get("GOLDSMITH_HOME") or "~/.goldsmith").expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot use {home} as GOLDSMITH_HOME: {error.strerror}.") from error
    return home


def secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        # The draft is readable by its owner only. Linking it into place fails if another process got there
        # first, so everyone reads the same, whole key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    key = path.read_text().strip()
    if not key:
        raise UserError(f"{path} is empty. Delete it to get a new key; everyone will have to sign in again.")
    return key
