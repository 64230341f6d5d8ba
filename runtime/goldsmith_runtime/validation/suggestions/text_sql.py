"""Test free text in SQL. SQL has no judge, so a test of key words stands in for one, and is only an approximation."""

import math
import re
from collections.abc import Callable

from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.expectation import Cell
from goldsmith_runtime.judging.prose.edits import added_to
from goldsmith_runtime.judging.prose.words import content_words
from goldsmith_runtime.judging.values import sql_like, sql_name, sql_value
from goldsmith_runtime.phrases import CLOSING_MARKS, occurs, spaced, tokens
from goldsmith_runtime.task_file.spec import Prose
from goldsmith_runtime.word_forms import opening

MAX_KEY_WORDS = 12
MAX_KEPT_WORDS = 30
# A paraphrase keeps about half of a text's words, and unrelated text next to none.
SHARE_OF_KEY_WORDS = 1 / 4
_EDGE = "[^a-z0-9]"
_NUMBER_EDGE = "[^a-z0-9.,]"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# An opening this long is seldom the middle of an unrelated word, so a plain LIKE can look for it.
_DISTINCT_OPENING = 5
_COMMON_BLANKS = "\t\n\r\xa0"
# SQLite refuses a pattern of 50,000 bytes, and a letter can take ten.
_LONGEST_PATTERN = 5000


def prose_sql(cell: Cell, demand: Prose, lookup: Callable[[str], str | None]) -> list[str]:
    """Write the tests of a text. `lookup` gives the query for a phrase that is a generated id."""
    name = sql_name(cell.column.name)

    def test(phrase: str) -> str:
        query = lookup(phrase)
        if query is None:
            return occurs_sql(name, phrase)
        return f"lower({name}) || ' ' GLOB '*' || lower(({query})) || '[^0-9]*'"

    tests = []
    for forms in filter(None, map(forms_of, demand.mentions)):
        # A full name adds nothing when a part of it is enough.
        enough = [form for form in forms if not any(form != part and part in form.split() for part in forms)]
        tests.append(test(enough[0]) if len(enough) == 1 else "(" + "\n    OR ".join(map(test, enough)) + ")")
    words, needed = _key_words(cell, demand)
    if words:
        tests.append("\n    + ".join(f"({_word_sql(name, word)})" for word in words) + f" >= {needed}")
    tests = tests or [f"trim({name}) != ''"]
    tests += [f"NOT {test(phrase)}" for phrase in demand.avoids]
    if cell.twin_texts:
        theirs = spaced(" ".join(cell.twin_texts))
        own = [word for word in tokens(str(cell.after)) if not occurs(word, theirs)]
        tests += [occurs_sql(name, word) for word in (content_words(" ".join(own)) or own)[:1]]
    if cell.before and cell.before != cell.after:
        tests.append(f"{name} != {sql_value(cell.before)}")
    kept = content_words(str(cell.before)) or tokens(str(cell.before)) if cell.keeps_old_text else []
    return tests + [_word_sql(name, word) for word in kept[:: math.ceil(len(kept) / MAX_KEPT_WORDS) or 1]]


def _key_words(cell: Cell, demand: Prose) -> tuple[list[str], int]:
    """Return the key words and how many a text needs: the author's, or else some of the gold's."""
    if demand.key_words or (cell.chosen and demand.mentions):
        return demand.key_words, min(demand.at_least, len(demand.key_words))
    words = content_words(added_to(cell.before, cell.after))[:MAX_KEY_WORDS]
    return words, math.ceil(len(words) * SHARE_OF_KEY_WORDS)


def _word_sql(name: str, word: str) -> str:
    start = opening(word) if word.isascii() and word.isalpha() else None
    return sql_like(name, start) if start and len(start) >= _DISTINCT_OPENING else occurs_sql(name, word)


def occurs_sql(name: str, phrase: str) -> str:
    """Write `occurs_loosely` as SQL that any SQLite runs. It is stricter inside a phrase of several words."""
    text = re.sub(r"^[\W_]+|[\W_]+$", "", phrase)
    if not text:
        return "FALSE"
    padded = f"' ' || lower({name}) || ' '"
    if text[0].isdigit() and _NUMBER.fullmatch(text):
        # A full stop or a comma ends a number only if no digit follows, or 2 would be found in 2.5.
        tests = (f"{padded} GLOB '*{_NUMBER_EDGE}{text}{end}*'" for end in ("[^0-9.,]", "[.,][^0-9]"))
        return f"({' OR '.join(tests)})"
    last = re.search(r"[^\W\d_]*$", text)
    ending = "[^0-9]" if text[-1].isdigit() else _EDGE  # as in "March 12th"
    if last and (start := opening(last[0])):
        text, ending = text[: last.start()] + start, ""
    pattern = "".join(map(_glob_letter, " ".join(text.split())))
    return f"{padded} GLOB {sql_value(f'*{_EDGE}{pattern}{ending}*')}"


def _glob_letter(letter: str) -> str:
    if letter in "*?[":
        return f"[{letter}]"
    # SQLite's lower() knows only ASCII.
    return letter.lower() if letter.isascii() else f"[{letter.lower()}{letter.upper()}]"


def sql_same_text(name: str, text: str) -> str:
    """Write an SQL test that compares prose as `same` does, ignoring case, spacing and closing punctuation."""
    cell = name
    for blank in sorted({*_COMMON_BLANKS, *filter(str.isspace, text)} - {" "}):
        cell = f"replace({cell}, char({ord(blank)}), ' ')"
    # Each space gets a mark, and a marked space goes if another follows. That leaves one of any number.
    cell = f"replace(replace(replace({cell}, ' ', ' ' || char(1)), char(1) || ' ', ''), char(1), '')"
    cell, text = f"rtrim(ltrim({cell}), {sql_value(CLOSING_MARKS)})", " ".join(text.split()).rstrip(CLOSING_MARKS)
    if len(text) > _LONGEST_PATTERN or all(letter.isascii() or letter == letter.swapcase() for letter in text):
        return f"{cell} = {sql_value(text)} COLLATE NOCASE"
    return f"lower({cell}) GLOB {sql_value(''.join(map(_either_case, text)))}"


def _either_case(letter: str) -> str:
    """Write a GLOB pattern for a letter in either case, since SQLite knows the case of English letters only."""
    if letter.isascii():
        return f"[{letter}]" if letter in "*?[" else letter.lower()
    return f"[{''.join(sorted(form for form in {letter, letter.lower(), letter.upper()} if len(form) == 1))}]"
