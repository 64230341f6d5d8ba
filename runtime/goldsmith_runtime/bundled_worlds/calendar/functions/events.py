"""Creates, changes, moves and deletes events."""

from datetime import timedelta

from goldsmith_runtime.bundled_worlds.calendar.functions import access, notices, parts, series, store, times
from goldsmith_runtime.bundled_worlds.calendar.functions.colours import check_colour
from goldsmith_runtime.bundled_worlds.calendar.functions.presenting import PLAIN, guests_of, presented
from goldsmith_runtime.bundled_worlds.calendar.functions.rules import EMAIL
from goldsmith_runtime.engine import recurrence
from goldsmith_runtime.engine.definition import CallContext, Given, Refusal, Row
from goldsmith_runtime.engine.tools.reading import shown
from goldsmith_runtime.engine.zones import stored_zone, wall

_COLUMNS = {name: name for name in PLAIN} | {"colorId": "color_id"}
_OPTIONS = {"calendarId", "eventId", "sendUpdates", "maxAttendees", "supportsAttachments", "conferenceDataVersion"}
_LOCKED = {"summary", "description", "location", "start", "end", "recurrence"}
_WHEN = ("start_datetime", "end_datetime", "start_timezone", "end_timezone", "recurrence")


def create_event(call: CallContext, given: Given) -> Row:
    return _create(call, access.calendar_for(call, given["calendarId"], "writer"), given, {})


def quick_add_event(call: CallContext, given: Given) -> Row:
    calendar = access.calendar_for(call, given["calendarId"], "writer")
    hour = times.stamp_of(call.now).astimezone(stored_zone(calendar["time_zone"])).replace(minute=0, second=0)
    start, end = ({"dateTime": moment.isoformat()} for moment in (hour, hour + timedelta(hours=1)))
    guests = [{"email": email} for email in dict.fromkeys(each[0] for each in EMAIL.finditer(given["text"].lower()))]
    event = {"summary": given["text"], "start": start, "end": end, "attendees": guests}
    return _create(call, calendar, given | event, {})


def import_event(call: CallContext, given: Given) -> Row:
    calendar, cells = access.calendar_for(call, given["calendarId"], "writer"), {}
    if given.get("attendeesOmitted"):
        known = store.first(
            call, "events", "calendar_id = ? AND iCalUID = ?", calendar["calendar_id"], given["iCalUID"]
        )
        if not (known and access.may_see(call, known, access.role_on(call, calendar))):
            raise Refusal("attendeesOmitted keeps the guests of the event with this iCalUID, and there is none here.")
        guests = [guest for guest in (*guests_of(call, known), *given.get("attendees", ())) if "email" in guest]
        given = given | {"attendees": list({guest["email"].lower(): guest for guest in guests}.values())}
    if organiser := given.get("organizer"):
        person = access.person_at(call, organiser["email"])
        if person is None:
            raise Refusal(f"organizer: nobody has the address {shown(organiser['email'])}.")
        cells = _organised_by(call, person | {"name": organiser.get("displayName", person["name"])})
    kind = next((kind for kind in ("focusTime", "outOfOffice") if given.get(f"{kind}Properties")), "default")
    return _create(call, calendar, given | {"eventType": kind}, cells)


def patch_event(call: CallContext, given: Given) -> Row:
    _, event = access.event_for(call, given, "writer")
    given = _with_usual_rule(given, event["recurrence"])
    _check_change(call, event, given)
    head, *occurrences = series.family(call, event)
    cells = _cells(call, head, given)
    retimed = any(cells[name] != head[name] for name in _WHEN if name in cells)
    event = _change(call, head, cells, given)
    if retimed and (occurrences or not series.is_occurrence(call, event)):
        event = _lay_out_again(call, event, occurrences)
    else:
        for each in occurrences:
            _change(call, each, {name: value for name, value in cells.items() if name not in _WHEN}, given)
    return presented(call, event, given) | notices.tell_guests(call, event, given, before=head)


def update_event(call: CallContext, given: Given) -> Row:
    """Do as patch_event does, since the published server also keeps what is left out."""
    return patch_event(call, given)


def move_event(call: CallContext, given: Given) -> Row:
    calendar, event = access.event_for(call, given, "writer")
    destination = access.calendar_for(call, given["destination"], "writer")
    if destination["calendar_id"] == calendar["calendar_id"]:
        raise Refusal("The event is already on that calendar.")
    if series.is_occurrence(call, event):
        raise Refusal(f"An occurrence moves only with its series. Give the eventId {event['recurring_event_id']}.")
    cells = {"calendar_id": destination["calendar_id"]}
    event, *_ = [store.update(call, "events", each, cells) for each in series.family(call, event)]
    return presented(call, event, given) | notices.tell_guests(call, event, given)


def delete_event(call: CallContext, given: Given) -> Row:
    _, event = access.event_for(call, given, "writer")
    answer, doomed = notices.tell_of_deletion(call, event, given), series.family(call, event)
    whole = store.select(call, "events", "recurring_event_id = ?", event["recurring_event_id"])
    if len(whole) == 2 and series.is_occurrence(call, event):  # a series ends with its last occurrence
        doomed = whole
    series.remove(call, doomed)
    return {"id": event["event_id"], "eventsDeleted": len(doomed), **answer}


def _create(call: CallContext, calendar: Row, given: Given, own: Row) -> Row:
    zone = given["start"].get("timeZone") or given["end"].get("timeZone") or calendar["time_zone"]
    blank = {"start_timezone": zone, "end_timezone": zone, "eventType": given.get("eventType", "default")}
    cells = _organised_by(call, call.user) | own | _cells(call, blank, _with_usual_rule(given, None))
    if "originalStartTime" in given:
        planned = times.read_edge(given["originalStartTime"], "originalStartTime", zone)
        if planned != times.edge_of(cells, "start"):
            raise Refusal("The originalStartTime of a new event must be its start.")
    cells |= times.planned_start(cells) | {"calendar_id": calendar["calendar_id"], "user_id": cells["organizer_id"]}
    event = store.insert(call, "events", cells)
    event = store.update(
        call, "events", event, {"iCalUID": event["iCalUID"] or f"{event['event_id']}@calendar.example"}
    )
    parts.write(call, event, given)
    if event["recurrence"]:
        event = series.lay_out(call, event)
    return presented(call, event, given) | notices.tell_guests(call, event, given)


def _with_usual_rule(given: Given, stored: object) -> Given:
    """Put the given repeat rule in its usual form. If the event already has that rule, keep the stored spelling."""
    if not given.get("recurrence"):
        return given
    usual = recurrence.in_usual_form(given["recurrence"])
    return given | {"recurrence": stored if usual == recurrence.in_usual_form(recurrence.lines_of(stored)) else usual}


def _organised_by(call: CallContext, person: Row) -> Row:
    names = {"user_id": "organizer_id", "email": "organizer_email", "name": "organizer_display_name"}
    return store.renamed(person, names) | {"organizer_self": person["user_id"] == call.user["user_id"]}


def _cells(call: CallContext, event: Row, given: Given) -> Row:
    _check_parts(event, given)
    check_colour(call, given, "event")
    cells = store.renamed(given, _COLUMNS)
    edges = [edge for edge in ("start", "end") if edge in given]
    for edge in edges:
        moment = times.read_edge(given[edge], edge, event[f"{edge}_timezone"])
        cells |= {f"{edge}_datetime": wall(moment), f"{edge}_timezone": str(moment.tzinfo)}
    if len({"date" in given[edge] for edge in edges}) > 1:
        raise Refusal("start and end must both have a date, or both a dateTime.")
    if edges and times.edge_of(event | cells, "end") <= times.edge_of(event | cells, "start"):
        raise Refusal("The end must be after the start. An event of whole days ends on the day after its last.")
    return cells


def _check_parts(event: Row, given: Given) -> None:
    for kind in ("birthday", "focusTime", "outOfOffice"):
        if given.get(f"{kind}Properties") and event["eventType"] != kind:
            raise Refusal(f"{kind}Properties is only for an event whose eventType is {kind}.")
    if given.get("attachments") and not given.get("supportsAttachments"):
        raise Refusal("To set attachments, also give supportsAttachments as true.")
    if given.get("conferenceData") and not given.get("conferenceDataVersion"):
        raise Refusal("To set conferenceData, also give conferenceDataVersion as 1.")


def _check_change(call: CallContext, event: Row, given: Given) -> None:
    if given.keys() <= _OPTIONS:
        raise Refusal("Give at least one value to change.")
    if given.get("eventType", event["eventType"]) != event["eventType"]:
        raise Refusal(f"An event's eventType cannot change, and this one's is {event['eventType']}.")
    if event["locked"] and given.get("locked", True) and (fixed := sorted(_LOCKED & given.keys())):
        raise Refusal(f"The event is locked, so its {fixed[0]} cannot change.")
    if given.get("recurrence", event["recurrence"]) != event["recurrence"] and series.is_occurrence(call, event):
        raise Refusal(f"This is one occurrence. To change recurrence, give the eventId {event['recurring_event_id']}.")


def _change(call: CallContext, event: Row, cells: Row, given: Given) -> Row:
    parts.write(call, event, given)
    return store.update(call, "events", event, {"sequence": (event["sequence"] or 0) + 1} | cells)


def _lay_out_again(call: CallContext, event: Row, occurrences: list[Row]) -> Row:
    """Replace a series' occurrences. What was changed in single ones is lost, as in a real calendar."""
    series.remove(call, occurrences)
    if event["recurrence"]:
        return series.lay_out(call, store.update(call, "events", event, times.planned_start(event)))
    key = event["recurring_event_id"]
    event = store.update(call, "events", event, {"recurring_event_id": None})
    series.drop_if_unused(call, key)
    return event
