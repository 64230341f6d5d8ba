"""Reads events: one, a calendar's, a series', and when people are busy."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from goldsmith_runtime.bundled_worlds.calendar.functions import access, presenting, series, store
from goldsmith_runtime.bundled_worlds.calendar.functions.paging import changed_since, page_of
from goldsmith_runtime.bundled_worlds.calendar.functions.times import asked_zone, edge_of, stamp_of
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown
from goldsmith_runtime.engine.zones import read_time

MAX_BUSY_DAYS = 366


@dataclass(frozen=True)
class Window:
    start: datetime | None
    end: datetime | None

    @classmethod
    def asked(cls, given: Given, zone: ZoneInfo) -> "Window":
        start, end = (read_time(given[name], name, zone) if name in given else None for name in ("timeMin", "timeMax"))
        if start and end and end <= start:
            raise Refusal("timeMax must be after timeMin.")
        return cls(start, end)

    def during(self, group: list[Row]) -> list[Row]:
        return [
            event
            for event in series.occurrences(group, self.end)
            if (not self.start or edge_of(event, "end") > self.start)
            and (not self.end or edge_of(event, "start") < self.end)
        ]


def get_event(call: CallContext, given: Given) -> Row:
    _, event = access.event_for(call, given, "reader")
    return presenting.presented(call, event, given, asked_zone(given, None) if "timeZone" in given else None)


def list_events(call: CallContext, given: Given) -> Row:
    calendar = access.calendar_for(call, given["calendarId"], "reader")
    zone = asked_zone(given, calendar["time_zone"])
    window, events = Window.asked(given, zone), []
    for group in _groups(call, calendar):
        during = window.during(group)
        events += during if given.get("singleEvents") else group[: bool(during)]
    if "updatedMin" in given:
        since = read_time(given["updatedMin"], "updatedMin", zone)
        events = [event for event in events if stamp_of(event["updated_at"]) >= since]
    events = [event for event in changed_since(events, given) if _matches(call, event, given)]
    return _listing(call, calendar, events, given)


def get_event_instances(call: CallContext, given: Given) -> Row:
    calendar, event = access.event_for(call, given, "reader")
    if not event["recurrence"]:
        raise Refusal(f"Event {shown(given['eventId'])} does not repeat. Read it with get_event.")
    zone = asked_zone(given, calendar["time_zone"])
    group = store.select(call, "events", "recurring_event_id = ?", event["recurring_event_id"]) or [event]
    events = Window.asked(given, zone).during(group)
    if "originalStart" in given:
        planned = read_time(given["originalStart"], "originalStart", zone)
        events = [each for each in events if presenting.planned_for(each) == planned]
    return _listing(call, calendar, events, given)


def query_freebusy(call: CallContext, given: Given) -> Row:
    zone = asked_zone(given, "UTC")
    start, end = (read_time(given[name], name, zone) for name in ("timeMin", "timeMax"))
    if not timedelta() < end - start <= timedelta(days=MAX_BUSY_DAYS):
        raise Refusal(f"timeMax must be after timeMin, by at most {MAX_BUSY_DAYS} days.")
    names = list(dict.fromkeys(name for item in given["items"] for name in _expanded(call, item["id"], given)))
    if len(names) > (most := given.get("calendarExpansionMax", 50)):
        raise Refusal(f"That makes {len(names)} calendars, and calendarExpansionMax is {most}.")
    calendars = {}
    for name in names:
        calendar = access.find_calendar(call, name)
        if calendar and access.role_on(call, calendar) != "none":
            periods = _busy(call, calendar, start, end)
            busy = [
                {"start": a.astimezone(zone).isoformat(), "end": b.astimezone(zone).isoformat()} for a, b in periods
            ]
            calendars[name] = {"busy": busy}
        else:
            calendars[name] = {"errors": [{"reason": "notFound", "message": "No such calendar is shared with you."}]}
    return {
        "kind": "calendar#freeBusy",
        "timeMin": start.isoformat(),
        "timeMax": end.isoformat(),
        "calendars": calendars,
    }


def _groups(call: CallContext, calendar: Row) -> list[list[Row]]:
    return series.grouped(store.select(call, "events", "calendar_id = ?", calendar["calendar_id"]))


def _matches(call: CallContext, event: Row, given: Given) -> bool:
    if event["eventType"] not in given.get("eventTypes", [event["eventType"]]):
        return False
    if given.get("iCalUID", event["iCalUID"]) != event["iCalUID"]:
        return False
    for scope in ("private", "shared"):
        name, _, value = given.get(f"{scope}ExtendedProperty", "").partition("=")
        if name and presenting.properties_of(call, event).get(scope, {}).get(name) != value:
            return False
    guests = presenting.guests_of(call, event)
    declined = any(each.get("email") == call.user["email"] and each["responseStatus"] == "declined" for each in guests)
    if declined and not given.get("showHiddenInvitations"):
        return False
    texts = [event[name] for name in ("summary", "description", "location")]
    texts += [guest.get(name) for guest in guests for name in ("email", "displayName")]
    text = " ".join(filter(None, texts)).casefold()
    return all(word in text for word in given.get("q", "").casefold().split())


def _listing(call: CallContext, calendar: Row, events: list[Row], given: Given) -> Row:
    role, zone = access.role_on(call, calendar), asked_zone(given, calendar["time_zone"])
    cancelled_too = given.get("showDeleted", "syncToken" in given)
    events = [each for each in events if access.may_see(call, each, role)]
    events = [each for each in events if cancelled_too or each["status"] != "cancelled"]
    by_update = given.get("orderBy") == "updated"
    events.sort(key=lambda event: stamp_of(event["updated_at"]) if by_update else edge_of(event, "start"))
    page, onward = page_of(call, events, given, 250)
    items = [presenting.presented(call, event, given, zone) for event in page]
    about = {"summary": calendar["summary"], "timeZone": zone.key, "accessRole": role}
    return {"kind": "calendar#events", **about, "items": items, **onward}


def _expanded(call: CallContext, name: str, given: Given) -> list[str]:
    """Expand a domain into the addresses of everyone who works there. Any other name stays as it is."""
    people = store.select(call, "users", "is_active AND lower(substr(email, instr(email, '@') + 1)) = lower(?)", name)
    if len(people) > (most := given.get("groupExpansionMax", 100)):
        raise Refusal(f"{shown(name)} has {len(people)} people, and groupExpansionMax is {most}.")
    return [person["email"] for person in people] or [name]


def _busy(call: CallContext, calendar: Row, start: datetime, end: datetime) -> list[tuple[datetime, datetime]]:
    periods = sorted(
        (max(edge_of(event, "start"), start), min(edge_of(event, "end"), end))
        for group in _groups(call, calendar)
        for event in Window(start, end).during(group)
        if event["status"] == "confirmed" and event["transparency"] != "transparent"
    )
    merged: list[tuple[datetime, datetime]] = []
    for since, until in periods:
        if merged and since <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(until, merged[-1][1]))
        else:
            merged.append((since, until))
    return merged
