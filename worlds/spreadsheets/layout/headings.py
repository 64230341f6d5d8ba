"""Matching a file's headings to a table's columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from goldsmith_runtime.engine.definition import Column, Table
from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.results import Choices, Heading, Option, Question
from worlds.spreadsheets.sheets import Cell, as_text, in_quotes, letter_of, squeezed

EVERYDAY_NAMES = {
    "first_name": ("given name", "forename"),
    "last_name": ("surname", "family name"),
    "email": ("email address", "mail"),
    "phone": ("phone number", "telephone", "tel"),
    "assigned_to": ("assignee",),
    "owned_by": ("owner",),
    "serial_number": ("serial", "serial no"),
    "org_id": ("organization", "company", "tenant"),
}
_REMARK = re.compile(r"[(\[][^()\[\]]*[)\]]\W*$")  # "Cost (USD)"
_SCALE = re.compile(
    r"thousand|million|billion|lakh|crore|cents|pence|tausend|milliers|(?<!\d)000|\b1[,.]?000\b"
    r"|\b(?:tsd|mio|mn|[ktm](?:eur|usd|chf|gbp)|k)\b|[$€£] ?m\b|\b[tm] ?[$€£]",
    re.IGNORECASE,
)
_PERIOD = re.compile(r"\b(sec|min|hour|day|week|month|year)(?:ond|ute)?s?\b", re.IGNORECASE)
_ZONE = re.compile(
    r"\b(?:[ECMPA][SD]?T|[CE]ES?T|MES?Z|[BIJK]ST|AE[SD]T|SGT|HKT)\b|(?:UTC|GMT) ?[-+−] ?0?[1-9]|(?i:local)"
)
_OF_ANOTHER = re.compile(
    r"\b(?:emergency|kin|spouse|partner|parent|guardian|manager|supervisor|assistant|deputy|supplier|vendor"
    r"|previous|former|old|maiden|secondary|alternate|alternative|backup)\b",
    re.IGNORECASE,
)


def may_be_of_another(heading: str, table: Table, column: Column) -> bool:
    """Tell whether a heading's remark speaks of someone or something else, as in “Phone (emergency contact)”."""
    remark, names = _REMARK.search(heading[:200]), f"{table.label} {column.label} {column.name}"
    own = {word.removesuffix("s") for word in re.findall(r"[a-z]+", names.lower())}
    return bool(remark and any(word.lower() not in own for word in _OF_ANOTHER.findall(remark[0])))


def needs_converting(heading: str, column: Column) -> bool:
    """Tell whether a heading's remark gives a scale, a unit of time or a time zone that is not the column's."""
    remark = _REMARK.search(heading[:200])
    if not remark or squeezed(remark[0]) in squeezed(column.label):
        return False
    if column.type == "instant":
        return not column.date_only and bool(_ZONE.search(remark[0]))
    if column.type not in ("integer", "number") or column.references:
        return False
    theirs, own = (set(_PERIOD.findall(text.lower().replace("_", " "))) for text in (remark[0], column.name))
    return bool(_SCALE.search(remark[0]) or (own and theirs - own))


class Matcher:
    def __init__(self, table: Table) -> None:
        self.table = table
        claims: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for column in table.columns.values():
            for rank, name in _names(table, column):
                claims[squeezed(name)].append((rank, column.name))
        # A name that fits two columns equally well names neither.
        self._columns = {
            name: min(found)
            for name, found in claims.items()
            if len({column for rank, column in found if rank == min(found)[0]}) == 1
        }

    def match(self, text: str) -> tuple[int, str] | None:
        """Return how loosely a heading names a column (0 is exactly) and which column, or None."""
        text = text[:200]
        if found := self._columns.get(squeezed(text)):
            return found
        found = self._columns.get(squeezed(_REMARK.sub("", text)))
        return (found[0] + 10, found[1]) if found else None

    def count(self, cells: Iterable[Cell]) -> int:
        return len({found[1] for cell in cells if isinstance(cell, str) and (found := self.match(cell))})

    def headings(self, cells: list[Cell], choices: Choices) -> tuple[list[Heading], list[Question]]:
        texts = [" ".join(as_text(cell).split()) for cell in cells]
        claims = self._claims(texts, choices)
        winners, questions = {}, []
        for column, found in claims.items():
            best = [position for rank, position in found if rank == min(found)[0]]
            answer = choices.answers.get(f"heading:{column}")
            best = [position for position in best if letter_of(position) == answer] or best
            if len(best) == 1:
                winners[best[0]] = column
            else:
                options = [Option(letter_of(p), f"Column {letter_of(p)}, {in_quotes(texts[p])}") for p in best]
                text = f"More than one column could be {self.table.columns[column].label}. Which is it?"
                questions.append(Question(f"heading:{column}", text, options, column=column))
        rivals = {position: column for column, found in claims.items() for _, position in found}
        headings = []
        for position, text in enumerate(texts):
            settled = position in winners or position in choices.columns
            problem = None if settled else self._problem(text, rivals.get(position))
            headings.append(Heading(position, letter_of(position), text, winners.get(position), problem))
        return headings, questions

    def _claims(self, texts: list[str], choices: Choices) -> dict[str, list[tuple[int, int]]]:
        claims = defaultdict(list)
        for position, text in enumerate(texts):
            if position not in choices.columns:
                if found := self.match(text):
                    claims[found[1]].append((found[0], position))
            elif column := choices.columns[position]:
                if column not in self.table.columns:
                    raise UserError(f"{self.table.plural} have no column {in_quotes(column)}.")
                claims[column].append((-1, position))
        return claims

    def _problem(self, text: str, taken: str | None) -> str:
        if taken:
            return f"Another column is also {self.table.columns[taken].label}."
        if not text:
            return "It has no heading."
        close = get_close_matches(squeezed(text[:200]), self._columns, n=1, cutoff=0.75)
        hint = f" Is it {self.table.columns[self._columns[close[0]][1]].label}?" if close else ""
        return f"{self.table.plural} have no such column.{hint}"


def _names(table: Table, column: Column) -> Iterator[tuple[int, str]]:
    yield 0, column.name
    yield 1, column.label
    stem = re.sub("_(id|at|on)$", "", column.name)
    loose = [*EVERYDAY_NAMES.get(column.name, ()), f"{table.label} {column.label}", f"{table.name} {column.name}"]
    if table.key == (column.name,):
        loose += ["id", f"{table.label} id"]
    elif column.references:
        loose += [f"{name} {way}" for name in (stem, column.label) for way in ("", "id", "name", "number", "email")]
    elif column.type == "instant":
        loose += [f"date {stem}", *(f"{stem} {way}" for way in ("", "at", "on", "date"))]
    elif column.type == "boolean":
        loose.append(f"is {stem}")
    elif (bare := re.sub("_(percent|percentage|pct)$", "", column.name)) != column.name:
        loose.append(bare)  # "Discount %"
    yield from ((2, name) for name in loose)
