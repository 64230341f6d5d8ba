"""Whether this process has the site's secret key, which is that of the first web process.

With another, it would sign people out at random, refuse links, and fail to read the stored keys of models.
"""

import logging

from django.utils.crypto import salted_hmac

from core.operations.models import SiteKey
from goldsmith_runtime.errors import UserError

logger = logging.getLogger(__name__)

DIFFERENT = "This process's secret key is not the site's. Give every process the same GOLDSMITH_SECRET_KEY."


def is_different() -> bool:
    return SiteKey.objects.exclude(fingerprint=_fingerprint()).exists()


def require_same() -> None:
    if is_different():
        raise UserError(DIFFERENT)


def warn_if_different() -> None:
    """Log a warning if the key differs. A worker can do most of its work without the right one."""
    if is_different():
        logger.warning("%s Until then, jobs that need a stored model key or Hugging Face token will fail.", DIFFERENT)


def establish(*, replace: bool) -> None:
    """Record a starting web process's key as the site's, or refuse to start if the site has another."""
    store = SiteKey.objects.update_or_create if replace else SiteKey.objects.get_or_create
    store(pk=1, defaults={"fingerprint": _fingerprint()})
    if is_different():
        raise UserError(
            f"{DIFFERENT} If the key is lost or was changed on purpose, start once with --new-secret-key: everyone "
            "then signs in again, and models' keys and Hugging Face tokens must be entered again."
        )


def _fingerprint() -> str:
    return salted_hmac("goldsmith.site-key", "", algorithm="sha256").hexdigest()
