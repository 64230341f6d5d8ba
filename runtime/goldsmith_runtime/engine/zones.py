"""Time zones, and times in them. The rules come from tzdata and never from the system, so all machines agree."""

from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.resources import files
from io import BytesIO
from zoneinfo import ZoneInfo

from goldsmith_runtime.engine.definition import Refusal
from goldsmith_runtime.engine.wording import shown_text

YEARS = range(1900, 3000)


@cache
def _zone_names() -> frozenset[str]:
    return frozenset(files("tzdata").joinpath("zones").read_text(encoding="utf-8").split())


@cache
def _rules(name: str) -> bytes:
    return files("tzdata").joinpath(f"zoneinfo/{name}").read_bytes()


@cache
def _zone(name: str) -> ZoneInfo:
    return ZoneInfo.from_file(BytesIO(_rules(name)), key=name)


def zone_named(name: str) -> ZoneInfo:
    if name not in _zone_names():
        raise Refusal(f"timeZone cannot be {shown_text(name)}. Give a zone's full name, such as Europe/Paris or UTC.")
    return _zone(name)


def stored_zone(name: str | None) -> ZoneInfo:
    """Return the zone that a row names, or UTC if there is no such zone, since a seed may hold anything."""
    return _zone(name if name in _zone_names() else "UTC")


def are_aliases(one: str, other: str) -> bool:
    """Say whether two names are of one zone, as Asia/Kolkata and Asia/Calcutta are."""
    return {one, other} <= _zone_names() and _rules(one) == _rules(other)


def read_time(text: str, argument: str, zone: ZoneInfo) -> datetime:
    """Read a time and return it in `zone`. A time without an offset is taken to be in that zone."""
    with suppress(ValueError):
        moment = datetime.fromisoformat(text.strip()).replace(microsecond=0)
        if moment.year in YEARS:
            return in_zone(moment, zone)
    raise Refusal(f"{argument} must be a time such as 2026-03-02T09:00:00-05:00, not {shown_text(text)}.")


def in_zone(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def wall(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(" ", "seconds")
