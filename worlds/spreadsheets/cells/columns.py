"""Reading one column's cells. A column is read whole, since one cell can settle how another is meant."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from typing import Any, TypeVar

from goldsmith_runtime.engine.definition import Column, Row
from worlds.spreadsheets.cells.dates import (
    CENTURIES,
    century_of,
    has_short_year,
    may_be_year_first,
    read_date,
    read_day,
    swappable,
)
from worlds.spreadsheets.cells.lookup import Names
from worlds.spreadsheets.cells.numbers import (
    SCALES,
    amounts_in,
    currency_of,
    is_percentage,
    is_unit,
    keeps_points,
    read_number,
)
from worlds.spreadsheets.cells.texts import read_text, tidied
from worlds.spreadsheets.results import Option, Question
from worlds.spreadsheets.sheets import (
    Absent,
    BadCell,
    Cell,
    Fault,
    Formatted,
    Spanned,
    Value,
    as_text,
    in_quotes,
    squeezed,
)

YES = {"true", "t", "yes", "y", "1", "on", "x", "✓", "✔", "✅", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero"}
NO = {"false", "f", "no", "n", "0", "off", "✗", "✘", "❌", "nein", "falsch", "non", "faux", "falso"}
NO_VALUE = {"n/a", "na", "null", "none", "-", "–", "—", "(none)", "(blank)", "(empty)"}

Meaning = TypeVar("Meaning")


@dataclass
class ColumnReading:
    """The outcome for each different cell of a column."""

    column: Column
    lines: dict[Cell, int]  # where each first stands
    answers: Mapping[str, str]
    held: Callable[[], Iterable[object]] = tuple  # gives the values that the table's column has already
    values: dict[Cell, Any] = field(default_factory=dict)
    errors: dict[Cell, str] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def read(self, names: Callable[[Column], Names] | None = None) -> None:
        """Read every cell. Only a column that refers to rows, or lists them, needs their `names`."""
        column = self.column
        if column.choices:
            self.values |= self._each(self._choice)
        elif names and column.references:
            self._read_references(partial(names, column))
        elif names and column.lists:
            self._read_lists(partial(names, column))
        elif column.type == "boolean":
            self.values |= self._each(self._boolean)
        elif column.type == "instant":
            self._read_dates()
        elif column.type == "text":
            self.values |= self._each(lambda value: read_text(_as_shown(value)))
        else:
            self._read_numbers()

    def _each(self, read: Callable[[Value], Meaning]) -> dict[Cell, Meaning]:
        """Read the cells that hold something, and record the empty ones and the errors on the way."""
        free_text = self.column.type == "text" and not (
            self.column.choices or self.column.references or self.column.lists
        )
        results: dict[Cell, Meaning] = {}
        for cell in self.lines:
            if isinstance(cell, Absent | Spanned):
                continue
            if isinstance(cell, Fault):
                self._refuse(cell, cell.message)
            elif isinstance(cell, str) and not tidied(cell):
                self.values[cell] = None
            else:
                try:
                    results[cell] = read(cell)
                except BadCell as error:
                    if not free_text and tidied(as_text(cell)).casefold() in NO_VALUE:
                        self.values[cell] = None
                        self._note(cell, "was taken as empty")
                    else:
                        self._refuse(cell, str(error))
        return results

    def _refuse(self, cell: Cell, cause: str) -> None:
        self.errors[cell] = f"{'This' if self.column.secret else in_quotes(as_text(cell))} {cause}"

    def _ask(self, question_id: str, cell: Cell, text: str, options: list[Option]) -> None:
        self.questions.setdefault(question_id, Question(question_id, text, options, self.lines[cell], self.column.name))

    def _answer(self, kind: str) -> str | None:
        return self.answers.get(f"{kind}:{self.column.name}") or self.answers.get(kind)

    def _note(self, cell: Cell, said: str) -> None:
        if not self.column.secret:
            self.notes.append(f"In {self.column.label}, {in_quotes(_as_shown(cell))} {said}.")

    def _choice(self, value: Value) -> str:
        text = read_text(as_text(value))
        choices = self.column.choices
        if text in choices or text in self.column.former_choices:
            return text
        found = [choice for choice in choices if _choice_spelling(choice) == _choice_spelling(text)]
        if len(found) != 1:
            raise BadCell(f"is not one of the choices: {', '.join(choices)}.")
        return found[0]

    def _boolean(self, value: Value) -> bool:
        word = read_text(as_text(value)).casefold().removesuffix(".0").rstrip(".")
        name = self.column.name
        if word in YES or word == name:
            return True
        if word in NO or word in (f"in{name}", f"not {name}"):
            return False
        raise BadCell("is neither yes nor no.")

    def _read_references(self, names: Callable[[], Names]) -> None:
        for cell, rows in self._each(lambda value: names().find(read_text(as_text(value)))).items():
            if (key := self._meant(cell, tidied(as_text(cell)), rows, names())) is not None:
                self.values[cell] = key

    def _read_lists(self, names: Callable[[], Names]) -> None:
        """Read cells that list rows: as JSON, which a download holds, or as names, which the grid shows."""

        def read(value: Value) -> str | list[tuple[str, dict[object, Row]]]:
            text = read_text(as_text(value))
            return text if text.startswith(("[", "{")) else names().find_each(text)

        for cell, found in self._each(read).items():
            if isinstance(found, str):
                self.values[cell] = found
            elif None not in (keys := [self._meant(cell, name, rows, names()) for name, rows in found]):
                self.values[cell] = json.dumps(keys, ensure_ascii=False)

    def _meant(self, cell: Cell, name: str, rows: dict[object, Row], names: Names) -> object:
        """Return the key of the row that a name means, or None while that has to be asked."""
        question_id = f"name:{self.column.name}:{name}"
        keys = [key for key in rows if str(key) == self.answers.get(question_id)] or list(rows)
        if len(keys) == 1:
            return keys[0]
        options = [names.option(key, row) for key, row in rows.items()]
        self._ask(question_id, cell, f"{in_quotes(name)} could mean more than one row. Which is meant?", options)
        return None

    def _read_dates(self) -> None:
        year_first = self._answer("dates") == "year-first" or may_be_year_first(self.lines)
        meanings = self._each(partial(read_day if self.column.date_only else read_date, year_first=year_first))
        self._settle("dates", meanings, "Which date is {}?", _date_label)
        self._settle_swaps(swappable(meanings))
        self._settle_centuries()
        if self.column.date_only:
            self.values = {cell: value and value[: len("2026-03-02")] for cell, value in self.values.items()}

    def _settle_swaps(self, dates: list[datetime]) -> None:
        answer = self._answer("swapped")
        for cell in dates:
            ways = {"no": cell, "yes": cell.replace(month=cell.day, day=cell.month)}
            if answer in ways:
                self.values[cell] = ways[answer].isoformat(" ")
            else:
                self.values.pop(cell, None)
                text = f"{self.column.label} is partly text, so Excel may have swapped day and month in its dates."
                options = [Option(way, f"{day.day} {day:%B %Y}") for way, day in ways.items()]
                self._ask(f"swapped:{self.column.name}", cell, f"{text} Which is on line {self.lines[cell]}?", options)

    def _read_numbers(self) -> None:
        percentages = [cell for cell in self.lines if is_percentage(cell)]
        scale = self._percent_scale() if percentages else None
        meanings = self._each(partial(read_number, column=self.column, percent=scale or Decimal(1)))
        self._refuse_mixed_currencies(meanings)
        self._settle("decimal", meanings, "Which number is {}?", _number_label)
        percentages = [cell for cell in percentages if self.values.get(cell) is not None]
        if percentages and scale:
            self._note(percentages[0], f"was read as {as_text(self.values[percentages[0]])}")
        elif percentages:
            # Nought is the same either way, so it makes a poor example.
            example = max(percentages, key=lambda cell: bool(self.values[cell]))
            points = Decimal(as_text(self.values[example]))
            options = [Option(name, f"{points * one:f}") for name, one in SCALES.items()]
            text = f"How does {self.column.label} keep {in_quotes(as_text(example))}?"
            self._ask(f"percent:{self.column.name}", example, text, options)
            for cell in percentages:
                del self.values[cell]
        self._note_formats([cell for cell in self.values if isinstance(cell, Formatted)])

    def _percent_scale(self) -> Decimal | None:
        if (answer := self._answer("percent")) in SCALES:
            return SCALES[answer]
        plain = [
            float(min(found.values())) for cell in self.lines if not is_percentage(cell) and (found := amounts_in(cell))
        ]
        return SCALES["points"] if keeps_points(self.column, [*self.held(), *plain]) else None

    def _note_formats(self, cells: list[Formatted]) -> None:
        if cell := next((cell for cell in cells if _rounded(cell) != Decimal(str(cell.number))), None):
            self._note(cell, f"is shown rounded. Such cells keep all their digits: {as_text(cell)}")
        if cell := next((cell for cell in cells if cell.unit and not is_unit(cell.unit, self.column)), None):
            self._note(cell, "was read without its unit, and nothing was converted")

    def _settle_centuries(self) -> None:
        answer = self._answer("century")
        examples: dict[str, Cell] = {}
        for cell in [cell for cell, value in self.values.items() if value and has_short_year(cell)]:
            rest = self.values.pop(cell)[2:]
            if century := century_of(int(rest[:2]), self.column) or (answer if answer in CENTURIES else None):
                self.values[cell] = century[:2] + rest
                if rest >= "30":
                    examples.setdefault(century, cell)
            else:
                options = [Option(century, century[:2] + rest[:2]) for century in CENTURIES]
                self._ask(f"century:{self.column.name}", cell, f"Which year is {in_quotes(as_text(cell))} in?", options)
        for cell in examples.values():
            self._note(cell, f"was read as in {self.values[cell][:4]}")

    def _refuse_mixed_currencies(self, meanings: dict[Cell, Meaning]) -> None:
        currencies = {cell: sign for cell in meanings if (sign := currency_of(cell))}
        first = next(iter(currencies.values()), None)
        for cell, sign in currencies.items():
            if sign != first:
                del meanings[cell]
                self._refuse(cell, f"is in another currency than the cells above it, which are in {first}.")

    def _settle(
        self, kind: str, meanings: dict[Cell, dict[str, Meaning]], question: str, label: Callable[[str, Meaning], str]
    ) -> None:
        """Read each cell by the convention that was chosen, or else by those that fit the whole column."""
        question_id = f"{kind}:{self.column.name}"
        answer = self._answer(kind)
        shared = set.intersection(*map(set, meanings.values())) if meanings else set()
        for cell, found in meanings.items():
            fitting = {way: value for way, value in found.items() if way in shared} or found
            if answer in found:
                self.values[cell] = found[answer]
            elif answer:
                self._refuse(cell, f"does not fit the answer {in_quotes(answer)}.")
            elif len(set(fitting.values())) == 1:
                self.values[cell] = next(iter(fitting.values()))
            else:
                options = [Option(way, label(way, value)) for way, value in fitting.items()]
                self._ask(question_id, cell, question.format(in_quotes(as_text(cell))), options)


def _rounded(cell: Formatted) -> Decimal:
    number = Decimal(str(cell.number))
    return number if cell.decimals is None else number.quantize(Decimal(10) ** -min(cell.decimals, 10), ROUND_HALF_UP)


def _as_shown(cell: Cell) -> str:
    if not isinstance(cell, Formatted):
        return as_text(cell)
    digits = f"{_rounded(cell):f}"
    return cell.unit + digits if currency_of(cell) else digits + ("%" if cell.unit == "%" else f" {cell.unit}".rstrip())


def _choice_spelling(text: str) -> str:
    # Help desks number their choices ("2 - High"), and "cancelled" has two spellings.
    head, dash, tail = text.partition(" - ")
    return squeezed(tail if dash and head.isdecimal() else text).replace("cancell", "cancel").replace("ise", "ize")


def _date_label(order: str, instant: str) -> str:
    day = datetime.fromisoformat(instant)
    return f"{day.day} {day:%B %Y} ({order.replace('-', ' ')})"


def _number_label(mark: str, number: float) -> str:
    whole, _, fraction = f"{number:f}".rstrip("0").partition(".")
    return f"{whole} and {fraction}/{10 ** len(fraction)} (decimal {mark})" if fraction else f"{whole} (decimal {mark})"
