import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from core import blobs
from core.projects import project_named
from goldsmith.cli.reading_options import ANSWER_OPTIONS, add_reading_options, answers_in, pair
from goldsmith.cli.shared import add_json_option, add_project_option, print_json
from goldsmith_runtime.engine import sandbox
from goldsmith_runtime.engine.loading import load_world
from goldsmith_runtime.engine.state import Start
from goldsmith_runtime.engine.wording import no_such
from goldsmith_runtime.errors import UserError
from goldsmith_runtime.task_file.spec import DEFAULT_CLOCK
from worlds import services
from worlds.spreadsheets.reading import read_for_starts
from worlds.spreadsheets.results import Choices, Question, Reading
from worlds.spreadsheets.sheets import MAX_COLUMNS, MAX_FILE_BYTES, in_quotes, letter_of

MAX_PROBLEMS = 100
MAX_OPTIONS = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("world", metavar="WORLD")
    parser.add_argument("table", metavar="TABLE")
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, xlsx or JSON; - reads standard input")
    parser.add_argument("--seed", help="where names are looked up (default: the project's seeds, or else the world's)")
    add_reading_options(parser)
    parser.add_argument("--sheet", help="the sheet of a workbook to read")
    parser.add_argument("--header", choices=("yes", "no"), help="whether a first line of unknown names is a header")
    parser.add_argument("--column", metavar="LETTER=COLUMN", action="append", default=[], help="C= leaves C out")
    add_project_option(parser)
    add_json_option(parser)


def run(options: Namespace) -> int:
    sandbox.warm_up("worlds.spreadsheets.reading")
    starts, choices = _starts(options), _choices(options)
    with sys.stdin.buffer if options.file == "-" else Path(options.file).open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    try:
        reading = read_for_starts(starts, options.table, data, choices)
    except UserError as error:
        raise UserError(f"{options.file}: {error}") from None

    columns = load_world(starts[0].world_file).tables[options.table].columns
    # All or nothing, so that a script which ignores the status cannot take part of a file for the whole.
    for row in reading.rows if reading.ready else []:
        values = {column: row.values[column] for column in columns if column in row.values}
        if options.json:
            print_json(values)
        else:
            print(f"line {row.line}: " + ", ".join(f"{column}={value!r}" for column, value in values.items()))
    problems = _problems(reading)
    for message in [*_notes(reading), *islice(problems, MAX_PROBLEMS)]:
        print(f"{options.file}: {message}", file=sys.stderr)
    if more := sum(1 for _ in problems):
        print(f"{options.file}: and {more:,} more.", file=sys.stderr)
    return 0 if reading.ready else 2


def _starts(options: Namespace) -> list[Start]:
    project = project_named(options.project)
    world_hash = services.world_hash(options.world, project)
    if world_hash is None:
        raise UserError(no_such("world", options.world, services.world_names(project)))
    tables = services.get_world(world_hash).tables
    if options.table not in tables:
        raise UserError(no_such("table", options.table, tables))
    seeds = services.seeds_of(project, options.world)
    if options.seed:
        chosen = [seed for seed in seeds if seed.name == options.seed]
    else:
        chosen = [seed for seed in seeds if not seed.bundled] or seeds
    if not chosen:
        raise UserError(no_such("seed", options.seed, [seed.name for seed in seeds]))
    return [Start(services.world_file(world_hash), blobs.path(seed.digest), None, DEFAULT_CLOCK) for seed in chosen]


def _choices(options: Namespace) -> Choices:
    positions = {letter_of(position): position for position in range(MAX_COLUMNS)}
    columns = {}
    for letter, column in (pair(text, "--column") for text in options.column):
        if letter.upper() not in positions:
            raise UserError(f"--column takes the letter of a column in the file, such as C=email, not {letter!r}.")
        columns[positions[letter.upper()]] = column or None
    return Choices(answers_in(options), columns)


def _notes(reading: Reading) -> Iterator[str]:
    yield from reading.notes
    for heading in reading.columns:
        if heading.problem:
            yield f"Column {heading.letter}, {in_quotes(heading.text)}, was left out. {heading.problem}"
    if reading.ready and not reading.rows:
        yield "There are no rows under the header."


def _problems(reading: Reading) -> Iterator[str]:
    places = {
        heading.column: f"column {heading.letter} ({heading.text or heading.column})"
        for heading in reading.columns
        if heading.column
    }
    if reading.columns and not places:
        yield "No column was recognised. Rename the headings, or match them with --column, such as --column A=name."
    for question in reading.questions:
        line = f"line {question.line}" if question.line else ""
        place = ", ".join(filter(None, [line, places.get(question.column or "")]))
        options = (f"\n  {_flag(question, option.value)}  {option.label}" for option in question.options[:MAX_OPTIONS])
        yield (f"{place}: " if place else "") + question.text + "".join(options)
    for row in reading.rows:
        for column, message in row.errors.items():
            yield f"line {row.line}, {places[column]}: {message}"


def _flag(question: Question, value: str) -> str:
    kind = question.id.partition(":")[0]
    return shlex.join([f"--{kind}", value] if kind in ANSWER_OPTIONS else ["--answer", f"{question.id}={value}"])
