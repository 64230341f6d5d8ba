"""Stores a job's files in the database, in pieces, since its worker may be on another machine."""

import secrets
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypedDict

from django.db.models import QuerySet
from django.utils import timezone

from core.writing import in_turn
from goldsmith_runtime.errors import UserError
from publishing.job_files.models import Piece

KEPT_FOR = timedelta(days=1)
PIECES_AT_ONCE = 10


class Parcel(TypedDict):
    """The reference to a stored file, which a job keeps in its payload or its result."""

    id: str
    pieces: int


class Gone(UserError):
    def __init__(self) -> None:
        super().__init__("Its files are no longer here: they are kept for a day, and not in backups. Start it again.")


def put(contents: Iterable[bytes]) -> Parcel:
    parcel, kept_until = Parcel(id=secrets.token_hex(16), pieces=0), timezone.now() + KEPT_FOR
    for content in contents:
        with in_turn():
            Piece.objects.create(parcel=parcel["id"], kept_until=kept_until, content=content)
        parcel["pieces"] += 1
    return parcel


def read(parcel: Parcel) -> Iterator[bytes]:
    """Return a file's pieces. If one is missing, this raises `Gone` before any is read."""
    ids = list(_pieces_of([parcel]).filter(kept_until__gt=timezone.now()).order_by("pk").values_list("pk", flat=True))
    if len(ids) != parcel["pieces"]:
        raise Gone
    return (bytes(Piece.objects.get(pk=pk).content) for pk in ids)


def discard(parcels: Iterable[Parcel]) -> None:
    _delete(_pieces_of(parcels))


def discard_expired() -> None:
    """Delete the files that expired over an hour ago, so that a download which began in time can finish."""
    _delete(Piece.objects.filter(kept_until__lt=timezone.now() - timedelta(hours=1)))


def _pieces_of(parcels: Iterable[Parcel]) -> QuerySet[Piece]:
    return Piece.objects.filter(parcel__in=[parcel["id"] for parcel in parcels])


def _delete(pieces: QuerySet[Piece]) -> None:
    while some := list(pieces.values_list("pk", flat=True)[:PIECES_AT_ONCE]):
        with in_turn():
            Piece.objects.filter(pk__in=some).delete()
