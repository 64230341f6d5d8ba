"""Content stored under its SHA-256. The database holds it; the disk is only a cache."""

import hashlib
import re
import tempfile
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from core.models import Blob
from core.outages import Outage, outage_of
from goldsmith_runtime.errors import UserError

DIGEST = re.compile(r"[0-9a-f]{64}")


class MissingBlob(UserError):
    def __init__(self, digest: str) -> None:
        super().__init__(f"Nothing is stored under the hash {digest!r}.")


def put(content: bytes) -> str:
    digest = hashlib.sha256(content).hexdigest()
    if not exists(digest):
        Blob.objects.bulk_create([Blob(digest=digest, content=content)], ignore_conflicts=True)
    return digest


def exists(digest: str) -> bool:
    return bool(DIGEST.fullmatch(digest)) and Blob.objects.filter(digest=digest).exists()


def get(digest: str) -> bytes:
    try:
        return path(digest).read_bytes()
    except OSError as error:
        if outage_of(error) is not Outage.DISK_FULL:
            raise
        return _stored(digest)


def path(digest: str) -> Path:
    """Return a file with the blob's content, for processes that have no database connection."""
    if not DIGEST.fullmatch(digest):  # Task files name digests, so one could be any text.
        raise MissingBlob(digest)
    cached: Path = settings.HOME / "cache" / "blobs" / digest
    if not _is_whole(cached):
        _write_whole(cached, _stored(digest))
    return cached


def _stored(digest: str) -> bytes:
    content = Blob.objects.filter(digest=digest).values_list("content", flat=True).first()
    if content is None:
        raise MissingBlob(digest)
    return bytes(content)


def _is_whole(cached: Path) -> bool:
    """Check a cached file's hash, since a power cut can leave only part of it. This costs less than syncing."""
    try:
        status = cached.stat()
    except FileNotFoundError:
        return False
    return _digest_of(cached, status.st_size, status.st_mtime_ns) == cached.name


@lru_cache(maxsize=1024)
def _digest_of(file: Path, size: int, changed_at: int) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _write_whole(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder) / target.name
        draft.write_bytes(content)
        draft.replace(target)
