"""A person's list of calendars. How one looks there is kept on the calendar's row, so only its owner sets that."""

from goldsmith_runtime.bundled_worlds.calendar.functions import calendars, store
from goldsmith_runtime.bundled_worlds.calendar.functions.access import calendar_for, holds, role_on
from goldsmith_runtime.bundled_worlds.calendar.functions.colours import check_colour
from goldsmith_runtime.bundled_worlds.calendar.functions.paging import changed_since, page_of
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown

_COLUMNS = {
    "summaryOverride": "summary_override",
    "colorId": "color_id",
    "backgroundColor": "background_color",
    "foregroundColor": "foreground_color",
    "hidden": "hidden",
    "selected": "selected",
    "defaultReminders": "default_reminders",
    "notificationSettings": "notification_settings",
}
_PLAIN = dict.fromkeys(_COLUMNS.values()) | {"hidden": False, "selected": True}
_MINE_OR_SHARED_WITH_ME = """
    user_id = ? OR calendar_id IN (
        SELECT calendar_id FROM acls JOIN scopes ON scopes.id = scope_id
        WHERE type = 'user' AND lower(value) = lower(?) AND role != 'none'
    )
"""


def get_calendar_list(call: CallContext, given: Given) -> Row:
    found = store.select(call, "calendars", _MINE_OR_SHARED_WITH_ME, call.user["user_id"], call.user["email"])
    syncing = "syncToken" in given
    listed = [
        calendar
        for calendar in changed_since([_as_i_see_it(call, each) for each in found], given)
        if (given.get("showDeleted", syncing) or not calendar["deleted"])
        and (given.get("showHidden", syncing) or not calendar["hidden"])
        and holds(role_on(call, calendar), given.get("minAccessRole", "none"))
    ]
    page, onward = page_of(call, sorted(listed, key=lambda calendar: calendar["calendar_id"]), given, 100)
    return {"kind": "calendar#calendarList", "items": [_entry(call, calendar) for calendar in page], **onward}


def get_calendar_from_list(call: CallContext, given: Given) -> Row:
    return _entry(call, _listed(_as_i_see_it(call, calendar_for(call, given["calendarId"], "freeBusyReader"))))


def add_calendar_to_list(call: CallContext, given: Given) -> Row:
    return _changed(call, _own(call, given["id"]), given, {"deleted": False})


def update_calendar_in_list(call: CallContext, given: Given) -> Row:
    return _changed(call, _listed(_own(call, given["calendarId"])), given, {})


def replace_calendar_in_list(call: CallContext, given: Given) -> Row:
    calls = store.renamed(given, {"conferenceProperties": "conference_properties"})
    return _changed(call, _listed(_own(call, given["calendarId"])), given, _PLAIN | calls)


def remove_calendar_from_list(call: CallContext, given: Given) -> Row:
    calendar = _listed(_own(call, given["calendarId"]))
    if calendar["is_primary"]:
        raise Refusal("Your primary calendar cannot be taken off your list.")
    return _changed(call, calendar, {}, {"deleted": True})


def _own(call: CallContext, name: str) -> Row:
    calendar = calendar_for(call, name, "freeBusyReader")
    if calendar["user_id"] != call.user["user_id"]:
        raise Refusal(f"Calendar {shown(name)} is someone else's. It is on your list while it is shared with you.")
    return calendar


def _listed(calendar: Row) -> Row:
    if calendar["deleted"]:
        raise Refusal(f"{shown(calendar['summary'])} is not on your list. add_calendar_to_list puts it back.")
    return calendar


def _changed(call: CallContext, calendar: Row, given: Given, otherwise: Row) -> Row:
    check_colour(call, given, "calendar")
    if (given.get("backgroundColor") or given.get("foregroundColor")) and not given.get("colorRgbFormat"):
        raise Refusal("To set backgroundColor or foregroundColor, also give colorRgbFormat as true.")
    return _entry(call, store.update(call, "calendars", calendar, otherwise | store.renamed(given, _COLUMNS)))


def _as_i_see_it(call: CallContext, calendar: Row) -> Row:
    mine = calendar["user_id"] == call.user["user_id"]
    return calendar if mine else calendar | _PLAIN | {"deleted": False, "is_primary": False}


def _entry(call: CallContext, calendar: Row) -> Row:
    return calendars.presented(calendar) | {
        "kind": "calendar#calendarListEntry",
        "summary": calendar["summary_override"] or calendar["summary"],
        "accessRole": role_on(call, calendar),
        "primary": calendar["is_primary"],
        "deleted": calendar["deleted"],
        **store.filled({name: calendar[column] for name, column in _COLUMNS.items()}),
    }
