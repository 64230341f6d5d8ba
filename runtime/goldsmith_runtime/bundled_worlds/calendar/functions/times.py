"""Time zones, and times as calls give them and rows hold them. The task's clock counts as UTC."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from goldsmith_runtime.engine.definition import Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown

YEARS = range(1900, 3000)


@cache
def _zone_names() -> frozenset[str]:
    return frozenset(files("tzdata").joinpath("zones").read_text(encoding="utf-8").split())


@cache
def _zone(name: str) -> ZoneInfo:
    """Load a zone from the tzdata package and never from the system, so that every machine has the same rules."""
    with files("tzdata").joinpath(f"zoneinfo/{name}").open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


def zone_named(name: str) -> ZoneInfo:
    if name not in _zone_names():
        raise Refusal(f"timeZone cannot be {shown(name)}. Give a zone's full name, such as Europe/Paris or UTC.")
    return _zone(name)


def stored_zone(name: str | None) -> ZoneInfo:
    """Return the zone that a row names, or UTC if there is no such zone, since a seed may hold anything."""
    return _zone(name if name in _zone_names() else "UTC")


def asked_zone(given: Given, otherwise: str | None) -> ZoneInfo:
    return zone_named(given["timeZone"]) if "timeZone" in given else stored_zone(otherwise)


def read_time(text: str, argument: str, zone: ZoneInfo) -> datetime:
    """Read a time and return it in `zone`. A time without an offset is taken to be in that zone."""
    with suppress(ValueError):
        moment = datetime.fromisoformat(text.strip()).replace(microsecond=0)
        if moment.year in YEARS:
            return in_zone(moment, zone)
    raise Refusal(f"{argument} must be a time such as 2026-03-02T09:00:00-05:00, not {shown(text)}.")


def read_edge(edge: Given, argument: str, usual_zone: str | None) -> datetime:
    """Read an event's start or end."""
    if ("date" in edge) == ("dateTime" in edge):
        raise Refusal(f"{argument} needs either dateTime, or date for an event of whole days.")
    zone = asked_zone(edge, usual_zone)
    if "dateTime" in edge:
        moment = read_time(edge["dateTime"], f"{argument}.dateTime", zone)
        if datetime.fromisoformat(edge["dateTime"].strip()).tzinfo is None and _skipped(moment):
            raise Refusal(f"{argument}: the clocks in {zone.key} go forward past {wall(moment)}. Choose another time.")
        return moment
    with suppress(ValueError):
        if (day := date.fromisoformat(edge["date"].strip())).year in YEARS:
            return datetime.combine(day, time(), zone)
    raise Refusal(f"{argument}.date must be a day such as 2026-03-02, not {shown(edge['date'])}.")


def in_zone(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def edge_of(event: Row, edge: str) -> datetime:
    return in_zone(datetime.fromisoformat(event[f"{edge}_datetime"]), stored_zone(event[f"{edge}_timezone"]))


def stamp_of(text: str | None) -> datetime:
    return in_zone(datetime.fromisoformat(text or f"{YEARS.start}-01-01"), _zone("UTC"))


def is_whole_days(event: Row) -> bool:
    return edge_of(event, "start").time() == edge_of(event, "end").time() == time()


def wall(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(" ", "seconds")


def planned_start(event: Row) -> Row:
    start, whole_days = edge_of(event, "start"), is_whole_days(event)
    return {
        "originalStartTime_date": start.date().isoformat() if whole_days else None,
        "originalStartTime_dateTime": None if whole_days else wall(start),
        "originalStartTime_timeZone": event["start_timezone"],
    }


def _skipped(moment: datetime) -> bool:
    return wall(moment.astimezone(UTC).astimezone(moment.tzinfo)) != wall(moment)
