"""Finds calendars and events for the acting user, by the role that the access rules give them."""

from goldsmith_runtime.bundled_worlds.calendar.functions import store
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown

ROLES = ("none", "freeBusyReader", "reader", "writer", "owner")

_MY_RULES = """
    SELECT role FROM acls CROSS JOIN scopes ON scopes.id = scope_id WHERE calendar_id = ?
    AND (type = 'default' OR (type = 'domain' AND lower(value) = ?) OR (type != 'domain' AND lower(value) = ?))
"""


def domain_of(email: str) -> str:
    return email.rpartition("@")[2].lower()


def person_at(call: CallContext, email: str) -> Row | None:
    return store.first(call, "users", "lower(email) = lower(?)", email.strip())


def role_on(call: CallContext, calendar: Row) -> str:
    """Return the highest role that any rule gives the acting user on the calendar."""
    if calendar["user_id"] == call.user["user_id"]:
        return "owner"
    email = call.user["email"].lower()
    held = {role for (role,) in call.db.execute(_MY_RULES, (calendar["calendar_id"], domain_of(email), email))}
    return max(held.intersection(ROLES), key=ROLES.index, default="none")


def holds(role: str, needed: str) -> bool:
    return ROLES.index(role) >= ROLES.index(needed)


def find_calendar(call: CallContext, name: str) -> Row | None:
    """Find a calendar by its id, a person's primary calendar by their address, or one's own as `primary`."""
    if calendar := store.first(call, "calendars", "calendar_id = ?", name):
        return calendar
    person = call.user if name == "primary" else person_at(call, name)
    return store.first(call, "calendars", "user_id = ? AND is_primary", person["user_id"]) if person else None


def calendar_for(call: CallContext, name: str, needed: str) -> Row:
    calendar = find_calendar(call, name)
    if calendar is None:
        raise Refusal(f"There is no calendar {shown(name)}. get_calendar_list gives the ids of yours.")
    if not holds(role := role_on(call, calendar), needed):
        raise Refusal(f"This needs the role {needed} on calendar {shown(name)}, and yours is {role}.")
    return calendar


def may_see(call: CallContext, event: Row, role: str) -> bool:
    if event["visibility"] == "private":
        return role == "owner" or bool(event["user_id"] == call.user["user_id"])
    return role == "owner" or event["visibility"] != "confidential"


def event_for(call: CallContext, given: Given, needed: str) -> tuple[Row, Row]:
    """Find the calendar and the event that a call names. A series is also found by its recurringEventId."""
    calendar, name = calendar_for(call, given["calendarId"], needed), given["eventId"]
    event = store.first(call, "events", "event_id = ?", name)
    event = event or store.first(call, "events", "recurring_event_id = ?", name)
    if not (
        event and event["calendar_id"] == calendar["calendar_id"] and may_see(call, event, role_on(call, calendar))
    ):
        raise Refusal(f"Calendar {shown(given['calendarId'])} has no event {shown(name)}. Find it with list_events.")
    return calendar, event
