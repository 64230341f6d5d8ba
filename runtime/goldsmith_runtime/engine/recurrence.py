"""Works out the dates of a repeat rule (RFC 5545). A series keeps its local time when the clocks change."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from heapq import merge
from itertools import groupby
from string import ascii_uppercase
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from goldsmith_runtime.engine.definition import Refusal
from goldsmith_runtime.engine.wording import shown_text
from goldsmith_runtime.engine.zones import read_time, zone_named

_DAY = "(MO|TU|WE|TH|FR|SA|SU)"
_PLACE = r"[+-]?[1-9]\d{0,2}"
_PARTS = {
    "FREQ": "DAILY|WEEKLY|MONTHLY|YEARLY",
    "UNTIL": r"\d{8}(T\d{6}Z?)?",
    "WKST": _DAY,
    "BYDAY": f"({_PLACE})?{_DAY}(,({_PLACE})?{_DAY}){{0,6}}",
    "BYSETPOS": f"{_PLACE}(,{_PLACE}){{0,3}}",
    **dict.fromkeys(("COUNT", "INTERVAL"), r"[1-9]\d{0,2}"),
    **dict.fromkeys(("BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"), f"{_PLACE}(,{_PLACE}){{0,30}}"),
}
_DATES = re.compile(r"(?P<kind>EXDATE|RDATE)(;VALUE=DATE(-TIME)?)?(;TZID=(?P<zone>[^:;]+))?:(?P<times>.+)")
_USUAL_ORDER = (
    *("FREQ", "INTERVAL", "BYMONTH", "BYWEEKNO", "BYYEARDAY", "BYMONTHDAY", "BYDAY", "BYSETPOS"),
    *("COUNT", "UNTIL", "WKST"),
)
_EXAMPLE = "RRULE:FREQ=WEEKLY;BYDAY=MO,WE;COUNT=6"


def lines_of(stored: object) -> list[str]:
    """Return the lines of a stored rule, which a seed may hold as a list or as one text."""
    return [str(line) for line in stored] if isinstance(stored, list) else str(stored or "").split()


def in_usual_form(lines: Sequence[str]) -> list[str]:
    """Give a rule one spelling, since SQL verifiers compare the stored text. What cannot be read is left as it is."""
    rules = [line for line in lines if line.startswith("RRULE:")]
    try:
        return [*map(_usual_rule, rules), *sorted({*lines} - {*rules})]
    except Refusal:
        return list(lines)


def _usual_rule(line: str) -> str:
    parts = _parts(line.removeprefix("RRULE:"))
    if parts.get("INTERVAL") == "1":
        del parts["INTERVAL"]
    counts_weeks = parts["FREQ"] == "WEEKLY" and bool({"INTERVAL", "BYSETPOS"} & parts.keys())
    if parts.get("WKST") == "MO" or not (counts_weeks or "BYWEEKNO" in parts):
        parts.pop("WKST", None)
    for name, value in parts.items():
        if name.startswith("BY"):
            parts[name] = ",".join(sorted(set(value.replace("+", "").split(",")), key=_place))
    return "RRULE:" + ";".join(f"{name}={parts[name]}" for name in _USUAL_ORDER if name in parts)


def _place(item: str) -> tuple[bool, int, int]:
    """Return the sort key of an item such as 15, TU or -1FR. What is counted from the end comes last."""
    number = item.rstrip(ascii_uppercase)
    return number.startswith("-"), int(number or 0), _DAY.index(item.removeprefix(number))


def ends_and_dates(lines: Sequence[str]) -> list[str]:
    """Return a rule's COUNT or UNTIL, and its lines of single dates."""
    ends = re.findall(r"\b(?:COUNT|UNTIL)=\w+", " ".join(lines).upper())
    return [*ends, *sorted(line for line in lines if not line.startswith("RRULE:"))]


def starts(lines: Sequence[str], first: datetime, zone: ZoneInfo) -> Iterator[datetime]:
    """Yield the starts of a series in order, perhaps without end. `first` is in `zone`."""
    rules = [line.removeprefix("RRULE:") for line in lines if line.startswith("RRULE:")]
    if len(rules) != 1:
        raise Refusal(f"recurrence needs exactly one rule, such as {_EXAMPLE}.")
    listed: dict[str, set[datetime]] = {"EXDATE": set(), "RDATE": set()}
    for line in lines:
        if found := _DATES.fullmatch(line):
            own_zone = zone_named(found["zone"]) if found["zone"] else zone
            moments = (_moment(text, first.time(), own_zone) for text in found["times"].split(","))
            listed[found["kind"]] |= {moment.astimezone(zone) for moment in moments}
        elif not line.startswith("RRULE:"):
            raise Refusal(f"recurrence cannot hold {shown_text(line)}. Each line is an RRULE, an EXDATE or an RDATE.")
    every = merge(_by_rule(rules[0], first, zone), sorted(listed["RDATE"]))
    return (start for start, _ in groupby(every) if start not in listed["EXDATE"])


def _by_rule(rule: str, first: datetime, zone: ZoneInfo) -> Iterator[datetime]:
    parts = _parts(rule)
    last = _moment(parts.pop("UNTIL"), time(23, 59, 59), zone) if "UNTIL" in parts else None
    # dateutil looks for a day such as 30 February until the year 9999. The calendar repeats every 400 years, so
    # starting near that end gives the same days and a short search.
    shift = max(0, (9899 - first.year) // 400 * 400)
    shifted = first.replace(year=first.year + shift, tzinfo=None)
    try:
        for found in rrulestr(";".join(map("=".join, parts.items())), dtstart=shifted):
            start = found.replace(year=found.year - shift, tzinfo=zone)
            if last and start > last:
                return
            yield start
    except (ValueError, IndexError):
        raise Refusal(f"recurrence: {shown_text(rule)} names days that no month or year has.") from None


def _parts(rule: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in rule.upper().rstrip("; ").split(";"):
        name, _, value = part.partition("=")
        if name in parts or name not in _PARTS or not re.fullmatch(_PARTS[name], value, re.ASCII):
            raise Refusal(
                f"recurrence cannot use {shown_text(part)}. A rule repeats daily or less often, as {_EXAMPLE}."
            )
        parts[name] = value
    if "FREQ" not in parts or {"COUNT", "UNTIL"} <= parts.keys():
        raise Refusal(f"recurrence: a rule has FREQ, and COUNT or UNTIL but not both, as {_EXAMPLE}.")
    return parts


def _moment(text: str, time_of_a_bare_day: time, zone: ZoneInfo) -> datetime:
    moment = read_time(text, "A date in recurrence", zone)
    return moment if "T" in text else datetime.combine(moment.date(), time_of_a_bare_day, zone)
