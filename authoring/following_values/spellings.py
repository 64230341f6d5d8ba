"""List the ways in which a request or a reply may spell a value that the data holds in one way."""

from datetime import datetime

from goldsmith_runtime.judging.prose.dates import day_spellings, times_in
from goldsmith_runtime.judging.prose.words import spellings


def other_spellings(value: str) -> list[str]:
    """List other spellings, such as "3 March", "Tuesday" and "3pm" for a time, or "1,250.00" for an amount."""
    try:
        moment = datetime.fromisoformat(value) if value[4:5] == "-" else None
    except ValueError:
        moment = None
    if moment is None:
        # A small number's word, such as "one", is too common to stand for it.
        return spellings(value)[1:] if len(value) > 2 else []
    iso, *in_words = day_spellings(moment.date())
    with_year = [f"{day}{comma} {moment.year}" for day in in_words for comma in ("", ",")]
    clock = [form for forms in times_in(f"{moment:%H:%M}") for form in forms if moment.hour or moment.minute]
    return [iso, *with_year, *in_words, f"{moment:%A}", *clock]
