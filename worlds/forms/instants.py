"""Dates as authors type them: in ISO form, or counted from the task's clock.

dateutil has no phrases: it refuses "3 days ago" and "tomorrow", and reads "-2h" as two o'clock.
"""

import re
from datetime import datetime, timedelta

UNITS = {"minute": 1, "min": 1, "hour": 60, "h": 60, "day": 1440, "d": 1440, "week": 10080, "w": 10080}
DAYS = {"now": 0, "today": 0, "yesterday": -1, "tomorrow": 1}
OFFSET = re.compile(r"(?P<sign>in |\+|-)?\s*(?P<count>\d{1,5}|an? )\s*(?P<unit>[a-z]+?)s?(?P<ago> ago)?")
TIME_OF_DAY = re.compile(r"(?P<day>.+?)(?: at)? (?P<hour>\d{1,2}):(?P<minute>\d\d)")


def read_instant(text: str, clock: str) -> str:
    """Read an ISO date or a phrase such as "3 days ago", and raise ValueError for anything else."""
    try:
        instant = datetime.fromisoformat(text.strip())
    except ValueError:
        instant = _relative(" ".join(text.lower().split()), datetime.fromisoformat(clock))
    return instant.isoformat(sep=" ", timespec="seconds")


def _relative(phrase: str, now: datetime) -> datetime:
    if timed := TIME_OF_DAY.fullmatch(phrase):
        return _relative(timed["day"], now).replace(hour=int(timed["hour"]), minute=int(timed["minute"]), second=0)
    if phrase in DAYS:
        return now + timedelta(days=DAYS[phrase])
    offset = OFFSET.fullmatch(phrase)
    if not offset or offset["unit"] not in UNITS or bool(offset["sign"]) == bool(offset["ago"]):
        raise ValueError(phrase)
    minutes = (int(offset["count"]) if offset["count"].isdigit() else 1) * UNITS[offset["unit"]]
    try:
        return now + timedelta(minutes=-minutes if offset["ago"] or offset["sign"] == "-" else minutes)
    except OverflowError:
        raise ValueError(phrase) from None
