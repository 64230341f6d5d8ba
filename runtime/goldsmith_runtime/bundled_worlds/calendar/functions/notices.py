"""Records who has been told of an event or an access rule. No email is sent.

A person has one row for each matter, however many emails they got, so two calls that tell them equal one.
A task may pin a version of the world that has no table for this, and then nothing is recorded.
"""

from datetime import UTC

from goldsmith_runtime.bundled_worlds.calendar.functions import store, times
from goldsmith_runtime.bundled_worlds.calendar.functions.access import domain_of
from goldsmith_runtime.engine.definition import CallContext, Given, Row

_TABLE = "calendar_notices"
_SHOWN_TO_GUESTS = ("summary", "description", "location", "status", "recurrence")
_GUESTS = """
    SELECT attendees_id, email FROM attendees JOIN users USING (user_id) WHERE event_id = ? ORDER BY attendees.rowid
"""


def tell_guests(call: CallContext, event: Row, given: Given, before: Row | None = None) -> Row:
    """Tell the guests whom `sendUpdates` names, and return that part of the answer."""
    if before and _as_guests_see(before) != _as_guests_see(event):
        _outdate(call, "attendees_id IN (SELECT attendees_id FROM attendees WHERE event_id = ?)", event["event_id"])
    told = _recipients(call, event, given)
    for guest, email in told.items():
        _record(call, "attendees_id", guest, _about(event) | {"kind": "event", "email": email})
    return {"notified": list(told.values())}


def tell_of_deletion(call: CallContext, event: Row, given: Given) -> Row:
    told = _recipients(call, event, given)
    for email in told.values() if _TABLE in call.world.tables else ():
        store.insert(call, _TABLE, _about(event) | {"kind": "deletion", "email": email})
    return {"notified": list(told.values())}


def tell_of_access(call: CallContext, calendar: Row, rule: Row, emails: list[str], before: Row | None) -> None:
    if before and before != rule:
        _outdate(call, "acl_id = ?", rule["id"])
    for email in emails:
        _record(call, "acl_id", rule["id"], {"kind": "access", "email": email, "subject": calendar["summary"]})


def _recipients(call: CallContext, event: Row, given: Given) -> dict[str, str]:
    """Return the address of each guest who is to be told, by their row in `attendees`."""
    whom, own = given.get("sendUpdates", "none"), domain_of(call.user["email"])
    guests = call.db.execute(_GUESTS, (event["event_id"],)).fetchall() if whom != "none" else []
    return {str(key): str(email) for key, email in guests if whom == "all" or domain_of(str(email)) != own}


def _record(call: CallContext, column: str, key: str, cells: Row) -> None:
    if _TABLE not in call.world.tables:
        return
    if known := store.first(call, _TABLE, f"{column} = ?", key):
        store.update(call, _TABLE, known, cells | {"outdated": False})
    else:
        store.insert(call, _TABLE, cells | {column: key})


def _outdate(call: CallContext, condition: str, key: str) -> None:
    for notice in store.select(call, _TABLE, condition, key) if _TABLE in call.world.tables else ():
        store.update(call, _TABLE, notice, {"outdated": True})


def _about(event: Row) -> Row:
    return {"subject": event["summary"], "time": _time_of(event), "place": event["location"]}


def _as_guests_see(event: Row) -> list[object]:
    return [_time_of(event), *(event[name] or None for name in _SHOWN_TO_GUESTS)]


def _time_of(event: Row) -> str:
    """Write an event's time in one way, whichever zone it was given in."""
    start, end = times.edge_of(event, "start"), times.edge_of(event, "end")
    if times.is_whole_days(event):
        return f"{start:%Y-%m-%d} until {end:%Y-%m-%d}"
    return f"{start.astimezone(UTC):%Y-%m-%d %H:%M} until {end.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
