"""The token by which a task's `context` names its acting user.

It may be a real credential, so a task never holds it. One that waits for its seed holds a mark, which tells nothing
without the site's secret key, and by which the user is found when the seed arrives.
"""

from django.utils.crypto import salted_hmac

from goldsmith_runtime.task_file.gym_context import domain_of
from publishing.formats.enterpriseops_gym.task_config import Server

AWAITED = "awaited_users"


def token_header(world: str) -> str | None:
    """Return the header that carries the token, or None for a world that is told an address or nothing."""
    domain = domain_of(world)
    return None if domain.user_column == "email" else domain.user_header


def user_token(world: str, server: Server) -> str | None:
    return server.headers.get(token_header(world) or "")


def mark_of(token: str) -> str:
    return salted_hmac("goldsmith.user-token", token, algorithm="sha256").hexdigest()
