"""A repeating event is a row for the series, and after it a row for each occurrence."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice, takewhile

from goldsmith_runtime.bundled_worlds.calendar.functions import parts, store
from goldsmith_runtime.bundled_worlds.calendar.functions.times import edge_of, planned_start
from goldsmith_runtime.engine import recurrence
from goldsmith_runtime.engine.definition import CallContext, Refusal, Row
from goldsmith_runtime.engine.zones import stored_zone, wall

MAX_OCCURRENCES = 365
MAX_WORKED_OUT = 10_000  # for a seed's series that has no rows for its occurrences


def family(call: CallContext, event: Row) -> list[Row]:
    """Return the rows that a change to this event reaches: itself, and if it is a series, its occurrences."""
    rows = store.select(call, "events", "recurring_event_id = ?", event["recurring_event_id"])
    return rows if event["recurrence"] and rows and rows[0]["event_id"] == event["event_id"] else [event]


def is_occurrence(call: CallContext, event: Row) -> bool:
    head = store.first(call, "events", "recurring_event_id = ?", event["recurring_event_id"])
    return bool(head and head["recurrence"] and head["event_id"] != event["event_id"])


def lay_out(call: CallContext, event: Row) -> Row:
    """Write the occurrences of an event that has none yet."""
    times = list(islice(_times(event), MAX_OCCURRENCES))
    if not times:
        raise Refusal("recurrence gives no occurrence on or after the start.")
    if not event["recurring_event_id"]:
        series = store.insert(call, "recurring_events", {"original_recurrence": event["recurrence"]})
        event = store.update(call, "events", event, {"recurring_event_id": series["recurring_event_id"]})
    own = {"event_id": None, "recurring_event_id": event["recurring_event_id"]}
    parts.copy(call, event, [store.insert(call, "events", each | own) for each in times])
    return event


def remove(call: CallContext, events: list[Row]) -> None:
    for event in events:
        store.delete(call, "events", event)
    for key in dict.fromkeys(event["recurring_event_id"] for event in events):
        drop_if_unused(call, key)


def drop_if_unused(call: CallContext, key: str | None) -> None:
    if key and not store.first(call, "events", "recurring_event_id = ?", key):
        store.delete(call, "recurring_events", {"recurring_event_id": key})


def grouped(events: list[Row]) -> list[list[Row]]:
    """Group the events: each single event alone, and each series with its occurrences behind it."""
    groups: list[list[Row]] = []
    by_series: dict[str, list[Row]] = {}
    for event in events:
        if group := by_series.get(event["recurring_event_id"]):
            group.append(event)
        else:
            groups.append([event])
            if event["recurrence"] and event["recurring_event_id"]:
                by_series[event["recurring_event_id"]] = groups[-1]
    return groups


def occurrences(group: list[Row], until: datetime | None) -> list[Row]:
    """Return a group's occurrences. Those that a seed left out are worked out, and share the series' id."""
    head, *stored = group
    if stored or not head["recurrence"]:
        return stored or group
    try:
        times = takewhile(lambda each: until is None or edge_of(each, "start") < until, _times(head))
        return list(islice(times, MAX_WORKED_OUT if until else MAX_OCCURRENCES))
    except Refusal:  # a seed's rule that cannot be read must not hide the rest of the calendar
        return group


def _times(event: Row) -> Iterator[Row]:
    first = edge_of(event, "start")
    zone, end_zone = stored_zone(event["start_timezone"]), stored_zone(event["end_timezone"])
    length = edge_of(event, "end").astimezone(zone) - first
    for start in recurrence.starts(recurrence.lines_of(event["recurrence"]), first, zone):
        moved = event | {"start_datetime": wall(start), "end_datetime": wall((start + length).astimezone(end_zone))}
        yield moved | planned_start(moved)
