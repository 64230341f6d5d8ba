"""A calendar's repeat rule counts the same however it is spelt."""

import json

import pytest

from goldsmith_runtime.engine.recurrence import in_usual_form
from goldsmith_runtime.episode import Episode
from tests.runtime.judging.tasks import CALENDAR, call, task, verdicts

RULE = "FREQ=WEEKLY;BYDAY=TU,FR;COUNT=3"


def swim(rule):
    start, end = ({"dateTime": f"2026-03-10T{hour}:00:00"} for hour in ("07", "08"))
    return call(
        "create_event", calendarId="primary", summary="Swim", start=start, end=end, recurrence=[f"RRULE:{rule}"]
    )


@pytest.mark.parametrize(
    ("rule", "passes"),
    [
        ("FREQ=WEEKLY;COUNT=3;BYDAY=TU,FR", True),
        ("FREQ=WEEKLY;INTERVAL=1;BYDAY=FR,TU;COUNT=3", True),
        ("freq=weekly;wkst=SU;byday=tu,fr;count=3;", True),
        ("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,FR;COUNT=3", False),
        ("FREQ=WEEKLY;COUNT=4;BYDAY=TU,FR", False),
    ],
)
def test_another_spelling_of_the_rule_passes(case_of, rule, passes):
    assert verdicts(case_of(task('Book "Swim".', swim(RULE), worlds=[CALENDAR])), swim(rule)) == (passes, passes)


@pytest.mark.parametrize(
    "lines",
    [
        [f"RRULE:{RULE}", "EXDATE:20260313"],
        ["RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,WE,SU;UNTIL=20260601T000000Z;WKST=SU"],
        ["RRULE:FREQ=YEARLY;BYMONTH=2,11;BYMONTHDAY=1,15,-1"],
        ["RRULE:FREQ=MONTHLY;BYDAY=1FR,3MO,-1TU"],
        ["RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=6"],
        ["RRULE:COUNT=2;FREQ=HOURLY"],
    ],
)
def test_a_usual_or_unreadable_rule_keeps_its_text(lines):
    assert in_usual_form(lines) == lines


def test_sending_a_seeds_own_rule_again_leaves_it_alone(case_of):
    odd = ["RRULE:COUNT=3;FREQ=WEEKLY"]
    world = {
        **CALENDAR,
        "user": "USER_036",
        "changes": {"events": {"EVT_074": {"set": {"recurrence": json.dumps(odd)}}}},
    }
    again = call("patch_event", calendarId="primary", eventId="EVT_074", summary="Review", recurrence=odd)
    with Episode.of_gold(case_of(task("Rename it.", again, worlds=[world]))).opened() as stage:
        [change] = stage.sessions["calendar"].changes()
    assert (change.after["summary"], json.loads(change.after["recurrence"])) == ("Review", odd)
