"""Tell whether a first name or a surname that stands alone in a text means the person who has it."""

import re

from goldsmith_runtime.judging.prose.words import COMMON_WORDS

_MONTHS = {"april", "may", "june", "august"}
_VERBS = {"bill", "chase", "grant", "mark", "page", "pat", "rob", "sue"}
_REACH = 60  # characters

_NAME_AFTER = re.compile(r"[ -]([^\W\d_]{2,})")
_NAME_BEFORE = re.compile(r"([^\W\d_]{2,})[ -]$")
_MID_SENTENCE = re.compile(r"[\w,;] $")
_DATE_BEFORE = re.compile(r"(?:\d(?:st|nd|rd|th)?|\b(?:in|of|by|until|since|from)) $")


def starts_another_name(found: re.Match[str]) -> bool:
    """Say whether a capitalised word follows, as in "Noor Ali" or "Haddad Logistics"."""
    return _is_name(_NAME_AFTER.match(found.string, found.end()))


def name_ended_by(found: re.Match[str]) -> str | None:
    """Return the surname with the capitalised word before it, as in "Omar Haddad" or "Ms Haddad", if any."""
    before = _NAME_BEFORE.search(_text_before(found))
    return before[0] + found[0] if before and _is_name(before) else None


def may_be_a_word(found: re.Match[str]) -> bool:
    """Say whether the word would have its capital even if it were no name, as in "Will do" or "3 May"."""
    word, before = found[0].lower(), _text_before(found)
    if word in _MONTHS and (_DATE_BEFORE.search(before) or re.match(r" \d", found.string[found.end() :])):
        return True
    return (word in COMMON_WORDS or word in _VERBS) and not _MID_SENTENCE.search(before)


def _is_name(word: re.Match[str] | None) -> bool:
    return word is not None and word[1].istitle() and word[1].lower() not in COMMON_WORDS


def _text_before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _REACH) : found.start()]
