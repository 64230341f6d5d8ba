"""The calendar seed against the HR seed and its own policy."""

import re

from tests.runtime.bundled_worlds.content import by_key, sections_of, seed_of


def test_the_people_are_those_of_the_hr_seed():
    people = by_key("calendar", "users")

    for person in seed_of("hr")["user"]:
        same = people[f"USER_{person['user_id']:03}"]
        assert (same["email"], same["is_active"]) == (person["email"], person["active"])


def test_each_meeting_in_a_room_has_its_booking():
    rooms = re.findall(r"\| (.+) \| \d+ \|", sections_of("calendar")["Rooms"])
    calendars, events = by_key("calendar", "calendars"), seed_of("calendar")["events"]

    def held(place_of):
        return {(place_of(e), e["summary"], e["start_datetime"]) for e in events if place_of(e) in rooms}

    meetings = held(lambda event: event.get("location"))
    assert {room for room, *_ in meetings} == set(rooms)
    assert meetings == held(lambda event: calendars[event["calendar_id"]]["summary"])
