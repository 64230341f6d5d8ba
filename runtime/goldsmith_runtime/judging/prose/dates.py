"""Find dates and times of day in a text, and list the other ways in which people write each."""

import re
from calendar import month_name
from collections.abc import Iterator
from datetime import date

# dateutil's fuzzy parser misread 12 of the 43 texts with dates or times in the tests, and took twice as long. It gives
# one instant for a whole text, and reads "$450" and the 12 of "12 to 14 March" as years.
_MONTHS = month_name[1:]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|Sept|{'|'.join(name[:3] for name in _MONTHS)})\b"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_UNTIL = r"(?:\s?[-–]\s?| to | and )"
# In a range, such as "12 to 14 March", the month is one fact and each day another.
_DATES = (
    re.compile(rf"(?<![\w:.,/-])(?P<range>\d\d?(?:st|nd|rd|th)?{_UNTIL})?{_DAY}(?: of)? {_MONTH}"),
    re.compile(rf"\b{_MONTH}\.? {_DAY}\b(?![:.,/]\d)(?P<range>{_UNTIL}\d\d?(?![\d:]| ?[ap]\.?m\b))?"),
    re.compile(rf"\b{_MONTH}(?= \d{{4}}\b)"),
)
_TIME = re.compile(
    r"(?<![\w:.+])(?<!\d:\d\d:\d\d-)(?<!UTC-)(?<!GMT-)(?P<hour>[01]?\d|2[0-3])(?::(?P<minute>[0-5]\d)(?::00)?)?"
    r"(?: ?(?P<half>[ap])\.?m\b)?(?![\w:]|\.\d)",
    re.IGNORECASE,
)
# Nobody at work who writes "2:30" can be taken to mean the night.
_FIRST_MORNING_HOUR = 7
_LATE = re.compile(r"\d ?p\.?m\b|evening|night", re.IGNORECASE)


def day_spellings(day: date) -> list[str]:
    return [day.isoformat(), *_in_words(day.month, day.day)]


def dates_in(text: str) -> Iterator[list[str]]:
    """Yield the spellings of each date that has its month in words, the text's own first. Years are left out."""
    for pattern in _DATES:
        for match in pattern.finditer(text):
            month = [name[:3] for name in _MONTHS].index(match["month"][:3]) + 1
            day = int(match.groupdict().get("day", 0))
            if not day or match["range"]:
                yield [match["month"], *_month_spellings(month)]
            elif day <= 31:
                day_first = [f"{day}/{month:02}"] if day > 12 else []
                yield [match[0], *_in_words(month, day), f"{month:02}-{day:02}", *day_first]
        text = pattern.sub(" ", text)


def months_in(text: str) -> list[list[str]]:
    """List the spellings of each month that stands alone. "May" is as often a verb, and "April Jones" is a person."""
    named = [(number, name) for number, name in enumerate(_MONTHS, 1) if name in text and name != "May"]
    return [_month_spellings(number) for number, name in named if re.search(rf"\b{name}\b(?! [A-Z])", text)]


def times_in(text: str) -> Iterator[list[str]]:
    """Yield the spellings of each time of day, the text's own first."""
    last_open_hour = 11 if _LATE.search(text) else _FIRST_MORNING_HOUR - 1
    for match in _TIME.finditer(text):
        hour, minute, half = int(match["hour"]), match["minute"] or "00", (match["half"] or "").lower()
        if not (match["minute"] or half) or (half and not 1 <= hour <= 12):
            continue
        if half:
            hours = [hour % 12 + 12 * (half == "p")]
        else:
            is_open = not match["hour"].startswith("0") and hour <= last_open_hour
            hours = [hour, hour + 12] if is_open else [hour]
        yield [match[0], *(form for one in hours for form in _clock_spellings(one, minute))]


def _month_spellings(month: int) -> list[str]:
    return [_MONTHS[month - 1], _MONTHS[month - 1][:3], f"{month:02}"]


def _in_words(month: int, day: int) -> list[str]:
    name = _MONTHS[month - 1]
    ordinal = f"{day}{'th' if day in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
    names = dict.fromkeys([name, name[:3], *(["Sept"] if month == 9 else [])])
    written = [form for one in names for form in (f"{day} {one}", f"{one} {day}")]
    return [*written, f"{ordinal} {name}", f"{ordinal} of {name}"]


def _clock_spellings(hour: int, minute: str) -> list[str]:
    half, on_dial = "am" if hour < 12 else "pm", hour % 12 or 12
    dial = [f"{on_dial}:{minute}", *([str(on_dial)] if minute == "00" else [])]
    spoken = [f"{figure}{ending}" for figure in dial for ending in (f" {half}", half, f" {half[0]}.m")]
    return [f"{hour:02}:{minute}", f"{hour}:{minute}", *spoken, *(["Noon"] if (hour, minute) == (12, "00") else [])]
