"""Series, time zones and access in the calendar world, and that its functions' refusals all have a case."""

import ast
import traceback

import pytest

from goldsmith_runtime.engine.definition import CallContext, Refusal
from goldsmith_runtime.engine.world_files import bundled_folder
from tests.runtime.bundled_worlds.harness import good_call, read_cases

pytestmark = pytest.mark.parametrize("world", ["calendar"])


def ask(session, tool, **arguments):
    answer = session.call(tool, {"calendarId": "C6"} | arguments)
    assert answer.ok, answer.error
    return answer.result


def add_series(session, *lines, **more):
    start, end = ({"dateTime": f"2026-03-02T{hour}:00:00", "timeZone": "America/New_York"} for hour in ("09", "10"))
    return ask(session, "create_event", summary="Sync", start=start, end=end, recurrence=list(lines), **more)["id"]


def occurrences(session, **more):
    return ask(session, "list_events", singleEvents=True, **more)["items"]


def starts(session, timeZone="America/New_York", **more):
    return [event["start"]["dateTime"][5:16] for event in occurrences(session, timeZone=timeZone, **more)]


def test_every_refusal_in_a_function_has_a_case(session, world):
    written = {
        (path.name, node.lineno)
        for path in (bundled_folder(world) / "functions").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Raise)
    }
    reached, context = set(), CallContext(session.db, session.world, session.user, session.now)
    for name, cases in read_cases(world, "refusals").items():
        for wrong, _ in cases:
            with session.branch(), pytest.raises(Refusal) as raised:
                session.world.tools[name].run(context, good_call(world, name) | wrong)
            reached.add((raised.traceback[-1].path.name, traceback.extract_tb(raised.tb)[-1].lineno))

    assert written and written - reached == set()


def test_a_series_keeps_its_local_time_when_the_clocks_change(session):
    add_series(session, "RRULE:FREQ=WEEKLY;UNTIL=20260330")

    assert starts(session, timeZone="UTC") == [
        "03-02T14:00",
        "03-09T13:00",
        "03-16T13:00",
        "03-23T13:00",
        "03-30T13:00",
    ]
    assert [start[-5:] for start in starts(session, timeZone="Europe/Paris")] == ["15:00", *["14:00"] * 3, "15:00"]


@pytest.mark.parametrize(
    ("lines", "days"),
    [
        (["RRULE:FREQ=WEEKLY;BYDAY=MO,TH;COUNT=3"], ["03-02", "03-05", "03-09"]),
        (["RRULE:FREQ=MONTHLY;BYDAY=-1FR;COUNT=2"], ["03-27", "04-24"]),
        (["RRULE:FREQ=DAILY;UNTIL=20260304T135959Z"], ["03-02", "03-03"]),
        (["RRULE:FREQ=DAILY;COUNT=3", "EXDATE;TZID=Europe/Paris:20260303T150000"], ["03-02", "03-04"]),
        (["RRULE:FREQ=DAILY;COUNT=2", "RDATE;VALUE=DATE:20260303,20260320"], ["03-02", "03-03", "03-20"]),
    ],
)
def test_a_rule_gives_its_days(session, lines, days):
    add_series(session, *lines)

    assert starts(session) == [f"{day}T09:00" for day in days]


def test_a_series_without_end_stops_at_the_limit_and_comes_in_pages(session):
    add_series(session, "RRULE:FREQ=DAILY")

    page = ask(session, "list_events", singleEvents=True)

    assert (len(page["items"]), len(occurrences(session, pageToken=page["nextPageToken"]))) == (250, 115)
    assert len(ask(session, "list_events")["items"]) == 1


def test_a_change_reaches_one_occurrence_or_the_whole_series(session):
    series = add_series(session, "RRULE:FREQ=DAILY;COUNT=3", attendees=[{"email": "ben@birch.example"}])
    first, second, _ = (event["id"] for event in occurrences(session))

    ask(session, "delete_event", eventId=first)
    ask(session, "patch_event", eventId=second, start={"dateTime": "2026-03-03T08:00:00"})
    ask(session, "patch_event", eventId=series, location="Attic", attendees=[])

    assert starts(session) == ["03-03T08:00", "03-04T09:00"]
    assert [(each["location"], "attendees" in each) for each in occurrences(session)] == [("Attic", False)] * 2

    ask(session, "patch_event", eventId=series, recurrence=["RRULE:FREQ=WEEKLY;COUNT=2"])
    assert starts(session) == ["03-02T09:00", "03-09T09:00"]

    ask(session, "patch_event", eventId=series, recurrence=[])
    assert starts(session) == ["03-02T09:00"]
    assert {change.table for change in session.changes()} == {"events"}


def test_a_series_goes_with_its_last_occurrence(session):
    add_series(session, "RRULE:FREQ=DAILY;COUNT=2")

    for event in occurrences(session):
        ask(session, "delete_event", eventId=event["id"])

    assert session.changes() == []


def test_a_seeds_series_without_occurrences_is_worked_out(session):
    assert starts(session, calendarId="C1", q="daily", timeZone="UTC") == ["03-07T14:00", "03-08T13:00"]


def test_a_time_with_an_offset_is_stored_on_the_events_own_clock(session):
    times = {"start": {"dateTime": "2026-07-01T08:00:00Z"}, "end": {"dateTime": "2026-07-01T11:00:00"}}

    event = session.row("events", ask(session, "create_event", calendarId="C4", **times)["id"])

    assert (event["start_datetime"], event["start_timezone"]) == ("2026-07-01 10:00:00", "Europe/Paris")


def test_every_part_of_an_event_is_answered_as_it_was_given(session):
    video = {"entryPointType": "video", "uri": "https://meet.example/a"}
    parts = {
        "attachments": [{"fileUrl": "https://files.example/a"}],
        "conferenceData": {"conferenceId": "abc", "entryPoints": [video], "notes": "Dial in"},
        "extendedProperties": {"private": {"cost": "low"}},
        "workingLocationProperties": {"type": "officeLocation", "officeLocation": {"label": "Attic"}},
        "reminders": {"useDefault": True},
    }
    series = add_series(session, "RRULE:FREQ=DAILY;COUNT=2", supportsAttachments=True, conferenceDataVersion=1, **parts)

    assert ask(session, "get_event", eventId=series).items() >= parts.items()
    ask(
        session,
        "patch_event",
        eventId=series,
        conferenceDataVersion=1,
        conferenceData={"conferenceId": "xyz", "notes": "Late"},
    )
    assert [event["conferenceData"]["notes"] for event in occurrences(session)] == ["Late", "Late"]


def test_a_guest_who_stays_keeps_their_response(session):
    event = ask(session, "patch_event", calendarId="C1", eventId="E1", attendees=[{"email": "ben@birch.example"}])

    assert [guest["responseStatus"] for guest in event["attendees"]] == ["accepted"]
    assert {change.key for change in session.changes()} == {"E1", "G2"}


def test_a_writer_does_not_see_anothers_private_event(session):
    assert occurrences(session, calendarId="C4") == []


def test_sharing_again_lowers_the_role(session):
    ask(session, "insert_acl_rule", calendarId="C2", scope={"type": "user", "value": "BEN@birch.example"}, role="none")

    assert [(c.key, c.after["role"]) for c in session.changes() if c.table == "acls"] == [("R3", "none")]
