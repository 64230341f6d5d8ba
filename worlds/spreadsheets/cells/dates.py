"""Dates and times as people type them. No part of a date is ever filled in from today's.

dateutil is too slow here. It fills in missing parts and overrules the order that it is given, so each order has to be
parsed twice and checked. That took 8.8 s for 100,000 cells, against 1.3 s, and 2.7 s with dateutil reading only the
time of day. It also reverses the sign of a zone such as GMT+2, and so misread 358 of 2,669 generated spellings.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, timedelta

from goldsmith_runtime.engine.definition import Column
from worlds.spreadsheets.sheets import BadCell, Cell, Value, as_text, squeezed

DATE_ORDERS = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}
_MONTH_NAMES = (
    "january janvier januar enero",
    "february fevrier februar febrero",
    "march mars marz marzo mrz",
    "april avril abril",
    "may mai mayo",
    "june juin juni junio",
    "july juillet juli julio",
    "august aout agosto",
    "september septembre septiembre",
    "october octobre oktober octubre",
    "november novembre noviembre",
    "december decembre dezember diciembre",
)
_TIME = re.compile(
    r"(?:(?<=\d)T|[ ,]+(?:at )?)(?P<hour>\d{1,2})(?=:| ?[ap]\.?m\b)"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?)? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:Z|UTC|GMT)? ?(?:(?P<sign>[-+])(?P<zone_hours>[01]?\d):?(?P<zone_minutes>[0-5]\d)?)?$",
    re.IGNORECASE,
)
_FILLER = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b|[年月日]", re.I)
_SPAN = re.compile(r" (\d\d?):\d\d ?- ?(\d\d?):\d\d$")  # The end of 09:00-10:00 would pass for a time zone.
_SHORT_PARTS = re.compile(r"\s*(\d\d)[./]\d\d?[./](\d\d?)\b")
_OTHER_ERAS = (range(1300, 1500), range(2450, 2650))  # the Islamic and Persian years, and the Thai
_SERIAL_ZERO = datetime(1899, 12, 30)
_SERIALS = (10_000, 80_000)  # 1927 to 2119. A smaller number is more likely a year or a count.
_NOT_A_DATE = "is not a date. Write it like 2026-03-02 or 2026-03-02 09:00."
CENTURIES = ("1900", "2000")
_BIRTH = re.compile(r"birth|\b(born|dob)\b")
_AHEAD = re.compile(r"\b(ends?|due|until|deadline|valid to|expir\w*|renew\w*|matur\w*|next)\b")


def read_date(value: Value, year_first: bool = False) -> dict[str, str]:
    """Return what the cell means, in UTC, under each order of day, month and year that fits it."""
    try:
        moments = _moments(value, year_first)
    except OverflowError:
        raise BadCell(_NOT_A_DATE) from None
    if not moments:
        raise BadCell(_NOT_A_DATE)
    return {order: moment.isoformat(" ") for order, moment in moments.items()}


def read_day(value: Value, year_first: bool = False) -> dict[str, str]:
    """Read the day as it is written. Turning its time of day into UTC could give the day before or after."""
    return read_date(_TIME.sub("", value[:100].strip()) if isinstance(value, str) else value, year_first)


def may_be_year_first(cells: Iterable[Cell]) -> bool:
    """Tell whether a column looks like Japan's 26/03/02 and 26/03/15, whose first part varies less than its last."""
    found = [parts for cell in cells if isinstance(cell, str) and (parts := _SHORT_PARTS.match(cell))]
    firsts, lasts = {parts[1] for parts in found}, {parts[2] for parts in found}
    return len(firsts) < len(lasts) and all(first.startswith("2") for first in firsts)


def swappable(meanings: Mapping[Cell, Mapping[str, str]]) -> list[datetime]:
    """Return a workbook's dates if Excel may have swapped their days and months.

    Opening another country's dates, it turns 02/03/2026 into the wrong day, and leaves 17/03/2026 as text.
    """
    dates = [cell for cell in meanings if isinstance(cell, datetime)]
    texts = [orders for cell, orders in meanings.items() if isinstance(cell, str)]
    was_left = any(("day-first" in orders) != ("month-first" in orders) for orders in texts)
    return [one for one in dates if one.day != one.month] if was_left and all(one.day <= 12 for one in dates) else []


def has_short_year(value: Cell) -> bool:
    """Tell whether a date that `read_date` has read gives only two digits of its year."""
    return isinstance(value, str) and not re.search(r"\d{4}", _TIME.sub("", value[:100].strip()))


def century_of(year: int, column: Column) -> str | None:
    """Return a two-digit year's century, or None if in doubt. A birth lies in the past, and a deadline ahead."""
    words = f"{column.name} {column.label}".lower().replace("_", " ")
    if _BIRTH.search(words):
        return "2000" if 2000 + year <= date.today().year else "1900"
    if year < 30:
        return "2000"
    if _AHEAD.search(words):
        return "2000" if year < 70 else None
    return None if year < 70 else "1900"


def _moments(value: Value, year_first: bool) -> dict[str, datetime]:
    if isinstance(value, datetime):
        return dict.fromkeys(DATE_ORDERS, value)
    text = " ".join(unicodedata.normalize("NFKC", as_text(value)[:100]).replace("–", "-").split())
    if (span := _SPAN.search(text)) and int(span[1]) <= int(span[2]):
        raise BadCell("seems to give a start and an end. Write one time, or a time zone like -1000.")
    if moment := _counted(text) or _iso(text):
        return dict.fromkeys(DATE_ORDERS, moment)
    time = _TIME.search(text)
    days = _days(text[: time.start()] if time else text, year_first)
    if any(day.year in era for day in days.values() for era in _OTHER_ERAS):
        raise BadCell("seems to be in another calendar. Write the Western date, like 2026-03-02.")
    return {order: day + _since_midnight(time) if time else day for order, day in days.items()}


def _counted(text: str) -> datetime | None:
    """Read a spreadsheet's count of days, or a program's count of seconds or milliseconds since 1970."""
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return _SERIAL_ZERO + timedelta(seconds=round(days * 86_400)) if _SERIALS[0] <= days < _SERIALS[1] else None
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return datetime(1970, 1, 1) + timedelta(milliseconds=int(text.ljust(13, "0")))
    return None


def _iso(text: str) -> datetime | None:
    if not re.match(r"\d{4}-\d\d-\d\d(?:$|[T ]\d\d:)|(?:19|20)\d{6}(?:$|T)", text):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _since_midnight(time: re.Match[str]) -> timedelta:
    hour = int(time["hour"])
    if hour > (12 if time["half"] else 23):
        raise BadCell("has an hour that does not exist.")
    if time["half"]:
        hour = hour % 12 + (12 if time["half"].lower() == "p" else 0)
    seconds = float((time["second"] or "0").replace(",", "."))
    zone = timedelta(hours=int(time["zone_hours"] or 0), minutes=int(time["zone_minutes"] or 0))
    return timedelta(hours=hour, minutes=int(time["minute"] or 0), seconds=seconds) + (
        zone if time["sign"] == "-" else -zone
    )


def _days(text: str, year_first: bool) -> dict[str, datetime]:
    text = _FILLER.sub(" ", text)
    parts = re.findall(r"\d+|[^\W\d_]+", text)
    if len(parts) != 3 or re.search(r"[^\w ,./'-]", text):
        return {}
    if len(parts[0]) == 4 and parts[0].isdecimal():
        day = _day(parts, "ymd")
    elif not parts[0].isdecimal():
        day = _day(parts, "mdy")
    elif not parts[1].isdecimal():
        day = _day(parts, "dmy")
    else:
        # Only with hyphens is a short year commonly put first.
        orders = [order for order in DATE_ORDERS if order != "year-first" or year_first or "-" in text]
        return {order: day for order in orders if (day := _day(parts, DATE_ORDERS[order]))}
    return dict.fromkeys(DATE_ORDERS, day) if day else {}


def _day(parts: list[str], order: str) -> datetime | None:
    year, month, day = (parts[order.index(part)] for part in "ymd")
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        # This only labels the question about the order. The column then settles the century.
        century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
        return datetime(century + int(year), _month(month), int(day))
    except ValueError:
        return None


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text)
    start = squeezed(text)
    months = [number for number, names in enumerate(_MONTH_NAMES, 1) if f" {start}" in f" {names}"]
    return months[0] if len(months) == 1 and len(start) >= 3 else 0
