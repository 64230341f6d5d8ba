"""An event as tools answer it. What is empty is left out."""

from datetime import datetime
from zoneinfo import ZoneInfo

from goldsmith_runtime.bundled_worlds.calendar.functions import parts, store, times
from goldsmith_runtime.engine.definition import CallContext, Given, Row
from goldsmith_runtime.engine.zones import in_zone, stored_zone

# Arguments and answers call these as the table does.
PLAIN = (
    *("summary", "description", "location", "status", "visibility", "transparency", "eventType", "recurrence"),
    *("iCalUID", "sequence", "source", "hangoutLink", "privateCopy", "locked"),
    *("guestsCanInviteOthers", "guestsCanModify", "guestsCanSeeOtherGuests"),
    *("focusTimeProperties", "outOfOfficeProperties"),
)


def presented(call: CallContext, event: Row, given: Given, zone: ZoneInfo | None = None) -> Row:
    guests, most = guests_of(call, event), given.get("maxAttendees")
    organiser = {"email": event["organizer_email"], "displayName": event["organizer_display_name"]}
    answer = {
        "kind": "calendar#event",
        "id": event["event_id"],
        "start": _edge(event, "start", zone),
        "end": _edge(event, "end", zone),
        **{name: event[name] for name in PLAIN},
        "colorId": event["color_id"],
        "recurringEventId": event["recurring_event_id"],
        "originalStartTime": _planned(event),
        "organizer": store.filled(organiser),
        "attendees": guests[:most],
        "attendeesOmitted": most is not None and len(guests) > most,
        "reminders": _reminders(parts.rows_of(call, "reminders", event)),
        "attachments": [{"fileUrl": row["file_url"]} for row in parts.rows_of(call, "attachments", event)],
        "extendedProperties": properties_of(call, event),
        "created": event["created_at"] and times.stamp_of(event["created_at"]).isoformat(),
        "updated": event["updated_at"] and times.stamp_of(event["updated_at"]).isoformat(),
    }
    for row in parts.rows_of(call, "conference_data", event):
        answer["conferenceData"] = _conference(row)
    for row in parts.rows_of(call, "birthday_properties", event):
        answer["birthdayProperties"] = {"type": row["type"]}
    for row in parts.rows_of(call, "working_location_properties", event):
        answer["workingLocationProperties"] = _working_location(call, row)
    return store.filled(answer)


def guests_of(call: CallContext, event: Row) -> list[Row]:
    guests = []
    for row in parts.rows_of(call, "attendees", event):
        email = call.db.execute("SELECT email FROM users WHERE user_id = ?", (row["user_id"],)).get
        guests.append(store.filled({"email": email} | {name: row[name] for name in parts.GUEST}))
    return guests


def properties_of(call: CallContext, event: Row) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for row in parts.rows_of(call, "extended_properties", event):
        if isinstance(row["properties"], dict):
            found.setdefault(row["scope"], {}).update(row["properties"])
    return found


def planned_for(event: Row) -> datetime:
    """Return when an occurrence was to start, though it may have been moved since."""
    text = event["originalStartTime_dateTime"] or event["originalStartTime_date"] or event["start_datetime"]
    zone = stored_zone(event["originalStartTime_timeZone"] or event["start_timezone"])
    return in_zone(datetime.fromisoformat(text), zone)


def _planned(event: Row) -> Row | None:
    if not event["recurring_event_id"]:
        return None
    moment = planned_for(event)
    return {"date": moment.date().isoformat()} if times.is_whole_days(event) else {"dateTime": moment.isoformat()}


def _edge(event: Row, edge: str, zone: ZoneInfo | None) -> Row:
    moment, own = times.edge_of(event, edge), stored_zone(event[f"{edge}_timezone"])
    if times.is_whole_days(event):
        return {"date": moment.date().isoformat(), "timeZone": own.key}
    return {"dateTime": moment.astimezone(zone or own).isoformat(), "timeZone": own.key}


def _reminders(rows: list[Row]) -> Row:
    overrides = [{"method": row["method"], "minutes": row["minutes"]} for row in rows if not row["use_default"]]
    return store.filled({"useDefault": len(overrides) < len(rows), "overrides": overrides})


def _conference(row: Row) -> Row:
    solution = {"key": store.filled({"type": row["solution_type"]}), "name": row["solution_name"]}
    request = {
        "requestId": row["request_id"],
        "conferenceSolutionKey": store.filled({"type": row["create_solution_type"]}),
        "status": store.filled({"statusCode": row["status_code"]}),
    }
    link = [{"entryPointType": "video", "uri": row["meeting_uri"]}] if row["meeting_uri"] else None
    answer = {
        "conferenceId": row["id"],
        "conferenceSolution": store.filled(solution | {"iconUri": row["solution_icon_uri"]}),
        "createRequest": store.filled(request),
        "entryPoints": row["entry_points"] or link,
    }
    return store.filled(answer | {"notes": row["notes"], "signature": row["signature"]})


def _working_location(call: CallContext, row: Row) -> Row:
    office = store.first(call, "office_locations", "id = ?", row["officeLocationId"]) or {}
    answer = {
        "type": row["type"],
        "homeOffice": row["homeOffice"],
        "customLocation": store.filled({"label": row["customLocationLabel"]}),
        "officeLocation": {name: office[name] for name in parts.OFFICE if office.get(name)},
    }
    return store.filled(answer)
