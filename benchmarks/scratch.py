"""A site that a benchmark can fill and throw away."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from redis import Redis

from tests.site import Site, throwaway_database


@contextmanager
def scratch_site() -> Iterator[Site]:
    """A temporary home, and a new database on DATABASE_URL's server if that is set. Django is set up to use both."""
    with (
        tempfile.TemporaryDirectory() as folder,
        throwaway_database() as variables,
        opened(Site(Path(folder), variables)) as site,
    ):
        try:
            yield site
        finally:
            site.stop()
            _empty_redis()


@contextmanager
def opened(site: Site) -> Iterator[Site]:
    os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="goldsmith.settings")
    django.setup()
    from django.db import connections

    from goldsmith.database import migrate_if_needed

    migrate_if_needed()
    try:
        yield site
    finally:
        site.stop()
        connections.close_all()


def _empty_redis() -> None:
    """Delete this site's keys from Redis."""
    if settings.REDIS_URL:
        with Redis.from_url(settings.REDIS_URL) as redis:
            for key in redis.scan_iter(f"goldsmith:{settings.DATABASES['default']['NAME']}:*"):
                redis.delete(key)
