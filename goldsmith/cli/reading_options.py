"""The options with which commands answer questions about a file."""

from argparse import ArgumentParser, Namespace

from goldsmith_runtime.errors import UserError
from worlds.spreadsheets.cells.dates import DATE_ORDERS
from worlds.spreadsheets.cells.numbers import DECIMAL_MARKS

ANSWER_OPTIONS = ("dates", "decimal", "sheet", "encoding", "header")


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dates", choices=DATE_ORDERS, help="how to read 01/02/2026")
    parser.add_argument("--decimal", choices=DECIMAL_MARKS, help="the decimal mark, which says how to read 1,234")
    parser.add_argument("--encoding", metavar="NAME", help="of a file that is not Unicode, such as cp1250")
    parser.add_argument("--answer", metavar="QUESTION=ANSWER", action="append", default=[], help="as a question offers")


def answers_in(options: Namespace) -> dict[str, str]:
    answers = {name: value for name in ANSWER_OPTIONS if (value := getattr(options, name, None))}
    return answers | dict(pair(text, "--answer") for text in options.answer)


def pair(text: str, option: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise UserError(f"{option} takes two parts with = between them, not {text!r}.")
    return name, value
