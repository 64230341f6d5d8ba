"""Creates, reads, changes, clears and deletes calendars."""

from goldsmith_runtime.bundled_worlds.calendar.functions import rules, series, store
from goldsmith_runtime.bundled_worlds.calendar.functions.access import calendar_for
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.zones import zone_named

_COLUMNS = {
    "summary": "summary",
    "description": "description",
    "location": "location",
    "timeZone": "time_zone",
    "conferenceProperties": "conference_properties",
}


def create_calendar(call: CallContext, given: Given) -> Row:
    calendar = store.insert(call, "calendars", _cells(given) | {"user_id": call.user["user_id"]})
    # The second rule adds no right. The published server writes it, so its verifiers may count it.
    for role in ("owner", "writer"):
        rules.add(call, calendar, rules.scope_for(call, {"type": "user", "value": call.user["email"]}), role)
    return presented(calendar)


def get_calendar(call: CallContext, given: Given) -> Row:
    return presented(calendar_for(call, given["calendarId"], "reader"))


def change_calendar(call: CallContext, given: Given) -> Row:
    calendar = calendar_for(call, given["calendarId"], "owner")
    if not (cells := _cells(given)):
        raise Refusal(f"Give at least one value to change: {', '.join(_COLUMNS)}.")
    return presented(store.update(call, "calendars", calendar, cells))


def delete_calendar(call: CallContext, given: Given) -> Row:
    calendar = calendar_for(call, given["calendarId"], "owner")
    if calendar["is_primary"]:
        raise Refusal("A primary calendar cannot be deleted. clear_calendar removes its events.")
    answer = _emptied(call, calendar)
    store.delete(call, "calendars", calendar)
    return answer


def clear_calendar(call: CallContext, given: Given) -> Row:
    calendar = calendar_for(call, given["calendarId"], "owner")
    if not calendar["is_primary"]:
        raise Refusal("Only a primary calendar can be cleared. Delete this one, or its events one by one.")
    return _emptied(call, calendar)


def presented(calendar: Row) -> Row:
    cells = store.filled({name: calendar[column] for name, column in _COLUMNS.items()})
    return {"kind": "calendar#calendar", "id": calendar["calendar_id"], **cells}


def _cells(given: Given) -> Row:
    if "timeZone" in given:
        zone_named(given["timeZone"])
    return store.renamed(given, _COLUMNS)


def _emptied(call: CallContext, calendar: Row) -> Row:
    events = store.select(call, "events", "calendar_id = ?", calendar["calendar_id"])
    series.remove(call, events)
    return {"id": calendar["calendar_id"], "eventsDeleted": len(events)}
