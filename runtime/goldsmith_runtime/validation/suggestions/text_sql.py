"""Test free text in SQL. SQL has no judge, so a test of key words stands in for one, and is only an approximation."""

import math
import re
from collections.abc import Callable
from string import digits

from goldsmith_runtime.judging.describe import forms_of
from goldsmith_runtime.judging.expectation import Cell
from goldsmith_runtime.judging.prose.words import codes_in, content_words, spellings
from goldsmith_runtime.judging.texts import holds_notes
from goldsmith_runtime.judging.values import sql_like, sql_name, sql_value
from goldsmith_runtime.phrases import CLOSING_MARKS, occurs, spaced, tokens
from goldsmith_runtime.task_file.spec import Prose
from goldsmith_runtime.word_forms import opening

APPROXIMATION = "The test of key words is an approximation: it cannot tell what a text means."
MAX_KEY_WORDS = 12
MAX_KEPT_WORDS = 30
MAX_EXCUSED_IDS = 10
# A paraphrase keeps about half of a text's words, and unrelated text next to none.
SHARE_OF_KEY_WORDS = 1 / 4
_EDGE = "[^a-z0-9]"
_NUMBER_EDGE = "[^a-z0-9.,]"
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# An opening this long is seldom the middle of an unrelated word, so a plain LIKE can look for it.
_DISTINCT_OPENING = 5
_BETWEEN_NOTES = ".,;|/-"
_BLANKS = " \t\n\r\xa0"
_QUOTES = "'\"\u2018\u2019\u201c\u201d"
_DASHES = "-\u2011\u2013\u2014"  # The hyphen is first, where a pattern does not take it for a range.
# SQLite refuses a pattern of 50,000 bytes, and a letter can take ten.
_LONGEST_PATTERN = 5000


def prose_sql(cell: Cell, demand: Prose, lookup: Callable[[str], str | None], ids: list[str], known: str) -> list[str]:
    """Write the tests of a text. `lookup` gives the query for a phrase that is a generated id.

    A text may leave out the `ids` of the gold's, but not name another in their place that `known` does not.
    """
    name = sql_name(cell.column.name)

    def test(phrase: str) -> str:
        query = lookup(phrase)
        if query is None:
            return occurs_sql(name, phrase)
        return f"lower({name}) || ' ' GLOB '*' || lower(({query})) || '[^0-9]*'"

    tests = []
    for mention in filter(None, map(forms_of, demand.mentions)):
        forms = list(dict.fromkeys(spelling for form in mention for spelling in [form, *spellings(form)]))
        # A full name adds nothing when a part of it is enough.
        enough = [form for form in forms if not any(form != part and part in form.split() for part in forms)]
        tests.append(test(enough[0]) if len(enough) == 1 else "(" + "\n    OR ".join(map(test, enough)) + ")")
    words, needed = _key_words(cell, demand)
    if words:
        tests.append(
            "\n    + ".join(f"({_word_sql(name, word)})" for word in words) + f" >= {needed} /* {APPROXIMATION} */"
        )
    tests = tests or [f"trim({name}) != ''"]
    for code in ids:
        excused = [other for other in codes_in(known) if other != code and other.rstrip(digits) == code.rstrip(digits)]
        if len(excused) <= MAX_EXCUSED_IDS:
            tests.append(f"({test(code)}\n    OR {_names_no_rival(name, code, excused)})")
    tests += [f"NOT {test(phrase)}" for phrase in demand.avoids]
    if cell.twin_texts:
        theirs = spaced(" ".join(cell.twin_texts))
        own = [word for word in tokens(str(cell.after)) if not occurs(word, theirs)]
        tests += [occurs_sql(name, word) for word in (content_words(" ".join(own)) or own)[:1]]
    if cell.before and cell.before != cell.after:
        tests.append(f"{name} != {sql_value(cell.before)}")
    if cell.before and demand.old_text == "replace":
        tests.append(f"instr(lower({name}), lower({sql_value(cell.before)})) = 0")
    return tests + (_keeps_old_words(cell) if cell.keeps_old_text else [])


def _keeps_old_words(cell: Cell) -> list[str]:
    name, old = sql_name(cell.column.name), str(cell.before or "")
    kept = content_words(old) or tokens(old)
    return [_word_sql(name, word) for word in kept[:: math.ceil(len(kept) / MAX_KEPT_WORDS) or 1]]


def _names_no_rival(name: str, code: str, excused: list[str]) -> str:
    """Write a test that a text has no id of the same shape as this one, but for those excused."""
    text = f"' ' || lower({name})"
    for other in excused:
        text = f"replace({text}, {sql_value(other.lower())}, '')"
    shape = "".join(map(_glob_letter, code.rstrip(digits)))
    return f"{text} NOT GLOB {sql_value(f'*{_EDGE}{shape}[0-9]*')}"


def _key_words(cell: Cell, demand: Prose) -> tuple[list[str], int]:
    """Return the key words and how many a text needs: the author's, or else some of the gold's."""
    if demand.key_words or (cell.chosen and demand.mentions):
        return demand.key_words, min(demand.at_least, len(demand.key_words))
    added = str(cell.after or "").replace(str(cell.before or ""), " ", 1)
    words = (content_words(added) or ([] if demand.mentions else tokens(added)))[:MAX_KEY_WORDS]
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


def dictated_sql(cell: Cell) -> str:
    """Write the test of a text whose words the agent was handed. They may stand beside an old note."""
    name, old, text = sql_name(cell.column.name), str(cell.before or ""), str(cell.after)
    words = text.replace(old, "", 1).strip(_BLANKS + _BETWEEN_NOTES)
    if not (old.strip() and words and (cell.keeps_old_text or holds_notes(cell.column))):
        return sql_same_text(name, text)
    has_words = sql_same_text(name, words, anywhere=True)
    if cell.keeps_old_text:
        return "\n  AND ".join([has_words, *_keeps_old_words(cell)]) + f" /* {APPROXIMATION} */"
    return f"({sql_same_text(name, text)}\n    OR {has_words}\n    AND instr({name}, {sql_value(old.strip())}) > 0)"


def sql_same_text(name: str, text: str, *, anywhere: bool = False) -> str:
    """Write a test that a cell is a text, or holds it, whatever the case, quotes, dashes, spaces and closing marks."""
    # Older versions of SQLite nest few calls, so only the marks that this text calls for are replaced.
    dropped = sorted({*_BLANKS, *filter(str.isspace, text), *(_QUOTES if set(text) & set(_QUOTES) else "")})
    cell = name
    for letter in dropped:
        is_legible = letter == " " or not letter.isspace()
        cell = f"replace({cell}, {sql_value(letter) if is_legible else f'char({ord(letter)})'}, '')"
    if set(text) & set(_DASHES):
        cell = f"replace({cell}, '--', '-')"
    cell = f"lower(rtrim(ltrim({cell}, {sql_value(_QUOTES)}), {sql_value(_QUOTES + CLOSING_MARKS)}))"
    words = re.sub("- ?-", "-", " ".join(re.sub(f"[{_QUOTES}]", "", text).split())).rstrip(CLOSING_MARKS)
    # The text keeps its spaces for the reader.
    if len(words) > _LONGEST_PATTERN:
        wanted = f"lower(replace({sql_value(words)}, ' ', ''))"
        return f"instr({cell}, {wanted}) > 0" if anywhere else f"{cell} = {wanted}"
    pattern = "".join(map(_glob_letter, words))
    return f"{cell} GLOB replace({sql_value(f'*{pattern}*' if anywhere else pattern)}, ' ', '')"


def plain_text_sql(name: str, text: str) -> str:
    """Write the test of a name or a title, in which only the kind of quote or dash may differ."""
    has_marks = set(text) & {*_QUOTES, *_DASHES[1:]} or " - " in text
    if not has_marks or len(text) > _LONGEST_PATTERN:
        return f"{name} = {sql_value(text)}"
    return f"{name} GLOB {sql_value(''.join(map(_glob_mark, text)))}"


def _glob_letter(letter: str) -> str:
    """Write a GLOB pattern for a letter of a text in small letters. SQLite's lower() knows only ASCII."""
    forms = sorted(form for form in {letter, letter.lower(), letter.upper()} if len(form) == 1)
    return f"[{''.join(forms)}]" if forms[1:] and not letter.isascii() else _glob_mark(letter.lower())


def _glob_mark(letter: str) -> str:
    kinds = next((marks for marks in (_DASHES, _QUOTES) if letter in marks), None)
    return f"[{kinds or letter}]" if kinds or letter in "*?[" else letter
