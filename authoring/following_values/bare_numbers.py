"""Tell, from what stands around a bare number in a text or a query, whether it is the id of a record."""

import re

from goldsmith_runtime.engine.definition import Reference, World
from goldsmith_runtime.judging.prose.words import COMMON_WORDS

_REACH = 200  # characters on each side of the number

_ID_WORD = re.compile(r"(?:\b(?:id|number|no)\b\.?:?\s*#?|#)\s*$", re.IGNORECASE)
_LAST_WORD = re.compile(r"(\w+)\s+$")
_PLURAL = re.compile(r" ([a-z]+s|people)\b")
_AMOUNT = re.compile(r"(?<=[$£€])|(?<=\d,)\d{3}\b|\d+(?:%|,\d{3}\b)|^\d+[.)] ", re.MULTILINE)

_COLUMN = r"""(?:["`\[]?(?P<owner>\w+)["`\]]?\.)?["`\[]?(?P<column>\w+)["`\]]?"""
_COLUMN_BEFORE = re.compile(rf"{_COLUMN}\s*(?:[=!]?=|<>|\sIS|\s(?:NOT\s+)?IN\s*\([\d\s,']*)\s*$", re.IGNORECASE)
_COLUMN_AFTER = re.compile(rf"\s*(?:[=!]?=|<>)\s*{_COLUMN}")
_SELECTED_COLUMN = re.compile(rf"\s*SELECT\s+(?:DISTINCT\s+)?{_COLUMN}\s+FROM\b", re.IGNORECASE)
_TABLE = re.compile(r"""(?:\bfrom|\bjoin|,)\s*["`\[]?(\w+)""")
_CLOSED = re.compile(r"\([^()]*\)")


def is_amount(number: re.Match[str]) -> bool:
    """Say whether a number is money, a percentage, a part of 1,250 or the number of a list's item."""
    return bool(_AMOUNT.match(number.string, number.start()))


def noun_before(number: re.Match[str]) -> str:
    """Return the "case" of "case 39" or "case number 39"."""
    noun = _LAST_WORD.search(_ID_WORD.sub("", _text_before(number)))
    return noun[1].lower() if noun else ""


def reads_as_id(number: re.Match[str], *, follows_its_noun: bool) -> bool:
    """Say whether it is surely an id.

    "Case 39", "its id 39", "opened #39" and a fact that is just "39" are. "Room number 39" and "order 39 chairs" may
    be anything.
    """
    if (plural := _PLURAL.match(number.string, number.end())) and plural[1] not in COMMON_WORDS:
        return False
    noun = noun_before(number)
    names_nothing = not noun or noun in COMMON_WORDS or noun.endswith("ed")
    has_id_word = _ID_WORD.search(_text_before(number)) is not None
    return follows_its_noun or number[0] == number.string or (names_nothing and has_id_word)


def compared_column(literal: re.Match[str]) -> re.Match[str] | None:
    """Find the column that a query tests for being equal to the literal."""
    query, start = literal.string, literal.start()
    return _COLUMN_BEFORE.search(query, max(0, start - _REACH), start) or _COLUMN_AFTER.match(query, literal.end())


def selected_column(query: str) -> re.Match[str] | None:
    """Find the column that a query gives, if it gives just one as it stands."""
    return _SELECTED_COLUMN.match(query)


def ids_held_by(column: re.Match[str], world: World) -> Reference | None:
    """Say whose ids a column in a query holds. Several of the query's tables may have a column of that name."""
    query, name, owner = column.string.lower(), column["column"].lower(), column["owner"]
    if owner:
        names = [*re.findall(rf"(\w+)[\"`\]]?\s+(?:as\s+)?{owner.lower()}\b(?!\.)", query), owner.lower()]
    else:
        # The nearest table of a query that is still open comes first.
        names = [*reversed(_TABLE.findall(_CLOSED.sub("", query[: column.start()]))), *_TABLE.findall(query)]
    for table in filter(None, map(world.tables.get, names)):
        if name in table.columns:
            return table.references.get(name, Reference(table.name, name))
    return None


def _text_before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - _REACH) : found.start()]
