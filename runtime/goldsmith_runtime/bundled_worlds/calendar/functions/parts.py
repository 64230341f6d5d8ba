"""Writes what an event keeps in other tables: guests, reminders, files, its call, properties and place of work."""

from collections.abc import Callable
from typing import Any

from goldsmith_runtime.bundled_worlds.calendar.functions import store
from goldsmith_runtime.bundled_worlds.calendar.functions.access import person_at
from goldsmith_runtime.bundled_worlds.calendar.functions.rules import EMAIL
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown

MAX_REMINDERS = 5
OFFICE = ("buildingId", "floorId", "floorSectionId", "deskId", "label")
GUEST = ("displayName", "optional", "resource", "responseStatus", "comment", "additionalGuests")


def rows_of(call: CallContext, table: str, event: Row) -> list[Row]:
    return store.select(call, table, "event_id = ?", event["event_id"])


def write(call: CallContext, event: Row, given: Given) -> None:
    """Replace each part of the event that the call gives."""
    for argument, (table, rows_for) in _PARTS.items():
        if argument in given:
            _replace(call, table, event, rows_for(call, event, given[argument]) if given[argument] else [])


def copy(call: CallContext, source: Row, targets: list[Row]) -> None:
    for table, _ in _PARTS.values():
        for row in rows_of(call, table, source):
            for target in targets:
                store.insert(call, table, row | {call.world.tables[table].key[0]: None, "event_id": target["event_id"]})


def _replace(call: CallContext, table: str, event: Row, wanted: list[Row]) -> None:
    """Replace an event's rows in a table. One that stays keeps its id, so that a run's changes show only real ones."""
    held, new = rows_of(call, table, event), []
    for cells in wanted:
        identity = {"user_id": cells["user_id"]} if table == "attendees" else cells
        if same := next((row for row in held if row | identity == row), None):
            held.remove(same)
            store.update(call, table, same, cells)
        else:
            new.append(cells)
    if table == "conference_data":  # an event has one at most, so the old one must go first
        while held:
            store.delete(call, table, held.pop())
    for cells in new:
        store.insert(call, table, cells | {"event_id": event["event_id"]})
    for row in held:
        store.delete(call, table, row)


def _guests(call: CallContext, _: Row, guests: list[Given]) -> list[Row]:
    rows = {}
    for guest in guests:
        email = guest["email"]
        if not EMAIL.fullmatch(email):
            raise Refusal(f"attendees: {shown(email)} is not an email address.")
        person = person_at(call, email) or store.insert(call, "users", {"email": email, "name": email.split("@")[0]})
        if person["user_id"] in rows:
            raise Refusal(f"attendees names {shown(email)} twice.")
        rows[person["user_id"]] = {name: guest[name] for name in GUEST if name in guest}
    return [cells | {"user_id": person} for person, cells in rows.items()]


def _reminders(_call: CallContext, _event: Row, reminders: Given) -> list[Row]:
    overrides = reminders.get("overrides", [])
    if len(overrides) > MAX_REMINDERS or (overrides and reminders.get("useDefault")):
        raise Refusal(f"reminders takes either useDefault as true, or up to {MAX_REMINDERS} overrides.")
    if reminders.get("useDefault"):
        return [{"method": "popup", "minutes": 10, "use_default": True}]
    return [override | {"use_default": False} for override in overrides]


def _conference(call: CallContext, event: Row, given: Given) -> list[Row]:
    solution, request = given.get("conferenceSolution", {}), given.get("createRequest", {})
    key, ways = given.get("conferenceId"), given.get("entryPoints")
    taken = store.first(call, "conference_data", "id = ? AND event_id != ?", key, event["event_id"])
    if taken and event["recurring_event_id"]:  # the series has it, so its occurrences are numbered
        series = store.first(call, "events", "event_id = ?", taken["event_id"]) or {}
        key, taken = (None, None) if series.get("recurring_event_id") == event["recurring_event_id"] else (key, taken)
    if taken:
        raise Refusal(f"Another event has the conferenceId {shown(key)}. Leave it out to get a new one.")
    cells = {
        "solution_type": solution.get("key", {}).get("type"),
        "solution_name": solution.get("name"),
        "label": solution.get("name"),
        "solution_icon_uri": solution.get("iconUri"),
        "request_id": request.get("requestId"),
        "create_solution_type": request.get("conferenceSolutionKey", {}).get("type"),
        "status_code": "success" if request else None,
        "entry_points": ways,
        "meeting_uri": next((way.get("uri") for way in ways or () if way.get("entryPointType") == "video"), None),
        "notes": given.get("notes"),
        "signature": given.get("signature"),
    }
    return [cells | ({"id": key} if key else {})]


def _working_location(call: CallContext, _: Row, given: Given) -> list[Row]:
    office = None
    if place := given.get("officeLocation"):
        cells = {name: place.get(name, "") for name in OFFICE}
        office = store.first(call, "office_locations", " AND ".join(f"{name} = ?" for name in OFFICE), *cells.values())
        office = office or store.insert(call, "office_locations", cells)
    return [
        {
            "type": given["type"],
            "homeOffice": given.get("homeOffice"),
            "customLocationLabel": given.get("customLocation", {}).get("label"),
            "officeLocationId": office and office["id"],
        }
    ]


def _attachments(_call: CallContext, _event: Row, files: list[Given]) -> list[Row]:
    return [{"file_url": file["fileUrl"]} for file in files]


def _properties(_call: CallContext, _event: Row, given: Given) -> list[Row]:
    return [{"scope": scope, "properties": pairs} for scope, pairs in given.items() if pairs]


_PARTS: dict[str, tuple[str, Callable[[CallContext, Row, Any], list[Row]]]] = {
    "attendees": ("attendees", _guests),
    "reminders": ("reminders", _reminders),
    "attachments": ("attachments", _attachments),
    "conferenceData": ("conference_data", _conference),
    "extendedProperties": ("extended_properties", _properties),
    "birthdayProperties": ("birthday_properties", lambda _call, _event, given: [given]),
    "workingLocationProperties": ("working_location_properties", _working_location),
}
