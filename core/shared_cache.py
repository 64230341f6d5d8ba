"""A cache of text that is slow to make. With Redis every process shares it; without, each keeps its own.

Django's Redis cache is not used since it unpickles what it finds, and fails a page when Redis is away.
"""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import cache as own_cache

if TYPE_CHECKING:
    from redis import Redis

WAIT_SECONDS = 0.5


def get(key: str) -> str | None:
    found = None
    if not settings.REDIS_URL:
        found = own_cache.get(key)
    else:
        with _unless_away():
            found = _redis(settings.REDIS_URL).get(_of_this_site(key))
    return found if isinstance(found, str) else None


def put(key: str, text: str, seconds: int) -> None:
    if not settings.REDIS_URL:
        own_cache.set(key, text, seconds)
    else:
        with _unless_away():
            _redis(settings.REDIS_URL).set(_of_this_site(key), text, ex=seconds)


def _of_this_site(key: str) -> str:
    return f"goldsmith:{settings.DATABASES['default']['NAME']}:cache:{key}"


def _unless_away() -> suppress:
    from redis import RedisError  # slow to import

    return suppress(RedisError)


@cache
def _redis(url: str) -> "Redis":
    from redis import Redis

    return Redis.from_url(url, decode_responses=True, socket_connect_timeout=WAIT_SECONDS, socket_timeout=WAIT_SECONDS)
