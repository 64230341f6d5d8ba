"""Times as calls give them and rows hold them. The task's clock counts as UTC."""

from contextlib import suppress
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from goldsmith_runtime.engine.definition import Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown
from goldsmith_runtime.engine.zones import YEARS, in_zone, read_time, stored_zone, wall, zone_named


def asked_zone(given: Given, otherwise: str | None) -> ZoneInfo:
    return zone_named(given["timeZone"]) if "timeZone" in given else stored_zone(otherwise)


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


def edge_of(event: Row, edge: str) -> datetime:
    return in_zone(datetime.fromisoformat(event[f"{edge}_datetime"]), stored_zone(event[f"{edge}_timezone"]))


def stamp_of(text: str | None) -> datetime:
    return in_zone(datetime.fromisoformat(text or f"{YEARS.start}-01-01"), zone_named("UTC"))


def is_whole_days(event: Row) -> bool:
    return edge_of(event, "start").time() == edge_of(event, "end").time() == time()


def planned_start(event: Row) -> Row:
    start, whole_days = edge_of(event, "start"), is_whole_days(event)
    return {
        "originalStartTime_date": start.date().isoformat() if whole_days else None,
        "originalStartTime_dateTime": None if whole_days else wall(start),
        "originalStartTime_timeZone": event["start_timezone"],
    }


def _skipped(moment: datetime) -> bool:
    return wall(moment.astimezone(UTC).astimezone(moment.tzinfo)) != wall(moment)
