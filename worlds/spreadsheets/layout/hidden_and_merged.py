"""Questions about what a workbook hides, and about cells that it merges across columns."""

from collections.abc import Mapping
from itertools import groupby

from worlds.spreadsheets.results import Inquiry, Option, Question
from worlds.spreadsheets.sheets import Line, Sheet, Spanned, as_text, in_quotes, letter_of

RANGES_NAMED = 5
_OPTIONS = [Option("skip", "Leave out what is hidden"), Option("read", "Read what is hidden too")]


def without_hidden_rows(body: list[Line], sheet: Sheet, inquiry: Inquiry) -> list[Line]:
    hidden = [number for number, _ in body if number in sheet.hidden_lines]
    if not hidden:
        return body
    which = f"{len(hidden):,} of the {len(body):,} rows (line{'s' * (len(hidden) > 1)} {_ranges(hidden)})"
    text = f"A filter, or someone, has hidden {which}. What should be read?"
    answer = inquiry.ask(Question("hidden-rows", text, _OPTIONS, hidden[0]))
    if answer:
        inquiry.notes.append(f"Hidden rows were {'read too' if answer == 'read' else 'left out'}: {which}.")
    return body if answer == "read" else [line for line in body if line[0] not in sheet.hidden_lines]


def hidden_columns_to_skip(headings: Mapping[int, str], sheet: Sheet, inquiry: Inquiry) -> list[int]:
    """Return the positions to leave out, given the headings of the columns that would be read."""
    hidden = [position for position in headings if position in sheet.hidden_columns]
    if not hidden:
        return []
    which = ", ".join(f"{letter_of(position)} {in_quotes(headings[position])}" for position in hidden)
    text = f"The sheet hides the column{'s' * (len(hidden) > 1)} {which}. What should be read?"
    answer = inquiry.ask(Question("hidden-columns", text, _OPTIONS))
    if answer:
        inquiry.notes.append(f"Hidden columns were {'read too' if answer == 'read' else 'left out'}: {which}.")
    return hidden if answer == "skip" else []


def with_spans_settled(body: list[Line], columns: Mapping[int, str], inquiry: Inquiry) -> list[Line]:
    """Ask whether a cell that is merged across the table's columns is the value of each."""
    spans = (
        (number, position, cell)
        for number, cells in body
        for position, cell in enumerate(cells)
        if isinstance(cell, Spanned) and position in columns
    )
    if not (first := next(spans, None)):
        return body
    number, position, span = first
    text = f"{in_quotes(as_text(span.value))} is merged across columns, into {letter_of(position)}. Which does it fill?"
    options = [Option("first", "Only the first, and the others are empty"), Option("each", "Each of them")]
    fills = inquiry.ask(Question("merged", text, options, number)) == "each"
    return [
        (number, [(cell.value if fills else "") if isinstance(cell, Spanned) else cell for cell in cells])
        for number, cells in body
    ]


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    named = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:RANGES_NAMED]]
    return ", ".join(named) + (" and more" if len(runs) > RANGES_NAMED else "")
