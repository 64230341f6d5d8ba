"""CSV, TSV and text pasted from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.layout.headings import Matcher
from worlds.spreadsheets.sheets import MAX_CELLS, MAX_FILE_BYTES, MAX_LINES, Line, Sheet

NO_SEPARATOR = "\x1f"  # for a single column, whose commas are part of its values
SEPARATORS = (NO_SEPARATOR, "\t", ";", ",", "|", ":", "~", "^")
SAMPLE_LINES = 60

csv.field_size_limit(MAX_FILE_BYTES)


def separated_sheet(text: str, matcher: Matcher) -> Sheet:
    if text.count("\n") + text.count("\r") - text.count("\r\n") > MAX_LINES:
        raise UserError(f"The file has more than {MAX_LINES:,} lines. Split it up.")
    # Not splitlines(), which also breaks at characters that may stand in a cell.
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
    if declared := re.fullmatch(r'"?sep=([^"\r\n])"?[,;\s]*', lines[0], re.IGNORECASE):
        separator, lines[0] = declared[1], "\n"
    else:
        sample = list(islice((line[:20_000] for line in lines if line.strip()), SAMPLE_LINES))
        separator = max(SEPARATORS, key=partial(_fit, sample, matcher))
    if text.count(separator) > 2 * MAX_CELLS:  # Twice, since some are inside cells.
        raise UserError(f"The file has more than {MAX_CELLS:,} cells, counting empty ones. Split it up.")
    return Sheet("", "text", partial(_records, lines, separator))


def _fit(sample: list[str], matcher: Matcher, separator: str) -> tuple[int, int]:
    """Score a separator by the headings that it uncovers, or failing any, by the lines that hold it."""
    records = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in sample]
    matches, width = max(((matcher.count(record), len(record)) for record in records), default=(0, 0))
    return (matches, width) if matches else (0, sum(len(record) > 1 for record in records))


def _records(lines: list[str], separator: str) -> Iterator[Line]:
    done = read_twice = 0
    while done < len(lines):
        start = done
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=separator != " ", strict=True)
        try:
            for record in reader:
                yield done + 1, [_as_shown(cell) for cell in record]
                done = start + reader.line_num
        except csv.Error:
            # An open quotation mark sends the reader on to the end of the file, and every line may have one.
            read_twice += start + reader.line_num - done
            if read_twice > MAX_LINES + len(lines):
                raise _unclosed(done + 1) from None
            yield done + 1, list(_loosely_quoted(lines[done], separator, done + 1))
            done += 1


def _as_shown(cell: str) -> str:
    """Unwrap ="007", which programs write so that a spreadsheet keeps the zeros."""
    return cell[2:-1] if cell.startswith('="') and cell.find('"', 2) == len(cell) - 1 else cell


def _loosely_quoted(line: str, separator: str, number: int) -> list[str]:
    line = line.rstrip("\r\n")
    unpadded = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line)
    try:
        return next(csv.reader([unpadded], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        if separator in ("\t", NO_SEPARATOR):
            return line.split(separator)  # A spreadsheet's clipboard leaves a cell's own quotation marks as they are.
        raise _unclosed(number) from None


def _unclosed(number: int) -> UserError:
    return UserError(
        f"Line {number} has a quotation mark that is not closed where its cell ends. "
        'Inside a quoted cell, write each quotation mark twice: "a ""big"" screen".'
    )
