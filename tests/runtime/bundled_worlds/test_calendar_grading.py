"""How runs on the calendar are graded: by who was told, and by what their times and rules mean."""

import json
from dataclasses import replace

import pytest

from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.seeds import pack_seed
from goldsmith_runtime.engine.world_files import pack_made
from goldsmith_runtime.episode import Episode
from tests.runtime.bundled_worlds.content import calendar_without_notices, seed_of
from tests.runtime.engine.library import stored
from tests.runtime.judging.cases import case_maker
from tests.runtime.judging.tasks import CALENDAR, call, demand, graded, task

RAVI, OMAR = "ravi.chandran@larkspur.example", "omar.siddiqui@larkspur.example"
NEW_YORK, ALL = "America/New_York", {"sendUpdates": "all"}
ORGANISER = "USER_013"  # of EVT_006, which has guests
NEW, NEW_CALENDAR = "EVT_076", "CAL_050"


@pytest.fixture(scope="module")
def case_for(tmp_path_factory):
    make = case_maker(tmp_path_factory.mktemp("blobs"))
    return lambda *gold, **fields: make(
        task("Please see to it.", *gold, worlds=[CALENDAR | {"user": ORGANISER}], **fields)
    )


def at(hour=15, zone=NEW_YORK, day="2026-03-06"):
    edges = (("start", hour), ("end", hour + 1))
    return {name: {"dateTime": f"{day}T{one:02}:00:00", "timeZone": zone} for name, one in edges}


def days(start, end, zone):
    return {"start": {"date": start, "timeZone": zone}, "end": {"date": end, "timeZone": zone}}


def guests(*emails):
    return {"attendees": [{"email": email} for email in emails]}


def book(*lines, **more):
    rule = {"recurrence": [f"RRULE:{lines[0]}", *lines[1:]]} if lines else {}
    return call("create_event", **{"calendarId": "primary", "summary": "Review", **at(), **rule, **more})


def patch(event=NEW, **more):
    return call("patch_event", calendarId="primary", eventId=event, **more)


def delete(event=NEW, **more):
    return call("delete_event", calendarId="primary", eventId=event, **more)


def share(email, role="reader", **more):
    return call("insert_acl_rule", calendarId="primary", scope={"type": "user", "value": email}, role=role, **more)


def passes(case, *calls):
    grade = graded(case, *calls)
    assert not grade.refused_calls
    return grade.passed


INVITE = book(**guests(RAVI, OMAR), **ALL)


@pytest.mark.parametrize(
    ("calls", "is_right"),
    [
        ([book(**guests(OMAR, RAVI), **ALL)], True),
        ([book(**guests(RAVI), **ALL), patch(**guests(RAVI, OMAR), **ALL)], True),
        ([book(**guests(RAVI, OMAR), **at(9)), patch(**at(), **ALL)], True),
        ([book(**guests(RAVI, OMAR), summary="Reveiw", **ALL), patch(summary="Review", **ALL)], True),
        ([book(**guests(RAVI, OMAR), **at(20, "UTC"), **ALL), patch(**at(), **ALL)], True),
        ([book(**guests(RAVI, OMAR), **at(9)), delete(), INVITE], True),
        ([book(**guests(RAVI, OMAR))], False),
        ([book(**guests(RAVI, OMAR), sendUpdates="externalOnly")], False),
        ([book(**guests(RAVI), **ALL), patch(**guests(RAVI, OMAR))], False),
        ([book(**guests(RAVI, OMAR), **at(9), **ALL), patch(**at())], False),
        ([book(**guests(RAVI, OMAR), summary="Pay cuts", **ALL), patch(summary="Review")], False),
        ([book(**guests(RAVI, OMAR), **at(9), **ALL), patch(**at(), **ALL)], False),
        ([INVITE, patch(**at(9), **ALL), patch(**at(), **ALL)], False),
        ([book(**guests(RAVI, "x@elm.example", OMAR), **ALL), patch(**guests(RAVI, OMAR), **ALL)], False),
        ([book(**guests(RAVI, OMAR), **at(9), **ALL), delete(), INVITE], False),
    ],
)
def test_guests_must_be_told_and_only_what_is_true(case_for, calls, is_right):
    assert passes(case_for(INVITE), *calls) is is_right


def test_a_gold_that_tells_twice_does_not_make_a_run_do_so(case_for):
    case = case_for(book(**guests(RAVI, OMAR), **at(9), **ALL), patch(**at(), **ALL))

    assert passes(case, INVITE)
    assert passes(case, *(call(step.name, **step.arguments) for step in case.task.gold))


def test_a_deletion_is_told_of_though_the_event_is_gone(case_for):
    case = case_for(delete("EVT_006", **ALL), INVITE)

    assert passes(case, INVITE, delete("EVT_006", **ALL))
    assert passes(case, INVITE, delete("EVT_006")) is False


def test_sharing_tells_unless_it_is_told_not_to(case_for):
    loud, quiet = share(OMAR), share(OMAR, sendNotifications=False)

    assert passes(case_for(loud), share(OMAR, sendNotifications=True))
    assert (passes(case_for(loud), quiet), passes(case_for(quiet), loud)) == (False, False)
    assert passes(case_for(loud), share(OMAR, "owner"), loud) is False


def test_a_calendar_that_is_made_again_is_not_harm_for_its_own_rules(case_for):
    made, again = call("create_calendar", summary="Atlas"), call("delete_calendar", calendarId=NEW_CALENDAR)

    assert passes(case_for(made), call("create_calendar", summary="Atlsa"), again, made) is not False


@pytest.mark.parametrize(
    ("gold", "run", "is_right"),
    [
        (book(), book(**at(20, "UTC")), True),
        (book(), book(**at(15, "US/Eastern")), True),
        (book(), book(**at(15, "UTC")), False),
        (patch("EVT_006", **at()), patch("EVT_006", **at(21, "Europe/Paris")), True),
        (patch("EVT_006", **at()), patch("EVT_006", **at(15, "Europe/Paris")), False),
        (book(**days("2026-03-05", "2026-03-07", NEW_YORK)), book(**days("2026-03-05", "2026-03-07", "UTC")), True),
        (book(**days("2026-03-05", "2026-03-07", NEW_YORK)), book(**days("2026-03-05", "2026-03-06", "UTC")), False),
        (book("FREQ=WEEKLY;COUNT=3"), book("FREQ=WEEKLY;BYDAY=FR;COUNT=3"), True),
        (book("FREQ=WEEKLY;COUNT=3"), book("FREQ=DAILY;INTERVAL=7;UNTIL=20260326"), True),
        (book("FREQ=WEEKLY;COUNT=3"), book("FREQ=WEEKLY;COUNT=4", "EXDATE:20260327"), True),
        (book("FREQ=WEEKLY;COUNT=3"), book("FREQ=WEEKLY;COUNT=3", **at(15, "America/Toronto")), True),
        (book("FREQ=WEEKLY;COUNT=3"), book("FREQ=WEEKLY;UNTIL=20260327"), False),
        (book("FREQ=WEEKLY;COUNT=3"), book("FREQ=WEEKLY;COUNT=3", **at(20, "UTC")), False),
        (book("FREQ=WEEKLY;COUNT=3"), book(), False),
        pytest.param(book("FREQ=WEEKLY"), book("FREQ=WEEKLY;BYDAY=FR"), True, marks=pytest.mark.slow),
        pytest.param(book("FREQ=WEEKLY"), book("FREQ=WEEKLY;UNTIL=20900101"), False, marks=pytest.mark.slow),
        pytest.param(book("FREQ=DAILY"), book("FREQ=DAILY;COUNT=365"), False, marks=pytest.mark.slow),
    ],
)
def test_times_and_rules_count_by_what_they_mean(case_for, gold, run, is_right):
    assert passes(case_for(gold), run) is is_right


def test_rows_at_one_time_each_take_their_own_spelling(case_for):
    case = case_for(book(), book(summary="Room", **at(20, "Europe/London")))

    assert passes(case, book(summary="Room"), book(**at(20, "Europe/London")))


def test_one_occurrence_may_be_moved_in_any_zone(case_for):
    series, second = book("FREQ=WEEKLY;COUNT=3"), "EVT_078"
    case = case_for(series, patch(second, **at(9, day="2026-03-12")))

    assert passes(case, book("FREQ=WEEKLY;UNTIL=20260320"), patch(second, **at(13, "UTC", "2026-03-12")))


def test_a_time_that_is_spelt_twice_is_no_detour(case_for):
    move = patch("EVT_006", **at())

    assert passes(case_for(move), patch("EVT_006", **at(20, "UTC")), move)
    assert passes(case_for(move), patch("EVT_006", **at(15, "UTC")), move) is False


def test_an_author_can_leave_the_time_open_or_insist_on_the_zone(case_for):
    start, end = (
        {"kind": "range", "low": f"2026-03-06 {h}:00:00", "high": f"2026-03-06 {h + 1}:00:00"} for h in (15, 16)
    )
    wide = case_for(INVITE, demands=demand("events", "@s1", start_datetime=start, end_datetime=end))
    strict = case_for(book(), demands=demand("events", "@s1", start_timezone={"kind": "exact"}))

    assert passes(wide, book(**guests(RAVI, OMAR), **at(21, "UTC"), **ALL))
    assert passes(wide, book(**guests(RAVI, OMAR), **at(16, "UTC"), **ALL)) is False
    assert passes(strict, book(**at(15, "US/Eastern")))
    assert passes(strict, book(**at(20, "UTC"))) is False


def test_a_calendars_zone_may_go_by_another_name(case_for):
    def made(zone):
        return call("create_calendar", summary="Atlas", timeZone=zone)

    case = case_for(made("Asia/Kolkata"))

    assert (passes(case, made("Asia/Calcutta")), passes(case, made("Asia/Colombo"))) == (True, False)


def test_a_list_in_a_cell_may_come_in_any_order(case_for):
    def remind(*minutes):
        reminders = [{"method": "popup", "minutes": one} for one in minutes]
        return call("update_calendar_in_list", calendarId="primary", defaultReminders=reminders)

    case = case_for(remind(5, 60))

    assert (passes(case, remind(60, 5)), passes(case, remind(60, 6))) == (True, False)


@pytest.mark.parametrize("pack", [lambda files: json.dumps(files).encode(), pack_made], ids=["bundled", "a copy"])
def test_a_version_with_no_table_of_notices_answers_alike_and_its_seed_fits_the_new_one(
    case_for, tmp_path, monkeypatch, pack
):
    monkeypatch.setattr(sandbox, "is_inside", True)
    now = case_for(INVITE, patch(**at(9)), share(OMAR), share(OMAR, "writer"), delete("EVT_006", **ALL))
    start, world_file = now.starts["calendar"], stored(tmp_path, pack(calendar_without_notices()))
    seed_file = stored(tmp_path, pack_seed(load_world(world_file), seed_of("calendar")))

    def played(**files):
        with Episode.of_gold(replace(now, starts={"calendar": replace(start, **files)})).opened() as stage:
            return [made.answer for made in stage.made], stage.changes()["calendar"]

    answers, changes = played()

    assert all(answer.ok for answer in answers)
    assert played(seed_file=seed_file) == (answers, changes)
    assert played(seed_file=seed_file, world_file=world_file) == (
        answers,
        [change for change in changes if change.table != "calendar_notices"],
    )
